import shutil
from dataclasses import replace

import pytest

import irispad
from irispad.core.errors import IrispadError
from irispad.datasets.dataset import load_dataset
from irispad.evaluation import protocols
from irispad.evaluation.evaluate import evaluate, evaluate_all

METHOD = {"method": "rigas2015", "params": {"sigma": 2, "blinks": False}, "jobs": 1}


@pytest.fixture(scope="module")
def model(gaze_manifest):
    return irispad.fit(gaze_manifest, max_apcer=1, **METHOD)


@pytest.fixture
def fitted_on(monkeypatch):
    """The entries behind each fit of a protocol."""
    calls, fit_measured = [], protocols.fit_measured

    def recording(measured, goal, seed, rows):
        calls.append([measured.entries[index] for index in measured.sources[rows]])
        return fit_measured(measured, goal, seed, rows)

    monkeypatch.setattr(protocols, "fit_measured", recording)
    return calls


def test_a_model_is_tested_on_the_test_split_with_its_own_threshold(gaze_manifest, model):
    found = evaluate(gaze_manifest, model=model, jobs=1)
    tested = [entry for entry in load_dataset(gaze_manifest).entries if entry.split == "test"]
    stopped = sum(not irispad.check(entry.path, model) for entry in tested if entry.label == "bona_fide")
    assert (found.bona_fide, found.attacks, found.bpcer.errors) == (8, 16, stopped)
    assert (found.threshold, found.test_result) == (model.threshold, True)
    assert 0 < found.elapsed_ms["median"] <= found.elapsed_ms["max"]


def test_the_own_split_protocol_is_fit_and_then_evaluate(gaze_manifest, model):
    by_protocol = evaluate(gaze_manifest, protocol="split", **METHOD)
    by_model = evaluate(gaze_manifest, model=model, jobs=1)
    assert by_protocol.threshold == pytest.approx(by_model.threshold)
    assert by_protocol.rates() == by_model.rates()


def test_training_subjects_are_no_test_result(gaze_manifest, model):
    found = evaluate(gaze_manifest, model=model, split="all", jobs=1)
    assert found.test_result is False
    assert "16 subjects and 48 files" in found.scores.overlaps[0]


def test_renamed_training_files_are_no_test_result(gaze_manifest, model, tmp_path):
    shutil.copy(gaze_manifest.with_name("0_.csv"), tmp_path / "x.csv")
    shutil.copy(gaze_manifest.with_name("23_print_sas1.csv"), tmp_path / "y.csv")
    (tmp_path / "list.csv").write_text("path,label,subject\nx.csv,live,new\ny.csv,fake,new\n")
    (tmp_path / "scores.csv").write_text("path,label,score\nx.csv,live,0.1\ny.csv,fake,0.9\n")
    for name in "list.csv", "scores.csv":
        assert evaluate(tmp_path / name, model=model).scores.overlaps == (
            "the model was fitted on 1 file of this data",
        )


def test_unnamed_subjects_leave_the_standing_unknown(gaze_manifest, model):
    dataset = load_dataset(gaze_manifest)
    unnamed = replace(dataset, entries=tuple(replace(entry, subject=None) for entry in dataset.entries))
    assert evaluate(unnamed, model=model, jobs=1).test_result is None


def test_repeated_splits_keep_subjects_apart(gaze_manifest, fitted_on):
    results = evaluate_all([gaze_manifest], protocol="subjects", repeats=2, **METHOD)
    for found, training in zip(results, fitted_on, strict=True):
        assert (found.bona_fide, found.test_result) == (12, True)
        assert not found.scores.subjects() & {entry.subject for entry in training}
    assert results[0].scores.subjects() != results[1].scores.subjects()


def test_a_left_out_species_and_its_subjects_are_never_fitted_on(gaze_manifest, fitted_on):
    results = evaluate_all([gaze_manifest], protocol="species", **METHOD)
    assert [list(found.species) for found in results] == [["print_sas1"], ["print_sas2"]]
    assert [{it.species for it in training} for training in fitted_on] == [
        {None, "print_sas2"},
        {None, "print_sas1"},
    ]
    assert all(found.test_result for found in results)


def test_a_left_out_sensor_is_never_fitted_on(gaze_manifest, fitted_on):
    results = evaluate_all([gaze_manifest], protocol="sensor", by="sensor", **METHOD)
    assert [list(found.by) for found in results] == [["A"], ["B"]]
    assert [{it.columns["sensor"] for it in training} for training in fitted_on] == [{"B"}, {"A"}]


def test_attacks_that_a_protocol_simulates_are_called_so(gaze_manifest):
    dataset = load_dataset(gaze_manifest)
    live = replace(dataset, entries=tuple(entry for entry in dataset.entries if entry.label == "bona_fide"))
    found = evaluate(live, protocol="subjects", repeats=1, **{**METHOD, "params": {"sigma": 2, "copies": 1}})
    assert list(found.species) == ["print_sas1 (simulated)", "print_sas2 (simulated)"]
    assert found.bona_fide == 12


def test_an_unreadable_attack_is_an_error_not_a_caught_attack(gaze_manifest, model, tmp_path):
    (tmp_path / "broken.csv").write_text("nothing here")
    (tmp_path / "list.csv").write_text(
        f"path,label\n{gaze_manifest.with_name('20_.csv')},live\nbroken.csv,fake\n"
    )
    with pytest.raises(IrispadError, match=r"broken\.csv"):
        evaluate(tmp_path / "list.csv", model=model)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"protocol": "split"}, "no training and test splits"),
        ({"protocol": "sensor"}, "no column 'sensor'"),
        ({"protocol": "halves"}, "no protocol 'halves'"),
        ({"protocol": "subjects", "threshold": 0.5}, "fits its own models"),
        ({"method": "galbally2012"}, "go with --protocol"),
        ({"threshold": float("nan")}, "finite"),
    ],
)
def test_unsuited_options_are_refused_before_any_work(tmp_path, options, cause):
    (tmp_path / "a.png").touch()
    with pytest.raises(IrispadError, match=cause):
        evaluate(tmp_path, **options)
