from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.utils.estimator_checks import parametrize_with_checks

from irispad.learning.estimators import DiagonalQuadraticClassifier, FloatingSelector
from irispad.learning.sffs import best_subset, floating_search


@parametrize_with_checks([DiagonalQuadraticClassifier(), FloatingSelector(), FloatingSelector("training")])
def test_scikit_learn_conformance(estimator, check):
    check(estimator)


def test_the_floating_step_finds_what_forward_selection_cannot():
    # Feature 0 is the best alone, but 1, 2 and 3 are the best together.
    errors = {(0,): 0.3, (0, 1): 0.25, (0, 1, 2): 0.2, (0, 1, 2, 3): 0.1, (1, 2, 3): 0.01}

    def error(subset):
        return errors.get(subset, 0.4)

    forward = ()
    for _ in range(3):
        forward = min((tuple(sorted((*forward, f))) for f in range(5) if f not in forward), key=error)
    found = floating_search(lambda subsets: np.array([error(subset) for subset in subsets]), 5, 5)
    assert found[3][0] == best_subset(found) == min(combinations(range(5), 3), key=error) != forward


def test_the_decision_is_the_log_likelihood_ratio_whatever_the_scales_and_class_sizes():
    rng = np.random.default_rng(0)
    is_attack = np.arange(130) >= 100
    vectors = (rng.normal(size=(130, 2)) + is_attack[:, None] * [0, 4]) * [1e4, 1e-2]
    bona_fide, attack = (
        stats.norm(rows.mean(0), rows.std(0, ddof=1)).logpdf(vectors).sum(1)
        for rows in (vectors[~is_attack], vectors[is_attack])
    )
    with_constant = np.column_stack([vectors, np.full(130, 0.1)])
    fitted = DiagonalQuadraticClassifier().fit(with_constant, is_attack)
    assert fitted.decision_function(with_constant) == pytest.approx(attack - bona_fide)


def test_cross_validation_by_subject_sees_through_a_feature_that_only_names_people():
    rng = np.random.default_rng(3)
    subjects = np.repeat(np.arange(4), 50)
    is_attack = subjects % 2 == 1
    # Tight within a person, and by luck apart between the classes.
    personal = np.array([0.0, 1.0, 0.1, 3.0])[subjects] + rng.normal(0, 0.001, 200)
    vectors = np.column_stack([personal, rng.normal(size=200) + 3.5 * is_attack])
    chosen = {
        criterion: FloatingSelector(criterion, max_features=1).fit(vectors, is_attack, subjects).get_support()
        for criterion in ("training", "cv")
    }
    assert chosen["training"].tolist() == [True, False]
    assert chosen["cv"].tolist() == [False, True]
