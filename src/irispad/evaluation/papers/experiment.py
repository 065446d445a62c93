"""What both papers' experiments share: measuring once, testing on a split, and our default method."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np

from irispad.api.fit import score_samples
from irispad.api.inputs import kind_of, load
from irispad.api.sampling import UNNAMED_SPECIES, Measured, measure_dataset, subject_groups
from irispad.core.arrays import Array, Flags, Floats
from irispad.core.batch import run_batch
from irispad.core.errors import FitError, InputError, NoResponseError
from irispad.core.files import file_digest
from irispad.core.progress import Progress, no_progress
from irispad.core.values import Entry
from irispad.datasets.dataset import Dataset
from irispad.detectors.method import BONA_FIDE, Method, Samples, Weights
from irispad.detectors.registry import DEFAULT_METHODS, method_class
from irispad.evaluation.datasets import class_names, entry_scores
from irispad.evaluation.independence import overlaps, seen_by_networks
from irispad.evaluation.metrics import measure_rates
from irispad.evaluation.result import Evaluation
from irispad.evaluation.score_formats import NonResponse, require_known_rule
from irispad.learning import curves

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Measure: TypeAlias = Callable[[Any, np.random.Generator], Floats]
Attacks: TypeAlias = Callable[[Any, np.random.Generator], Iterator[tuple[str, Any]]]

_EXAMPLES = 25
# Keeps the attacks that are tested apart from those that a method simulates to train on.
_TEST_STREAM = 1


@dataclass(frozen=True)
class Settings:
    """The options of `irispad reproduce`."""

    params: Mapping[str, object] = field(default_factory=dict)
    """Of the paper's method."""
    repeats: int | None = None
    default_method: bool = True
    non_response: NonResponse = "attack"
    seed: int = 0
    jobs: int | None = None
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        require_known_rule(self.non_response)

    def each(self, work: Callable[[Item], Outcome], items: Sequence[Item], title: str) -> list[Outcome]:
        return list(self.progress(run_batch(work, items, len(items), self.jobs), len(items), title))


@dataclass(frozen=True)
class Split:
    """Masks of an experiment's presentations."""

    training: Flags
    test: Flags


@dataclass(frozen=True)
class Scored:
    """A classifier's score of every presentation, NaN for no response, and its threshold."""

    scores: Floats
    threshold: float


