from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

import irispad
from irispad.api.fit import Goal, fit_measured
from irispad.api.sampling import measure_dataset
from irispad.core.values import Entry
from irispad.datasets.dataset import load_dataset
from irispad.detectors.method import Weights
from irispad.detectors.oculomotor import Oculomotor
from irispad.detectors.rbf_svm import fit_svm, svm_decision
from irispad.detectors.rigas2015 import Rigas2015
from irispad.gaze.writing import write_gaze
from irispad.simulate.blinks import with_blinks
from irispad.simulate.fixations import generate_fixation
from irispad.simulate.gaze_attacks import GAZE_ATTACKS

SECONDS, RATE = 3, 250


def fixation(seed, seconds=SECONDS, rate=RATE):
    return generate_fixation(np.random.default_rng(seed), seconds, rate)


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gaze")
    for person in range(40):
        write_gaze(folder / f"{person}.csv", fixation(person))
    return [Entry(folder / f"{person}.csv", "bona_fide", subject=str(person)) for person in range(40)]


def fitted(method, entries):
    return fit_measured(measure_dataset(method, entries, jobs=1), Goal(bpcer=0.05, max_apcer=1))


@pytest.fixture(scope="module")
def models(entries):
    return {
        "oculomotor": fitted(Oculomotor(), entries),
        "rigas2015": fitted(Rigas2015(scenario="sas2"), entries),
    }


@pytest.fixture(params=["oculomotor", "rigas2015"])
def model(request, models):
    return models[request.param]


def passing(recordings, model):
    return sum(bool(irispad.check(recording, model)) for recording in recordings)


def test_new_people_pass_with_or_without_a_blink(model):
    rng, people = np.random.default_rng(0), [fixation(seed) for seed in range(100, 160)]
    plain = passing(people, model)
    assert plain >= 53
    assert passing([with_blinks(person, rng) for person in people], model) >= plain - 3


@pytest.mark.parametrize("species", GAZE_ATTACKS)
def test_oculomotor_stops_most_simulated_attacks_and_more_than_the_baseline(models, species):
    rng = np.random.default_rng(1)
    attacks = [GAZE_ATTACKS[species](fixation(seed), rng) for seed in range(200, 240)]
    assert passing(attacks, models["oculomotor"]) < min(20, passing(attacks, models["rigas2015"]))


@pytest.mark.parametrize("noise", [0.002, 0.02, 0.2])
def test_a_still_eye_on_the_target_is_an_attack(models, noise):
    still = fixation(0).with_position(np.random.default_rng(2).normal(0.2, noise, (2, SECONDS * RATE)))
    result = irispad.check(still, models["oculomotor"])
    assert result.verdict == "attack"


def made_from(change):
    live = fixation(300)
    return irispad.Recording.from_arrays(*change(live.position), rate_hz=RATE)


def noisy(position):
    return position + np.random.default_rng(3).normal(0, 0.001, position.shape)


@pytest.mark.parametrize(
    ("recording", "reason"),
    [
        (fixation(300, rate=120), "rate too low for this model"),
        (fixation(300, seconds=1), "recording too short"),
        (made_from(lambda it: np.where(np.arange(750) > 300, np.nan, it)), "most samples are lost"),
        (made_from(lambda it: it * np.nan), "most samples are lost"),
        (made_from(lambda it: it * 0 + 0.1), "constant"),
        (made_from(lambda it: it * [[1], [0]]), "constant"),
        (made_from(lambda it: it[[0, 0]]), "the same signal"),
        (made_from(lambda it: np.tile(it[:, :333], 3)), "repeats itself"),
        (made_from(lambda it: noisy(np.tile(it, 2))), "repeats itself"),
        (made_from(lambda it: np.hstack([it, it[:, ::-1]])), "repeats itself"),
    ],
)
def test_what_cannot_be_judged_is_no_response(model, recording, reason):
    result = irispad.check(recording, model)
    assert (result.verdict, result.score) == ("no_response", None)
    assert reason in result.reason


def test_a_faster_recording_is_judged_at_the_models_rate(model):
    fast = fixation(301, rate=4 * RATE)
    slow = irispad.Recording.from_arrays(*fast.position[:, ::4], rate_hz=RATE)
    assert irispad.check(fast, model).score == pytest.approx(irispad.check(slow, model).score)


def test_a_long_recording_passes_a_model_fitted_on_short_ones(models):
    assert passing([fixation(seed, seconds=20) for seed in range(310, 320)], models["oculomotor"]) >= 9


