"""Measuring a dataset once, together with the samples that a method simulates from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from irispad.api.inputs import kind_of, load
from irispad.api.models import Models
from irispad.api.watch import Watch
from irispad.core.arrays import Array, Flags, Floats
from irispad.core.batch import run_batch
from irispad.core.errors import FitError, InputError, NoResponseError
from irispad.core.files import file_digest
from irispad.core.progress import Progress, no_progress
from irispad.core.values import Entry
from irispad.detectors.method import BONA_FIDE, Method, Samples, Weights
from irispad.video.clip import Clip

UNNAMED_SPECIES = "attack"
_EXAMPLES = 25
_FILES_IN_A_STAND_IN_SUBJECT = 10


@dataclass(frozen=True)
class Measured:
    """A dataset under one method."""

    method: Method[Any]
    weights: Weights
    entries: Sequence[Entry]
    digests: Sequence[str]
    """Of each entry's file."""
    samples: Samples
    sources: Array
    """For each sample, the index of the entry that it is, or was simulated from."""
    captured: Flags
    """For each sample, whether it is the entry itself."""
    refusals: Counter[str]
    """Why bona fide entries got no response."""


def measure_dataset(
    method: Method[Any],
    entries: Sequence[Entry],
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
    weights: Weights | None = None,
) -> Measured:
    """Measure labelled entries and their variants. An unreadable file stops the work.

    `weights` replace those that the method would start from.
    """
    bona_fide = [entry for entry in entries if entry.label == "bona_fide"]
    if not bona_fide:
        raise FitError("the dataset has no bona fide presentation")
    if method.kind == "gaze" and kind_of(entries[0].path) == "video":
        method = method.with_params({**asdict(method), "from_video": True})
    examples = [_load_for(method, entry) for entry in bona_fide[:: max(1, len(bona_fide) // _EXAMPLES)]]
    if all(isinstance(example, str) for example in examples):
        raise FitError(f"no bona fide presentation could be measured: {examples[0]}")
    method, starting_weights = method.prepared([it for it in examples if not isinstance(it, str)])
    weights = weights or starting_weights
    real_species = frozenset(_species(entry) for entry in entries) - {BONA_FIDE}
    work = partial(_measure_entry, method, weights, real_species, seed)
    outcomes = list(progress(run_batch(work, entries, len(entries), jobs), len(entries), "Measuring"))

    digests = [digest for digest, _ in outcomes]
    sources = np.array([index for index, (_, rows) in enumerate(outcomes) for _ in rows])
    species, results = zip(*(row for _, rows in outcomes for row in rows), strict=True)
    captured = np.diff(sources, prepend=-1) > 0
    own = [rows[0] for _, rows in outcomes]
    refusals = Counter(result for name, result in own if name == BONA_FIDE and isinstance(result, str))
    if refusals.total() == len(bona_fide):
        raise FitError(f"no bona fide presentation could be measured: {refusals.most_common(1)[0][0]}")
    unjudged = np.full_like(next(result for result in results if not isinstance(result, str)), np.nan)
    samples = Samples(
        np.array([unjudged if isinstance(result, str) else result for result in results]),
        np.array(species),
        subject_groups(entries, digests)[sources],
        ~captured | np.array([entry.simulated for entry in entries])[sources],
    )
    return Measured(method, weights, entries, digests, samples, sources, captured, refusals)


def subject_groups(entries: Sequence[Entry], digests: Sequence[str]) -> Array:
    """For each entry, a number shared by all that must stay on one side of a split.

    Entries are tied by subject, by instrument and by being copies of one file. Where no subject is
    named, neighbours by file name stand in for one, since captures are usually named by person or time.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ties: list[tuple[int, object]] = []
    unnamed: dict[str, list[int]] = {}
    for index, (entry, digest) in enumerate(zip(entries, digests, strict=True)):
        # One file can hold several presentations (eyes, blocks), but then of one person.
        ties.append((index, ("file", digest)))
        if entry.subject:
            ties.append((index, ("subject", entry.subject)))
        elif entry.instrument:
            ties.append((index, ("instrument", entry.instrument)))
        else:
            unnamed.setdefault(_species(entry), []).append(index)
    for indices in unnamed.values():
        runs = max(10, len(indices) // _FILES_IN_A_STAND_IN_SUBJECT)
        by_name = sorted(indices, key=lambda index: entries[index].path)
        ties += [(index, ("run", rank * runs // len(indices))) for rank, index in enumerate(by_name)]
    nodes: dict[object, int] = {}
    links = np.array([(index, nodes.setdefault(key, len(entries) + len(nodes))) for index, key in ties])
    size = len(entries) + len(nodes)
    graph = coo_array((np.ones(len(links)), (links[:, 0], links[:, 1])), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1][: len(entries)])


def _species(entry: Entry) -> str:
    return BONA_FIDE if entry.label == "bona_fide" else entry.species or UNNAMED_SPECIES


def _load_for(method: Method[Any], entry: Entry) -> Any:
    """What `method` measures of an entry, or why it never gets to."""
    presentation = load(entry)
    if presentation.kind != method.source:
        raise InputError(
            entry.path, f"its kind is {presentation.kind}, but {method.name} takes {method.source}"
        )
    if not isinstance(presentation, Clip):
        return presentation
    # A clip that another channel stops counts against the false-reject rate, which so holds for them all.
    watch = Watch.over(presentation, Models())
    if not (result := watch.result()):
        return result.reason
    return watch.trace.recording() or "the clip shows no glint"


def _measure_entry(
    method: Method[Any], weights: Weights, real_species: frozenset[str], seed: int, entry: Entry
) -> tuple[str, list[tuple[str, Floats | str]]]:
    def measured(presentation: Any) -> Floats | str:
        try:
            return presentation if isinstance(presentation, str) else method.measure(presentation, weights)
        except NoResponseError as refusal:
            return str(refusal)

    presentation, digest = _load_for(method, entry), file_digest(entry.path)
    rows = [(_species(entry), measured(presentation))]
    if not isinstance(rows[0][1], str):
        # Seeded by content, so that neither order nor the number of workers changes a sample.
        rng = np.random.default_rng([seed, int(digest[:16], 16)])
        variants = (
            method.variants(presentation, weights, real_species, rng)
            if entry.label == "bona_fide"
            else ((_species(entry), variant) for variant in method.attack_variants(presentation, rng))
        )
        rows += [(species, measured(variant)) for species, variant in variants]
    return digest, rows
