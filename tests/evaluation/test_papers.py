"""Both experiments on generated data, against the same sums done by scikit-learn."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from irispad.core.errors import IrispadError
from irispad.datasets.dataset import load_dataset
from irispad.evaluation.papers import galbally2012, galbally2012_report, rigas2015
from irispad.evaluation.papers.experiment import Settings
from irispad.evaluation.papers.published import GALBALLY_TABLE_2
from irispad.evaluation.report.page import write_page
from irispad.learning import curves
from irispad.learning.shares import random_share


@pytest.fixture(scope="module")
def quality_findings(live_folder):
    """Ten people with two eyes each, so that a quarter of the users ends between one person's eyes."""
    dataset = load_dataset(live_folder)
    entries = tuple(
        replace(entry, subject=f"u{index // 4 + 1}", columns={"eye": ["left", "right"][index // 2 % 2]})
        for index, entry in enumerate(dataset.entries[:40])
    )
    settings = Settings(repeats=2, default_method=False, jobs=1)
    return galbally2012.reproduce(replace(dataset, entries=entries), settings)


def test_the_papers_split_takes_the_first_quarter_of_the_eyes(quality_findings):
    experiment = quality_findings.experiment
    training = [
        experiment.dataset.entries[index] for index in experiment.sources[quality_findings.split.training]
    ]
    users = {(entry.subject, entry.columns["eye"]) for entry in training}
    assert users == {("u1", "left"), ("u1", "right"), ("u2", "left"), ("u2", "right"), ("u3", "left")}
    assert (quality_findings.users, quality_findings.shared_subjects) == ((5, 20), 1)


def test_table_2_holds_every_published_subset_and_the_best_of_each_size(quality_findings):
    rows = {row.features: row for row in quality_findings.table_2}
    for numbers, (train, test) in GALBALLY_TABLE_2.items():
        row = rows[tuple(f"IQF{number}" for number in numbers)]
        assert (row.published_train_ace, row.published_test_ace) == (train / 100, test / 100)
    assert sum(len(names) == 4 and row.published_test_ace == 0 for names, row in rows.items()) == 19
    assert {len(names) for names, row in rows.items() if row.rank == 1} == set(range(1, 23))
    assert rows[quality_findings.selected].test_ace_at_eer == quality_findings.paper_protocol["sffs"]["eer"]


def test_a_row_of_table_2_is_a_gaussian_classifier_fitted_on_the_training_side(quality_findings):
    samples, split = quality_findings.experiment.samples, quality_findings.split
    training, test = samples[split.training & samples.judged], samples[split.test]
    peer = GaussianNB(priors=[0.5, 0.5], var_smoothing=0).fit(
        training.vectors[:, [18, 21]], training.is_attack
    )
    peer.var_ *= (peer.class_count_ / (peer.class_count_ - 1))[:, None]
    scores = np.full(len(test), np.nan)
    scores[test.judged] = np.diff(peer.predict_joint_log_proba(test.vectors[test.judged][:, [18, 21]]))[:, 0]
    eer = curves.equal_error_rate(np.sort(scores[~test.is_attack]), np.sort(scores[test.is_attack]))
    assert quality_findings.paper_protocol["published_subset"]["eer"] == pytest.approx(eer)


def test_the_report_says_what_is_simulated_and_what_is_not_reproduced(quality_findings, tmp_path):
    write_page(tmp_path / "report.html", galbally2012_report.report(quality_findings), "command", 0)
    page = (tmp_path / "report.html").read_text()
    for words in (
        "(simulated attacks)",
        "are not reproduced",
        "1 subject on both sides",
        "IQF22 + any",
        "7.37",
    ):
        assert words in page
    assert json.loads(json.dumps(quality_findings.to_dict(), allow_nan=False))["simulated"] is True


def test_table_2_of_the_gaze_paper_is_an_svm_with_the_papers_sigma(gaze_manifest):
    findings = rigas2015.reproduce(
        load_dataset(gaze_manifest), Settings(repeats=1, default_method=False, jobs=1)
    )
    for scenario, gamma in zip(findings.scenarios, (0.5, 0.125), strict=True):
        samples = findings.experiment.samples
        samples = samples[np.isin(samples.species, ["", scenario.species])]
        vectors, attack = samples.vectors[:, :18], samples.is_attack
        half = random_share(samples.subjects, attack, 0.5, seed=0)
        # MATLAB's z-scores divide by n - 1, and scikit-learn's by n.
        peer = make_pipeline(
            StandardScaler(), SVC(gamma=gamma * (1 - 1 / half.sum()), class_weight="balanced")
        )
        said = peer.fit(vectors[half], attack[half]).predict(vectors[~half])
        rates = scenario.outcomes["subject_disjoint"].rates
        assert rates["apcer"]["mean"] == pytest.approx(np.mean(~said[attack[~half]]))
        assert rates["bpcer"]["mean"] == pytest.approx(np.mean(said[~attack[~half]]))
        assert scenario.d_prime["LUP_avg_y"] == curves.decidability(vectors[~attack, 3], vectors[attack, 3])


def test_reproduce_rigas2015_simulates_attacks_and_runs_every_sweep(run, gaze_manifest, tmp_path):
    live = tmp_path / "live.csv"
    rows = (f"{gaze_manifest.with_name(f'{person}_.csv')},live,{person}\n" for person in range(8))
    live.write_text("path,label,subject\n" + "".join(rows))
    done = run(
        "reproduce", "rigas2015", live, "--repeats", 2, "--jobs", 1, "--json", "--report", tmp_path / "r.html"
    )
    (found,) = done.rows
    assert (done.status, found["simulated"], found["default_method"]) == (0, True, "oculomotor")
    assert "are not reproduced" in done.err
    first, second = found["scenarios"]
    assert (first["name"], second["name"]) == ("SAS-I (simulated)", "SAS-II (simulated)")
    assert set(first["table_2"]) == {"subject_disjoint", "any_half", "default"}
    assert second["published"]["table_2"]["2015"]["acr"] == {"mean": 0.965, "std": 0.01}
    sweeps = {name: [point["value"] for point in points] for name, points in first["sweeps"].items()}
    assert (sweeps["duration"], sweeps["rate"]) == ([1, 2, 2.5], [15, 30, 75, 120, 250])
    noise = first["sweeps"]["noise"]
    assert noise[0]["without_units"] < 0.5 < noise[-1]["without_units"]
    assert "Fig. 10" in (tmp_path / "r.html").read_text()


def test_too_small_a_dataset_gets_a_message(gaze_manifest):
    dataset = load_dataset(gaze_manifest)
    with pytest.raises(IrispadError, match="needs more subjects"):
        rigas2015.reproduce(
            replace(dataset, entries=dataset.entries[:6]), Settings(default_method=False, jobs=1)
        )


def test_the_wrong_kind_of_data_gets_a_message(run, gaze_manifest):
    done = run("reproduce", "galbally2012", gaze_manifest)
    assert done.status == 2
    assert "its kind is gaze" in done.err
