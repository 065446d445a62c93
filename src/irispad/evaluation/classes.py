"""Scores parted by class."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from irispad.core.arrays import Array, Flags, Floats
from irispad.evaluation.result import Estimate
from irispad.evaluation.score_formats import NonResponse
from irispad.evaluation.scores import BONA_FIDE, resampling_groups
from irispad.learning.rates import rate_by_subject


@dataclass(frozen=True)
class ClassScores:
    """One class's scores, and their resampling groups if intervals are wanted."""

    scores: Floats
    groups: Array | None

    @cached_property
    def ordered(self) -> Floats:
        return np.sort(self.scores)

    def rate(self, is_error: Callable[[Floats], Flags]) -> Estimate | None:
        if not len(self.scores):
            return None
        errors = is_error(self.scores)
        rate = None if self.groups is None else rate_by_subject(errors, self.groups)
        count = int(np.count_nonzero(errors))
        return Estimate(count / len(errors), (rate.low, rate.high) if rate else None, count, len(errors))

    def counted(self, non_response: NonResponse) -> "ClassScores":
        """The presentations that count towards APCER and BPCER."""
        if non_response == "attack":
            return self
        answered = ~np.isnan(self.scores)
        return ClassScores(self.scores[answered], None if self.groups is None else self.groups[answered])


def by_class(
    rows: pl.DataFrame, grouped: bool = False
) -> tuple[ClassScores, ClassScores, dict[str, ClassScores]]:
    """Bona fide presentations, all attacks, and each species in order of name."""
    scores, groups = rows["score"].to_numpy(), resampling_groups(rows) if grouped else None

    def where(members: pl.Series) -> ClassScores:
        chosen = np.flatnonzero(members.to_numpy())
        return ClassScores(scores[chosen], None if groups is None else groups[chosen])

    kinds = rows["species"]
    names, attacks = sorted(set(kinds.unique()) - {BONA_FIDE}), where(kinds != BONA_FIDE)
    species = {name: attacks if len(names) == 1 else where(kinds == name) for name in names}
    return where(kinds == BONA_FIDE), attacks, species