@dataclass(frozen=True)
class Experiment:
    """A dataset's presentations, with simulated attacks if it has none, under the paper's features."""

    dataset: Dataset
    settings: Settings
    samples: Samples
    sources: Array
    """For each presentation, the entry that it is or was simulated from."""
    refusals: Counter[str]
    default: Measured | None
    """What our default method is fitted on, its own simulated samples included."""
    default_vectors: Floats

    @property
    def simulated(self) -> bool:
        return bool(np.any(self.samples.simulated & self.samples.is_attack))

    def classes(self, scores: Floats, rows: Flags) -> tuple[Floats, Floats]:
        """The sorted bona fide and attack scores of `rows`, under the rule for non-responses."""
        if self.settings.non_response == "exclude":
            rows = rows & ~np.isnan(scores)
        is_attack = self.samples.is_attack
        bona_fide, attacks = np.sort(scores[rows & ~is_attack]), np.sort(scores[rows & is_attack])
        self.require_classes(len(bona_fide), len(attacks), fewest=1)
        return bona_fide, attacks

    def fitting_rows(self, split: Split, judged: Flags) -> Flags:
        rows, is_attack = split.training & judged, self.samples.is_attack
        self.require_classes(int(np.sum(rows & ~is_attack)), int(np.sum(rows & is_attack)), fewest=2)
        return np.asarray(rows)

    def require_classes(self, bona_fide: int, attacks: int, fewest: int) -> None:
        if min(bona_fide, attacks) < fewest:
            cause = (
                f" The commonest non-response: {self.refusals.most_common(1)[0][0]}." if self.refusals else ""
            )
            raise FitError(
                f"{self.dataset.source}: one side of a split has {bona_fide} usable bona fide presentations "
                f"and {attacks} attacks; the protocol needs more subjects of each class.{cause}"
            )

    def at_training_equal_error(self, scores: Floats, split: Split) -> Scored:
        """`scores` with the threshold at which the training presentations' two error rates are equal."""
        classes = self.classes(scores, split.training & ~np.isnan(scores))
        return Scored(scores, curves.midway_below(curves.equal_error_threshold(*classes), classes))

    def rates(self, scored: Scored, rows: Flags) -> dict[str, float]:
        bona_fide, attacks = self.classes(scored.scores, rows)
        apcer, bpcer = map(float, curves.error_rates(bona_fide, attacks, scored.threshold))
        ace, eer = (apcer + bpcer) / 2, curves.equal_error_rate(bona_fide, attacks)
        return {"ace": ace, "acr": 1 - ace, "apcer": apcer, "bpcer": bpcer, "eer": eer}

    def default_scores(self, split: Split) -> Floats:
        """Scores of our default method, fitted on the training files and on what it simulates from them."""
        assert self.default
        method, samples = self.default.method, self.default.samples
        training = samples[np.isin(self.default.sources, self.sources[split.training]) & samples.judged]
        self.require_classes(int(np.sum(~training.is_attack)), int(np.sum(training.is_attack)), fewest=2)
        weights = method.fit(training, self.default.weights, self.settings.seed)
        return score_samples(method, replace(self.samples, vectors=self.default_vectors), weights)

    def default_overlaps(self) -> list[str]:
        """Why the default method's figures are no test result, if its networks have seen this data."""
        if not self.default:
            return []
        subjects = {entry.subject for entry in self.dataset.entries if entry.subject}
        return overlaps(seen_by_networks(self.default.weights), subjects, set(self.default.digests))

    def evaluated(
        self, name: str, scored: Scored, split: Split, source: str, seen: Iterable[str] = ()
    ) -> Evaluation:
        """One subject-disjoint split in full, with intervals."""
        entries = [self.dataset.entries[index] for index in self.sources[split.test]]
        species = class_names(self.samples[split.test])
        scores = entry_scores(name, self.dataset, entries, scored.scores[split.test], species=species)
        scores = replace(scores, unseen=self.subjects_named, notes=()).overlapping(seen)
        found = measure_rates(scores, scored.threshold, self.settings.non_response, seed=self.settings.seed)
        return replace(found, threshold_source=source)

    @property
    def subjects_named(self) -> bool:
        return all(entry.subject for entry in self.dataset.entries)

    def to_dict(self) -> dict[str, Any]:
        """The keys that both papers' JSON has."""
        attacks = self.samples.is_attack
        return {
            "dataset": str(self.dataset.source),
            "layout": self.dataset.layout,
            "bona_fide": int(np.sum(~attacks)),
            "attacks": int(np.sum(attacks)),
            "simulated": self.simulated,
            "non_response": self.settings.non_response,
            "default_method": self.default and self.default.method.name,
            "default_overlaps": self.default_overlaps(),
            "seed": self.settings.seed,
            "notes": self.notes(),
        }

    def notes(self) -> list[str]:
        notes = list(self.dataset.notes)
        if not self.subjects_named:
            notes.append(
                "Not every file names its subject, so neighbouring files were kept together instead. "
                "If a person's files are scattered, the rates are too good."
            )
        rule = 'counted as "attack"' if self.settings.non_response == "attack" else "excluded"
        methods = {"The paper's method": self.samples.judged}
        if self.default:
            methods[f"The {self.default.method.name} method"] = replace(
                self.samples, vectors=self.default_vectors
            ).judged
        for name, judged in methods.items():
            attacks = self.samples.is_attack
            notes.append(
                f"{name} gave no response to {np.sum(~judged & ~attacks):,} of {np.sum(~attacks):,} bona "
                f"fide presentations and {np.sum(~judged & attacks):,} of {np.sum(attacks):,} attacks; "
                f"non-responses are {rule}."
            )
        if self.refusals:
            reasons = "; ".join(f"{reason} ({count})" for reason, count in self.refusals.most_common(3))
            notes.append(f"The paper's method's commonest reasons: {reasons}.")
        return notes


