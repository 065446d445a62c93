"""Scoring a labelled dataset with a fitted model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from irispad.api.check import check
from irispad.api.sampling import UNNAMED_SPECIES
from irispad.core.batch import run_batch
from irispad.core.errors import InputError
from irispad.core.files import file_digest
from irispad.core.progress import Progress
from irispad.core.values import Entry, Result
from irispad.core.words import known_split, plain_word
from irispad.datasets.dataset import Dataset
from irispad.detectors.method import Samples
from irispad.detectors.model import Model
from irispad.evaluation.independence import seen_by, vetted
from irispad.evaluation.scores import BONA_FIDE, SIMULATED, Scores


def class_name(entry: Entry) -> str:
    if entry.label == "bona_fide":
        return BONA_FIDE
    return (entry.species or UNNAMED_SPECIES) + SIMULATED * entry.simulated


def class_names(samples: Samples) -> list[str]:
    made = samples.simulated & samples.is_attack
    return [
        name + SIMULATED * flag for name, flag in zip(samples.species.tolist(), made.tolist(), strict=True)
    ]


def column_values(dataset: Dataset, entries: Sequence[Entry], column: str) -> list[str]:
    """Each entry's cell in a column, whatever the case of its name."""
    names = {plain_word(name): name for entry in dataset.entries for name in entry.columns}
    if plain_word(column) not in names:
        raise InputError(dataset.source, f"has no column {column!r}, only {', '.join(names.values())}")
    return [entry.columns.get(names[plain_word(column)], "") for entry in entries]


def entry_scores(
    name: str,
    dataset: Dataset,
    entries: Sequence[Entry],
    scores: ArrayLike,
    by: str | None = None,
    species: Sequence[str] | None = None,
    elapsed_ms: Sequence[float] | None = None,
) -> Scores:
    """Scores of a dataset's entries, or with `species` of what was simulated from them."""
    folder = dataset.source if dataset.source.is_dir() else dataset.source.parent
    species = species or [class_name(entry) for entry in entries]

    def shown(entry: Entry, its_species: str) -> str:
        path = entry.path.relative_to(folder) if entry.path.is_relative_to(folder) else entry.path
        text = str(path).encode(errors="backslashreplace").decode()
        return text if its_species == class_name(entry) else f"made from {text}"

    words = {
        "name": list(map(shown, entries, species)),
        "species": species,
        "subject": [entry.subject for entry in entries],
        "instrument": [entry.instrument for entry in entries],
        **({"by": [value or None for value in column_values(dataset, entries, by)]} if by else {}),
    }
    rows = pl.DataFrame(words, schema=dict.fromkeys(words, pl.String)).with_columns(
        pl.Series("score", np.asarray(scores, dtype=float)),
        *([pl.Series("elapsed_ms", elapsed_ms, pl.Float64)] if elapsed_ms else []),
    )
    return replace(Scores.of(name, rows), folder=folder, notes=dataset.notes)


def tested_parts(dataset: Dataset, split: str | None) -> dict[str, list[Entry]]:
    """The entries to test, by title: those of `split`, or of each test split, or else all."""
    present = list(dict.fromkeys(entry.split for entry in dataset.entries if entry.split))
    wanted = (
        [known_split(split) or plain_word(split)] if split else [name for name in present if "test" in name]
    )
    if split == "all" or not wanted:
        return {str(dataset.source): list(dataset.entries)}
    if wanted[0] not in present:
        raise InputError(dataset.source, f"has no split {split!r}; it has: {', '.join(present) or 'none'}")
    return {
        f"{dataset.source}, split {name}": [entry for entry in dataset.entries if entry.split == name]
        for name in wanted
    }


def score_entries(
    name: str,
    dataset: Dataset,
    entries: Sequence[Entry],
    model: Model,
    by: str | None,
    jobs: int | None,
    progress: Progress,
) -> Scores:
    """Judge each entry as `check` does. An unreadable file stops the work: it is no caught attack."""
    if by:
        column_values(dataset, [], by)
    judged = run_batch(partial(_judged, model), entries, len(entries), jobs)
    results, digests = zip(*progress(judged, len(entries), "Checking"), strict=True)
    values, times = [result.score for result in results], [result.elapsed_ms for result in results]
    scores = entry_scores(name, dataset, entries, values, by, elapsed_ms=times)
    if len({result.threshold for result in results}) > 1:
        raise InputError(name, "mixes images and clips, whose scores are on different scales")
    return vetted(replace(scores, threshold=results[0].threshold, digests=frozenset(digests)), seen_by(model))


def _judged(model: Model, entry: Entry) -> tuple[Result, str]:
    return check(entry, model), file_digest(entry.path)
