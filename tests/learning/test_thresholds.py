import numpy as np
import pytest
from scipy import stats

from irispad.learning.calibration import probability, unsaturated_probability
from irispad.learning.logistic import fit_logistic
from irispad.learning.splits import subject_folds
from irispad.learning.thresholds import passes, threshold_for_apcer, threshold_for_bpcer


def test_a_tie_and_a_non_response_never_pass():
    assert passes(np.array([0.4, 0.5, np.nan]), 0.5).tolist() == [True, False, False]


@pytest.mark.parametrize("correlation", [0.0, 0.5, 0.8])
def test_the_promised_rate_holds_on_new_subjects(correlation):
    rng, subjects = np.random.default_rng(0), np.repeat(np.arange(80), 6)
    rates = []
    for _ in range(400):
        values = np.sqrt(correlation) * rng.normal(size=80)[subjects] + np.sqrt(1 - correlation) * rng.normal(
            size=480
        )
        rates.append(1 - threshold_for_bpcer(stats.norm.cdf(values), subjects, 0.02)[0])
    assert 0.015 < np.mean(rates) < 0.022


def test_non_responses_use_up_the_budget():
    scores = np.linspace(0, 0.9, 199)
    scores[:5] = np.nan
    threshold, backed = threshold_for_bpcer(scores, np.arange(199), 0.05)
    assert np.sum(scores >= threshold) == 4
    assert backed == pytest.approx(0.05)


def test_too_little_data_backs_a_higher_rate():
    threshold, backed = threshold_for_bpcer(np.linspace(0, 0.5, 19), np.arange(19), 0.01)
    assert 0.5 < threshold < 0.500001
    assert backed == pytest.approx(0.05)


def test_the_worst_species_sets_an_apcer_threshold():
    scores = np.concatenate([np.linspace(0.2, 1, 99), np.linspace(0.8, 1, 99)])
    threshold = threshold_for_apcer(scores, np.repeat(["lens", "print"], 99), 0.1)
    assert passes(scores, threshold).sum() == 9


def test_folds_keep_subjects_whole_and_spread_a_rare_species():
    subjects = np.repeat(np.arange(20), 3)
    strata = np.where(subjects < 2, "rare", "common")
    folds = subject_folds(subjects, strata, 5, seed=1)
    assert np.array_equal(np.sum(folds, axis=0), np.ones(60))
    assert all(not set(subjects[fold]) & set(subjects[~fold]) for fold in folds)
    assert sum("rare" in strata[fold] for fold in folds) == 2


def test_huge_log_odds_stay_ordered():
    assert np.all(np.diff(unsaturated_probability([-1e9, -1e3, 0, 1e3, 1e9])) > 0)


def test_logistic_regression_learns_only_what_the_offset_lacks():
    rng = np.random.default_rng(0)
    terms = rng.normal(size=(20_000, 2))
    is_attack = rng.random(20_000) < probability(terms @ [2.0, -1.0])
    assert fit_logistic(terms, is_attack, 2 * terms[:, 0], 1e-6) == pytest.approx([0, -1, 0], abs=0.08)