def fitted_to_sensor(method: Method[Any], dataset: Dataset) -> Any:
    """`method.prepared` on the dataset's bona fide presentations."""
    for entry in dataset.entries:
        if kind_of(entry.path) != method.kind and "columns" not in entry.gaze:
            raise InputError(
                entry.path, f"its kind is {kind_of(entry.path)}, but {method.name} takes {method.kind}"
            )
    bona_fide = [entry for entry in dataset.entries if entry.label == "bona_fide"]
    if not bona_fide:
        raise InputError(dataset.source, "has one class only: no row is bona fide")
    return method.prepared([load(entry) for entry in bona_fide[:: max(1, len(bona_fide) // _EXAMPLES)]])[0]


def measure_experiment(
    dataset: Dataset, measure: Measure, attacks: Attacks, settings: Settings
) -> Experiment:
    """`measure` each presentation once. `attacks` simulates from each, if all are bona fide."""
    entries, default = dataset.entries, None
    if settings.default_method:
        method = method_class(DEFAULT_METHODS[load(entries[0]).kind])()
        default = measure_dataset(method, entries, settings.seed, settings.jobs, settings.progress)
    measures: list[Measure] = [measure]
    if default:
        measures.append(partial(_under, default.method, default.weights))
    simulate = all(entry.label == "bona_fide" for entry in entries)
    work = partial(_measure_entry, measures, attacks if simulate else None, settings.seed)
    digests, shown = zip(*settings.each(work, entries, "Measuring as the paper does"), strict=True)

    sources = np.repeat(np.arange(len(entries)), [len(rows) for rows in shown])
    species, *results = zip(*(row for rows in shown for row in rows), strict=True)
    refusals = Counter(result for result in results[0] if isinstance(result, str))
    if refusals.total() == len(sources):
        raise FitError(f"{dataset.source}: nothing could be measured: {refusals.most_common(1)[0][0]}")
    made = (np.diff(sources, prepend=-1) == 0) | np.array([entry.simulated for entry in entries])[sources]
    samples = Samples(
        _stacked(results[0]), np.array(species), subject_groups(entries, digests)[sources], made
    )
    return Experiment(dataset, settings, samples, sources, refusals, default, _stacked(results[-1]))


def _under(method: Method[Any], weights: Weights, presentation: Any, rng: np.random.Generator) -> Floats:
    return method.measure(presentation, weights)


def _stacked(results: Sequence[Floats | str]) -> Floats:
    unjudged = np.full_like(next(result for result in results if not isinstance(result, str)), np.nan)
    return np.array([unjudged if isinstance(result, str) else result for result in results])


def _measure_entry(
    measures: Sequence[Measure], attacks: Attacks | None, seed: int, entry: Entry
) -> tuple[str, list[tuple[Any, ...]]]:
    presentation, digest = load(entry), file_digest(entry.path)
    rng = np.random.default_rng([seed, int(digest[:16], 16), _TEST_STREAM])

    def attempt(measure: Measure, shown: Any) -> Floats | str:
        try:
            return measure(shown, rng)
        except NoResponseError as refusal:
            return str(refusal)

    own = BONA_FIDE if entry.label == "bona_fide" else entry.species or UNNAMED_SPECIES
    shown = [(own, presentation)]
    # Where no eye is found, there is nothing to make an attack from.
    with suppress(NoResponseError):
        shown += attacks(presentation, rng) if attacks else []
    return digest, [(species, *(attempt(measure, it) for measure in measures)) for species, it in shown]


def spread(trials: Sequence[Mapping[str, float]]) -> dict[str, dict[str, float | None]]:
    """Each rate's mean and standard deviation over repeated splits."""
    columns = {name: [trial[name] for trial in trials] for name in trials[0]}
    return {
        name: {"mean": float(np.mean(rates)), "std": float(np.std(rates, ddof=1)) if len(rates) > 1 else None}
        for name, rates in columns.items()
    }