def test_a_saved_model_gives_the_same_score(model, tmp_path):
    model.save(tmp_path / "m.irispad")
    assert (
        irispad.check(fixation(302), tmp_path / "m.irispad").score
        == irispad.check(fixation(302), model).score
    )


def test_real_attacks_are_learned_and_get_blinks_too(entries, tmp_path):
    def hummed(seed):
        live = fixation(seed)
        return live.with_position(live.position + 0.01 * np.sin(live.time_ms / 1000 * 2 * np.pi * 50))

    attacks = []
    for seed in range(400, 412):
        write_gaze(tmp_path / f"{seed}.csv", hummed(seed))
        attacks.append(Entry(tmp_path / f"{seed}.csv", "attack", "hum", subject=str(seed)))
    measured = measure_dataset(Oculomotor(copies=2), entries[:20] + attacks, jobs=1)
    assert np.sum(measured.samples.species == "hum") == 24
    model = fit_measured(measured, Goal(bpcer=0.1, max_apcer=1))
    results = [irispad.check(hummed(seed), model) for seed in range(420, 430)]
    assert sum(result.likely_species == "hum" for result in results) >= 8


@pytest.mark.parametrize("rate", [15, 30, 75])
def test_one_second_at_a_low_rate_can_be_measured_and_simulated(rate):
    live, rng = fixation(303, seconds=1, rate=rate), np.random.default_rng(4)
    method, weights = Oculomotor(blinks=False).prepared([live])
    for recording in (live, method.varied(live, rng), GAZE_ATTACKS["artificial_eye"](live, rng)):
        assert np.isfinite(method.measure(recording, weights)).all()


def test_the_svm_scores_as_scikit_learns_does_with_the_papers_gamma():
    rng = np.random.default_rng(5)
    vectors, is_attack = rng.normal(3, 5, (80, 4)), rng.random(80) < 0.3
    standard = (vectors - vectors.mean(axis=0)) / vectors.std(axis=0, ddof=1)
    expected = SVC(gamma=0.125, class_weight="balanced").fit(standard, is_attack).decision_function(standard)
    assert svm_decision(vectors, Weights(fit_svm(vectors, is_attack, sigma=2))) == pytest.approx(expected)


def test_sigma_is_the_papers_for_a_scenario_or_given_or_cross_validated(entries):
    measured = measure_dataset(Rigas2015(copies=1), entries, jobs=1)
    samples = measured.samples[measured.samples.judged]

    def sigma(on=samples, **params):
        return Rigas2015.with_params(params).fit(on, Weights(), 0)["svm_sigma"]

    assert (sigma(scenario="sas1"), sigma(scenario="sas2"), sigma(scenario="sas1", sigma=3)) == (1, 2, 3)
    stripes = np.linspace(0, 8, len(samples))
    striped = replace(samples, vectors=stripes[:, None], species=np.where(stripes % 2 < 1, "", "print"))
    assert sigma(striped, scenario="sas2", sigma="cv") == 0.5


def test_a_recording_with_no_unit_can_count_as_one_for_the_noise_sweep():
    noisy = fixation(0).with_position(np.random.default_rng(6).normal(1, 3, (2, 750)))
    features = Rigas2015(whole_if_no_unit=True).measure(noisy, Weights())
    assert features[:2] == pytest.approx(noisy.position.mean(axis=1))


@pytest.mark.parametrize("params", [{"sigma": "wide"}, {"scenario": "3"}, {"ivt": "x"}, {"floor_deg": 0}])
def test_a_bad_parameter_is_named(params):
    with pytest.raises(irispad.IrispadError, match=next(iter(params))):
        Rigas2015.with_params(params)


def test_fitted_on_real_people_it_catches_every_window_of_a_real_artificial_eye(shared_data):
    live = [
        it for it in load_dataset(shared_data / "gaze" / "live.csv").entries if it.columns["sensor"] == "psa"
    ]
    model = fit_measured(measure_dataset(Oculomotor(), live, jobs=1), Goal(bpcer=0.05))
    assert model.provenance.bpcer.value <= 0.05
    verdicts = [
        irispad.check(window.with_position(window.position + offset), model).verdict
        for path in (shared_data / "gaze" / "artificial-eye").glob("EL_*")
        for window in irispad.read_gaze(path).windows(3.75)
        for offset in (0, [[0.3], [-0.4]])
    ]
    assert verdicts == ["attack"] * 20
