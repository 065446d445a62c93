"""Error rates with their counts and intervals."""

from dataclasses import dataclass

import numpy as np

from irispad.core.arrays import Array, Flags, Floats
from irispad.core.words import percent


@dataclass(frozen=True)
class Rate:
    """`errors` of `total`, with a 95 % interval."""

    errors: int
    total: int
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.errors / self.total

    def __str__(self) -> str:
        return (
            f"{percent(self.value)} ({self.errors:,} of {self.total:,}; "
            f"95 % interval {percent(self.low)} to {percent(self.high)})"
        )


def rate_by_subject(errors: Flags, subjects: Array) -> Rate:
    """The rate with its interval. Where no two presentations share a subject, that is Clopper-Pearson's."""
    wrong, total = int(np.count_nonzero(errors)), len(errors)
    return Rate(wrong, total, *binomial_interval(wrong / total, effective_trials(errors, subjects)))


def effective_trials(errors: Flags, subjects: Array) -> float:
    """What these presentations are worth for their rate, by leaving out each subject in turn (jackknife)."""
    numbered = subjects.dtype.kind in "iu" and 0 <= subjects.min() <= subjects.max() < 1 << 26
    group = subjects if numbered else np.unique(subjects, return_inverse=True)[1]
    sizes, wrong, total = np.bincount(group), int(np.count_nonzero(errors)), len(errors)
    groups, rate = int(np.count_nonzero(sizes)), wrong / total
    if groups in (1, total) or wrong in (0, total):
        return float(groups)
    left = (wrong - np.bincount(group[errors], minlength=len(sizes))) / (total - sizes)
    variance = max(float((groups - 1) * left[sizes > 0].var()), rate * (1 - rate) / total)
    return max(effective_size(rate, variance, groups), 1.0)


def effective_size(rate: float, variance: float, groups: int) -> float:
    """How many independent trials would give `rate` this variance (Korn and Graubard 1998).

    It shrinks when the variance comes from few groups. With no error at all, nothing shows how alike
    a group's presentations are, so each group counts once.
    """
    from scipy.special import ndtri, stdtrit

    if groups < 2 or not variance > 0 or rate in (0, 1):
        return float(groups)
    return float(rate * (1 - rate) / variance * (ndtri(0.975) / stdtrit(groups - 1, 0.975)) ** 2)


def binomial_interval(rate: float, trials: float) -> tuple[float, float]:
    """The 95 % Clopper-Pearson interval, for a number of trials that need not be whole."""
    from scipy.special import betaincinv

    wrong = rate * trials
    low = betaincinv(wrong, trials - wrong + 1, 0.025) if rate > 0 else 0.0
    high = betaincinv(wrong + 1, trials - wrong, 0.975) if rate < 1 else 1.0
    return float(low), float(high)


def equal_error_ace(scores: Floats, is_attack: Flags) -> Floats:
    """For each row of `scores`, the mean of both error rates at the threshold where they are nearest.

    Made for feature selection, which ranks many short rows at once.
    """
    order = np.argsort(scores, axis=-1)
    attacks, bona_fide = np.count_nonzero(is_attack), np.count_nonzero(~is_attack)
    passed = np.cumsum(is_attack[order], axis=-1)
    # Both rates are scaled by attacks x bona_fide, so that ties between subsets are exact.
    missed = passed * bona_fide
    rejected = (bona_fide - np.arange(1, len(is_attack) + 1) + passed) * attacks
    gap = np.abs(missed - rejected)
    ordered = np.take_along_axis(scores, order, axis=-1)
    gap[..., :-1][ordered[..., 1:] == ordered[..., :-1]] = np.iinfo(gap.dtype).max
    nearest = np.take_along_axis(missed + rejected, gap.argmin(axis=-1)[..., None], axis=-1)
    return np.asarray(nearest[..., 0] / (2 * attacks * bona_fide))
