"""Sequential floating forward selection (Pudil, Novovicova and Kittler 1994)."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from irispad.core.arrays import Array, Flags, Floats
from irispad.learning.quadratic import attack_evidence, class_moments, left_out_evidence
from irispad.learning.rates import equal_error_ace
from irispad.learning.splits import subject_folds

Subset: TypeAlias = tuple[int, ...]
Criterion: TypeAlias = Literal["cv", "training"]

_FOLDS = 5
_STRICT_SHARE = 0.05


def floating_search(
    errors_of: Callable[[list[Subset]], Floats], feature_count: int, max_size: int
) -> dict[int, tuple[Subset, float]]:
    """The best subset found of each size, with its error. Ties go to the lowest feature index."""
    best: dict[int, tuple[Subset, float]] = {}

    def lowest(candidates: list[Subset]) -> tuple[Subset, float]:
        errors = errors_of(candidates)
        return candidates[int(np.argmin(errors))], float(np.min(errors))

    current: Subset = ()
    while len(current) < min(max_size, feature_count):
        before = current
        current, error = lowest(
            [tuple(sorted((*before, f))) for f in range(feature_count) if f not in before]
        )
        if len(current) not in best or error < best[len(current)][1]:
            best[len(current)] = current, error
        while len(current) > 2:
            smaller, smaller_error = lowest(
                [tuple(f for f in current if f != dropped) for dropped in current if dropped in before]
            )
            if smaller_error >= min(error, best[len(smaller)][1]):
                break
            current, error = best[len(smaller)] = smaller, smaller_error
    return best


def subset_scores(evidence: Floats, subsets: list[Subset]) -> Floats:
    """One row of scores for each subset. Evidence adds over features, so nothing is refitted."""
    membership = np.zeros((len(subsets), evidence.shape[1]))
    for row, subset in zip(membership, subsets, strict=True):
        row[list(subset)] = 1
    return np.asarray(membership @ evidence.T)


def subset_errors(evidence: Floats, is_attack: Flags, subsets: list[Subset]) -> Floats:
    """The equal-error ACE of each subset, which is the paper's criterion."""
    return equal_error_ace(subset_scores(evidence, subsets), is_attack)


def strict_errors(evidence: Floats, is_attack: Flags, subsets: list[Subset]) -> Floats:
    """Each subset's APCER, averaged over the thresholds that reject up to 5 % of bona fide samples.

    A model works at such a threshold. The equal-error point is blind to features whose rare bona fide
    outliers would push it past most attacks.
    """
    scores = subset_scores(evidence, subsets)
    count = max(2, round(_STRICT_SHARE * np.count_nonzero(~is_attack)))
    highest = np.sort(scores[:, ~is_attack], axis=1)[:, -count:]
    attacks = np.sort(scores[:, is_attack], axis=1)
    passed = [
        np.searchsorted(row, limits, "right").mean() for row, limits in zip(attacks, highest, strict=True)
    ]
    return np.asarray(np.array(passed) / attacks.shape[1])


def select_subsets(
    vectors: Floats, is_attack: Flags, subjects: Array, criterion: Criterion, max_size: int, seed: int
) -> dict[int, tuple[Subset, float]]:
    """SFFS for the quadratic classifier, on the paper's training error or on subject-disjoint folds."""
    errors = subset_errors if criterion == "training" else strict_errors
    if criterion == "training":
        evidence = attack_evidence(vectors, *class_moments(vectors, is_attack))
    else:
        evidence = left_out_evidence(vectors, is_attack, subject_folds(subjects, is_attack, _FOLDS, seed))
    return floating_search(lambda sets: errors(evidence, is_attack, sets), vectors.shape[1], max_size)


def best_subset(by_size: dict[int, tuple[Subset, float]]) -> Subset:
    """The subset with the lowest error; the smallest of them on a tie."""
    return min(by_size.values(), key=lambda found: (found[1], len(found[0])))[0]
