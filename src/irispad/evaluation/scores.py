"""Labelled scores, whatever they came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from irispad.core.arrays import Array
from irispad.core.errors import InputError
from irispad.detectors.method import BONA_FIDE as BONA_FIDE

SIMULATED = " (simulated)"
"""Ends the name of a simulated species, which is never counted together with the real one."""

WORST_KEPT = 10
_FEWEST_SUBJECTS_OVER_INSTRUMENTS = 10
_WORDS = ("species", "subject", "instrument", "by")


@dataclass(frozen=True)
class Scores:
    """One row a presentation. Higher means attack, and NaN is a non-response."""

    name: str
    rows: pl.DataFrame
    """`score` and `species` (or `BONA_FIDE`); where known, `subject`, `instrument`, `elapsed_ms`, `by`."""
    extremes: pl.DataFrame
    """`name`, `species` and `score` of the rows nearest to being each class's worst errors."""
    threshold: float | None = None
    """The one that came with the scores."""
    negated: bool = False
    """Whether the source's scores are higher for bona fide, and were negated."""
    folder: Path = Path()
    """What the names in `extremes` are relative to."""
    digests: frozenset[str] = frozenset()
    """Of the files that were scored, where these are at hand and a model is to be checked against them."""
    overlaps: tuple[str, ...] = ()
    """Why these are no test scores: what was fitted on the same subjects or files."""
    unseen: bool = False
    """Whether the model is known not to have seen these subjects or files."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, rows: pl.DataFrame) -> Self:
        """From rows that also have a `name`. Only the extremes keep it, so that long files stay small."""
        rows = rows.with_columns(
            pl.col("score").fill_null(np.nan),
            *(pl.col(word).cast(pl.Categorical) for word in _WORDS if word in rows.columns),
        )
        return cls(name, rows.drop("name"), _extremes(rows))

    @classmethod
    def from_arrays(
        cls,
        scores: ArrayLike,
        is_attack: ArrayLike,
        *,
        species: ArrayLike | None = None,
        subjects: ArrayLike | None = None,
        name: str = "scores",
    ) -> Self:
        """From a score and a boolean for each presentation, with species and subjects if they are known."""
        values, attacks = np.asarray(scores, dtype=float), np.asarray(is_attack)
        named = {"species": species, "subject": subjects}
        extras = {key: np.asarray(column) for key, column in named.items() if column is not None}
        if values.ndim != 1 or any(column.shape != values.shape for column in (attacks, *extras.values())):
            raise InputError(name, "scores, classes, species and subjects must be rows of one length")
        if attacks.dtype != bool:
            raise InputError(name, "is_attack must hold booleans: databases disagree on what 1 means")
        if np.isinf(values).any():
            raise InputError(name, f"the score at index {np.isinf(values).argmax()} is infinite")
        rows = pl.DataFrame({"score": values, "attack": attacks, **extras}).with_row_index("name")
        rows = rows.with_columns(pl.col(key).cast(pl.String).replace("", None) for key in extras)
        kind = pl.col("species").fill_null("attack") if "species" in extras else pl.lit("attack")
        rows = rows.with_columns(species=pl.when("attack").then(kind).otherwise(pl.lit(BONA_FIDE)))
        return cls.of(name, rows.drop("attack"))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The rows of all `parts`, and otherwise the first."""
        extremes = _extremes(pl.concat(part.extremes for part in parts))
        return replace(parts[0], rows=pl.concat(part.rows for part in parts), extremes=extremes)

    def noting(self, notes: Iterable[str]) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def overlapping(self, causes: Iterable[str]) -> Self:
        return replace(self, overlaps=(*self.overlaps, *causes))

    def subjects(self) -> set[str]:
        return set(self.rows["subject"].unique().drop_nulls()) if "subject" in self.rows.columns else set()

    def own_threshold(self, threshold: float) -> float:
        """A threshold on the source's scale as one on ours. Where high is bona fide, a tie passes."""
        return float(np.nextafter(-threshold, np.inf)) if self.negated else threshold

    def source_threshold(self, threshold: float) -> float:
        """The inverse of `own_threshold`."""
        return -float(np.nextafter(threshold, -np.inf)) + 0.0 if self.negated else threshold


def _extremes(rows: pl.DataFrame) -> pl.DataFrame:
    bona_fide, scores = (rows["species"] == BONA_FIDE).to_numpy(), rows["score"].to_numpy()
    kept = []
    for members, sign in ((bona_fide, -1), (~bona_fide, 1)):
        candidates = np.flatnonzero(members & ~np.isnan(scores))
        badness = sign * scores[candidates]
        if len(candidates) > WORST_KEPT:
            near = badness <= np.partition(badness, WORST_KEPT)[WORST_KEPT]
            candidates, badness = candidates[near], badness[near]
        kept += candidates[np.argsort(badness, kind="stable")[:WORST_KEPT]].tolist()
    # Rebuilt from Python values, since a slice would keep every name of the file alive.
    schema = {"name": pl.String, "species": pl.String, "score": pl.Float64}
    chosen = rows.select(*schema)[kept].cast(pl.Schema(schema))
    return pl.DataFrame(chosen.to_dict(as_series=False), schema=schema)


def resampling_groups(rows: pl.DataFrame) -> Array:
    """For each row, a number shared by the rows that are not independent of it.

    An attack belongs to its instrument, unless the instruments are themselves made from many subjects.
    Other rows belong to their subject, or stand alone.
    """
    known = [name for name in ("subject", "instrument") if name in rows.columns]
    attacks = pl.col("species") != BONA_FIDE
    if len(known) == 2:
        pairs = rows.lazy().filter(attacks).select(known).drop_nulls().unique().collect()
        many = pairs["subject"].n_unique() >= _FEWEST_SUBJECTS_OVER_INSTRUMENTS
        if not (many and pairs["instrument"].is_unique().all()):
            known.reverse()
    choices, taken = [], 0
    for name in known:
        # Numbered by name, so that a seed gives the same intervals in every run.
        names = rows[name].unique().drop_nulls().cast(pl.String).sort()
        number = pl.col(name).cast(pl.Enum(names)).to_physical().cast(pl.Int64) + taken
        choices.append(pl.when(attacks).then(number) if name == "instrument" else number)
        taken += len(names)
    return rows.select(pl.coalesce(*choices, pl.int_range(pl.len()) + taken)).to_series().to_numpy()
