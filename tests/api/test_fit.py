import shutil

import numpy as np
import pytest

import irispad
from irispad.api.sampling import measure_dataset
from irispad.core.errors import FitError, UsageError
from irispad.core.files import file_digest
from irispad.datasets.dataset import load_dataset
from irispad.detectors.galbally2012 import Galbally2012
from irispad.image.writing import write_png
from irispad.simulate.camera import recapture
from irispad.simulate.eyes import generate_eye
from irispad.simulate.prints import printed

NEWCOMERS = range(100, 120)


@pytest.fixture(scope="module")
def network_model(live_folder):
    # Drawn eyes look like replicas to the built-in networks.
    return irispad.fit(live_folder, bpcer=0.05, params={"max_relief": 20}, jobs=1)


@pytest.fixture(params=["quality_model", "network_model"])
def model(request):
    return request.getfixturevalue(request.param)


def print_of(person):
    rng = np.random.default_rng(person)
    return recapture(printed(generate_eye(person, size=(320, 240)), rng), rng)


def test_new_people_pass_and_their_prints_do_not(model, capture):
    assert sum(bool(irispad.check(capture(person), model)) for person in NEWCOMERS) >= 16
    assert sum(bool(irispad.check(print_of(person), model)) for person in NEWCOMERS) <= 4


def test_a_saved_model_gives_the_same_score(model, capture, tmp_path):
    model.save(tmp_path / "m.irispad")
    loaded = irispad.load_model(tmp_path / "m.irispad")
    assert irispad.check(capture(100), loaded).score == irispad.check(capture(100), model).score
    assert (loaded.threshold, loaded.method, loaded.provenance) == (
        model.threshold,
        model.method,
        model.provenance,
    )


def test_the_model_knows_its_data_only_by_hash(model, live_folder):
    made = model.provenance
    assert (made.bona_fide, made.subjects, made.attacks) == (48, 24, "simulated")
    assert made.fingerprints.has_subject("007")
    assert not made.fingerprints.has_subject("7")
    assert made.fingerprints.has_file(file_digest(live_folder / "live/003/0.png"))
    assert b'"007"' not in model.members()["model.json"]


def test_a_print_stays_with_its_source_even_without_subjects(live_folder, tmp_path):
    for path in sorted(live_folder.rglob("*.png"))[:12]:
        shutil.copy(path, tmp_path / f"{path.parent.name}_{path.name}")
    measured = measure_dataset(Galbally2012(), load_dataset(tmp_path).entries, jobs=1)
    assert measured.samples.is_attack.sum() >= 20
    assert len(set(zip(measured.sources, measured.samples.subjects, strict=True))) == 12


def test_real_attacks_replace_simulated_prints_and_keep_their_name(live_folder, tmp_path):
    shutil.copytree(live_folder, tmp_path, dirs_exist_ok=True)
    for person in range(24):
        write_png(tmp_path / "poster" / f"{person:03}" / "0.png", print_of(person))
    made = irispad.fit(tmp_path, method="galbally2012", apcer=0.1, jobs=1).provenance
    assert [(rate.species, rate.origin) for rate in made.species] == [("poster", "real")]
    assert made.species[0].apcer.value <= 0.1


def test_a_model_that_passes_too_many_attacks_is_refused(live_folder):
    with pytest.raises(FitError, match=r"(?s)max-apcer 25 %.*BPCER .*APCER of simulated print"):
        irispad.fit(live_folder, method="galbally2012", params={"features": "IQF22"}, jobs=1)


def test_too_little_data_is_said(live_folder):
    made = irispad.fit(live_folder, method="galbally2012", bpcer=0.001, max_apcer=1, jobs=1).provenance
    assert made.expected_bpcer > 0.02
    assert any("too little" in note for note in made.notes)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bpcer": 1}, "fraction"),
        ({"bpcer": 0.01, "apcer": 0.01}, "either"),
        ({"method": "daugman"}, "choose from"),
        ({"method": "galbally2012", "params": {"features": "IQF23"}}, "IQF23"),
        ({"method": "galbally2012", "params": {"sigma": 1}}, "no parameter 'sigma'"),
        ({"method": "galbally2012", "retrain": True}, "network method"),
    ],
)
def test_wrong_options(live_folder, options, cause):
    with pytest.raises(UsageError, match=cause):
        irispad.fit(live_folder, **options)


def test_only_the_network_model_takes_another_frame_size(quality_model, network_model, capture):
    larger = capture(100, size=(640, 480))
    assert "frame size 640x480" in irispad.check(larger, quality_model).reason
    assert irispad.check(larger, network_model).score is not None


def test_a_fit_cannot_talk_the_networks_out_of_a_confident_attack(live_folder):
    fitted = irispad.fit(live_folder, bpcer=0.05, max_apcer=1, jobs=1)
    for person in NEWCOMERS:
        builtin = irispad.check(print_of(person)).score
        if builtin is not None and builtin > 0.99:
            assert irispad.check(print_of(person), fitted).score > 0.8
