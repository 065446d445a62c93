"""Protocols: ways to fit a method on one part of a dataset and test it on another."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from irispad.api.fit import Goal, fit_measured, score_samples
from irispad.api.inputs import kind_of
from irispad.api.sampling import Measured, measure_dataset
from irispad.core.arrays import Array, Flags
from irispad.core.batch import run_batch
from irispad.core.errors import FitError, InputError, UsageError
from irispad.core.progress import Progress
from irispad.datasets.dataset import Dataset
from irispad.detectors.registry import DEFAULT_METHODS, method_class
from irispad.evaluation.datasets import class_names, column_values, entry_scores, tested_parts
from irispad.evaluation.independence import seen_by, vetted
from irispad.evaluation.scores import BONA_FIDE, Scores
from irispad.learning.shares import kept_apart


@dataclass(frozen=True)
class Trial:
    """Rows of the measured samples to fit on and to test."""

    title: str
    training: Flags
    test: Flags
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Plan:
    dataset: Dataset
    measured: Measured
    repeats: int
    seed: int

    @cached_property
    def testable(self) -> Flags:
        """The dataset's own presentations, and simulated attacks only if it has no attack at all."""
        captured, attacks = self.measured.captured, self.measured.samples.is_attack
        return captured if (captured & attacks).any() else captured | attacks

    def per_sample(self, values: list[str]) -> Array:
        return np.asarray(np.array(values)[self.measured.sources])

    def apart(self, title: str, training: Flags, test: Flags, repeat: int = 0) -> Trial:
        samples = self.measured.samples
        strata = np.where(self.testable, samples.species, BONA_FIDE)
        sides = kept_apart(training, test & self.testable, samples.subjects, strata, self.seed + repeat)
        return Trial(f"{self.dataset.source}, {title}", *sides)

    def own_split(self) -> Iterator[Trial]:
        splits = self.per_sample([entry.split or "" for entry in self.dataset.entries])
        for title, entries in tested_parts(self.dataset, None).items():
            yield Trial(title, np.char.find(splits, "test") < 0, (splits == entries[0].split) & self.testable)

    def subjects(self) -> Iterator[Trial]:
        everything = np.ones(len(self.testable), dtype=bool)
        for repeat in range(self.repeats):
            yield self.apart(f"split {repeat + 1} of {self.repeats}", everything, everything, repeat)

    def species(self) -> Iterator[Trial]:
        species = self.measured.samples.species
        names = np.unique(species[self.testable & (species != BONA_FIDE)]).tolist()
        if len(np.unique(species[species != BONA_FIDE])) < 2:
            raise InputError(self.dataset.source, "has fewer than two species, so none can be left out")
        weights = self.measured.weights
        pretrained = weights["species"].tolist() if "species" in weights else []
        for name in names:
            trial = self.apart(f"{name} left out", species != name, np.isin(species, [name, BONA_FIDE]))
            note = f"No {name} was used in fitting, but the built-in networks were trained on simulated ones."
            yield replace(trial, notes=(note,) if name in pretrained else ())

    def sensor(self) -> Iterator[Trial]:
        sensors = self.per_sample(column_values(self.dataset, self.dataset.entries, "sensor"))
        for name in np.unique(sensors).tolist():
            yield self.apart(f"sensor {name} left out", sensors != name, sensors == name)


PROTOCOLS: dict[str, Callable[[_Plan], Iterator[Trial]]] = {
    "split": _Plan.own_split,
    "subjects": _Plan.subjects,
    "species": _Plan.species,
    "sensor": _Plan.sensor,
}


def run_protocol(
    dataset: Dataset,
    protocol: str,
    method: str | None,
    params: Mapping[str, object],
    goal: Goal,
    repeats: int,
    by: str | None,
    seed: int,
    jobs: int | None,
    progress: Progress,
) -> list[Scores]:
    """Each trial's test scores, from a model made as `fit` makes it. Every file is measured once."""
    _refuse_unsuited(dataset, protocol, by)
    name = method or DEFAULT_METHODS[kind_of(dataset.entries[0].path)]
    measured = measure_dataset(method_class(name).with_params(params), dataset.entries, seed, jobs, progress)
    plan = _Plan(dataset, measured, repeats, seed)
    trials = list(PROTOCOLS[protocol](plan))
    outcomes = run_batch(partial(_run_trial, plan, goal, by), trials, len(trials), jobs)
    return list(progress(outcomes, len(trials), "Fitting"))


def _refuse_unsuited(dataset: Dataset, protocol: str, by: str | None) -> None:
    """What can be known before the long work of measuring."""
    if protocol not in PROTOCOLS:
        raise UsageError(f"there is no protocol {protocol!r}; choose from: {', '.join(PROTOCOLS)}")
    if by:
        column_values(dataset, [], by)
    if protocol == "split" and len({"test" in (entry.split or "") for entry in dataset.entries}) < 2:
        raise InputError(
            dataset.source, "has no training and test splits of its own; try --protocol subjects"
        )
    if protocol == "sensor":
        sensors = column_values(dataset, dataset.entries, "sensor")
        if "" in sensors:
            raise InputError(dataset.entries[sensors.index("")].path, "has no sensor in the dataset")
        if len(set(sensors)) < 2:
            raise InputError(dataset.source, "has one sensor only, so none can be left out")


def _run_trial(plan: _Plan, goal: Goal, by: str | None, trial: Trial) -> Scores:
    measured = plan.measured
    if not trial.test.any():
        raise FitError(f"{trial.title}: nothing is left to test once subjects are kept apart")
    try:
        model = fit_measured(measured, goal, plan.seed, trial.training)
    except FitError as error:
        raise FitError(f"{trial.title}: {error}") from error
    tested, sources = measured.samples[trial.test], measured.sources[trial.test]
    scores = entry_scores(
        trial.title,
        plan.dataset,
        [measured.entries[index] for index in sources],
        score_samples(model.method, tested, model.weights),
        by,
        class_names(tested),
    )
    digests = frozenset(measured.digests[index] for index in sources)
    scores = replace(scores, threshold=model.threshold, digests=digests)
    return vetted(scores.noting(trial.notes), seen_by(model))
