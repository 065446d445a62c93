"""Error rates with their counts and intervals."""

from dataclasses import dataclass

import numpy as np

from irispad.core.arrays import Array, Flags, Floats
from irispad.core.words import percent
from irispad.learning.thresholds import effective_count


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
    """A Clopper-Pearson interval on the effective sample size (Korn and Graubard 1998).

    With no error at all nothing shows how alike a subject's presentations are, so each subject counts once.
    """
    from scipy.special import betaincinv

    worth = effective_count(errors.astype(float), subjects)
    wrong = float(errors.mean()) * worth
    low = betaincinv(wrong, worth - wrong + 1, 0.025) if errors.any() else 0.0
    high = betaincinv(wrong + 1, worth - wrong, 0.975) if not errors.all() else 1.0
    return Rate(int(errors.sum()), len(errors), float(low), float(high))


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
