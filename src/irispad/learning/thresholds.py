"""Thresholds that keep a promised error rate. A score at or above the threshold is an attack.

A non-response is a NaN score. It never passes, so it counts against a bona fide presentation and
as a caught attack.
"""

import math

import numpy as np

from irispad.core.arrays import Array, Flags, Floats

_FEWEST_IN_TAIL = 6


def passes(scores: Floats, threshold: float) -> Flags:
    """The one tie rule: only a score strictly under the threshold passes, and NaN never does."""
    return np.asarray(scores < threshold)


def effective_count(values: Floats, subjects: Array) -> float:
    """How many independent values these are worth, given that one subject's values resemble each other.

    Kish's design effect, from the one-way analysis-of-variance estimate of the intraclass correlation.
    """
    _, group, sizes = np.unique(subjects, return_inverse=True, return_counts=True)
    count, groups = len(values), len(sizes)
    if groups in (1, count) or np.ptp(values) == 0:
        return float(groups)
    means = np.bincount(group, values) / sizes
    between = np.sum(sizes * (means - values.mean()) ** 2) / (groups - 1)
    within = np.sum((values - means[group]) ** 2) / (count - groups)
    weighted_size = np.sum(sizes**2) / count
    typical_size = (count - weighted_size) / (groups - 1)
    correlation = max(0.0, (between - within) / (between + (typical_size - 1) * within))
    return float(count / (1 + (weighted_size - 1) * correlation))


def threshold_for_bpcer(scores: Floats, subjects: Array, bpcer: float) -> tuple[float, float]:
    """The lowest threshold expected to stop at most `bpcer` of new subjects, and the rate that it backs.

    The scores must come from subjects left out of training. The backed rate exceeds `bpcer` when there
    are too few of them, or too many non-responses; the threshold then lies just above the highest score.
    """
    ordered = np.sort(scores[~np.isnan(scores)])[::-1]
    non_responses = len(scores) - len(ordered)
    worth = _worth(scores, subjects)
    allowed = math.floor(len(scores) * (bpcer * (worth + 1) - 1) / worth + 1e-9) - non_responses
    threshold = float(np.nextafter(ordered[np.clip(allowed, 0, len(ordered) - 1)], np.inf))
    return min(threshold, 1.0), expected_bpcer(scores, subjects, min(threshold, 1.0))


def expected_bpcer(scores: Floats, subjects: Array, threshold: float) -> float:
    """The share of new subjects' presentations expected not to pass.

    Of n exchangeable scores, the (k+1)-th highest is exceeded by a new one with probability (k+1)/(n+1).
    """
    worth = _worth(scores, subjects)
    return float((np.mean(~passes(scores, threshold)) * worth + 1) / (worth + 1))


def threshold_for_apcer(scores: Floats, species: Array, apcer: float) -> float:
    """The highest threshold at which every species is expected to pass at most `apcer` of the time."""
    limits = []
    for name in np.unique(species):
        ordered = np.sort(np.nan_to_num(scores[species == name], nan=1.0))
        limits.append(ordered[max(0, math.floor(apcer * (len(ordered) + 1) + 1e-9) - 1)])
    return float(min(limits))


def _worth(scores: Floats, subjects: Array) -> float:
    # What matters is how a subject's high scores cluster. At the threshold itself too few are left to tell.
    comparable = np.nan_to_num(scores, nan=np.inf)
    highest = comparable >= np.sort(comparable)[-min(len(scores), max(_FEWEST_IN_TAIL, len(scores) // 50))]
    return effective_count(highest.astype(float), subjects)
