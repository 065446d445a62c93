"""Points of the trade-off between both error rates, from each class's sorted scores.

Scores are sorted as NumPy does it, with NaN last: a non-response ranks above every score and never passes.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from irispad.core.arrays import Array, Floats


def answered(ordered: Floats) -> Floats:
    """The scores without the non-responses."""
    return ordered[: np.searchsorted(ordered, np.nan)]


def count_passing(ordered: Floats, thresholds: ArrayLike) -> Array:
    """How many scores lie strictly under each threshold."""
    return np.asarray(np.searchsorted(ordered, np.asarray(thresholds)))


def error_rates(bona_fide: Floats, attacks: Floats, thresholds: ArrayLike) -> tuple[Floats, Floats]:
    """APCER and BPCER at each threshold."""
    rejected = len(bona_fide) - count_passing(bona_fide, thresholds)
    return count_passing(attacks, thresholds) / len(attacks), rejected / len(bona_fide)


def threshold_above(classes: Iterable[Floats]) -> float:
    """The lowest threshold that passes every score."""
    highest = max((scores[-1] for scores in map(answered, classes) if len(scores)), default=0.0)
    return float(np.nextafter(highest, np.inf))


def equal_error_threshold(bona_fide: Floats, attacks: Floats) -> float:
    """The score at which APCER and BPCER are nearest; the lower of two that are equally near."""

    def gap(threshold: float) -> int:
        rejected = len(bona_fide) - int(count_passing(bona_fide, threshold))
        return int(count_passing(attacks, threshold)) * len(bona_fide) - rejected * len(attacks)

    candidates = [threshold_above([bona_fide, attacks])]
    for scores in answered(bona_fide), answered(attacks):
        crossing = bisect_left(scores, 0, key=gap)
        candidates += scores[max(crossing - 1, 0) : crossing + 1].tolist()
    return min(candidates, key=lambda threshold: (abs(gap(threshold)), threshold))


def equal_error_rate(bona_fide: Floats, attacks: Floats) -> float:
    """The mean of APCER and BPCER at `equal_error_threshold`."""
    return float(np.mean(error_rates(bona_fide, attacks, equal_error_threshold(bona_fide, attacks))))


def midway_below(threshold: float, classes: Iterable[Floats]) -> float:
    """A threshold that decides these scores alike, in the middle of its gap, to carry over to other data."""
    below = [scores[count - 1] for scores in classes if (count := int(count_passing(scores, threshold)))]
    middle = float(max(below) / 2 + threshold / 2) if below else threshold
    return middle if below and middle > max(below) else threshold


def threshold_at_apcer(bona_fide: Floats, species: list[Floats], apcer: float) -> float:
    """The most lenient threshold at which no species passes more often than `apcer` in these scores."""
    limits = [scores[_allowed(apcer, scores)] for scores in species]
    return float(np.nanmin([*limits, threshold_above([bona_fide, *species])]))


def passed_at_apcer(bona_fide: Floats, attacks: Floats, apcers: Floats) -> Floats:
    """The ROC curve: the most bona fide presentations that pass while APCER stays within each of `apcers`."""
    thresholds = np.append(attacks, np.nan)[np.floor(apcers * len(attacks) + 1e-9).astype(int)]
    return count_passing(bona_fide, thresholds) / len(bona_fide)


def threshold_at_bpcer(bona_fide: Floats, bpcer: float) -> float:
    """The strictest threshold that stops at most `bpcer`, as far as non-responses allow."""
    return threshold_above([bona_fide[: len(bona_fide) - _allowed(bpcer, bona_fide)]])


def _allowed(rate: float, scores: Floats) -> int:
    return min(math.floor(rate * len(scores) + 1e-9), len(scores) - 1)


def area_under_roc(bona_fide: Floats, attacks: Floats) -> float:
    """The chance that an attack scores above a bona fide presentation, a tie counting half."""
    under, up_to = (int(np.searchsorted(bona_fide, attacks, side).sum()) for side in ("left", "right"))
    return (under + up_to) / (2 * len(bona_fide) * len(attacks))


def decidability(first: Floats, second: Floats) -> float | None:
    """Daugman's d': the distance of two means over the root of the mean variance. None without spread."""
    if min(len(first), len(second)) < 2 or np.ptp(first) == np.ptp(second) == 0:
        return None
    with np.errstate(all="ignore"):
        distance = abs(first.mean() - second.mean()) / np.sqrt((first.var(ddof=1) + second.var(ddof=1)) / 2)
    return float(distance) if np.isfinite(distance) else None


def spread_ranks(ordered: Floats, count: int) -> Floats:
    """Up to about `count` of the scores: evenly by rank, and more closely in both tails."""
    scores = answered(ordered)
    if len(scores) <= count:
        return scores
    tail = np.geomspace(1, len(scores), count // 4).astype(int) - 1
    even = np.linspace(0, len(scores) - 1, count // 2).astype(int)
    return np.asarray(scores[np.unique(np.concatenate([tail, even, len(scores) - 1 - tail]))])
