"""The experiments of Rigas and Komogortsev 2015 (section 5: Tables 1 and 2, Figs. 7 to 10)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np

from irispad.api.fit import score_samples
from irispad.core.arrays import Array, Flags, Floats
from irispad.core.errors import NoResponseError, UsageError
from irispad.datasets.dataset import Dataset
from irispad.detectors.method import Samples, Weights
from irispad.detectors.rigas2015 import Rigas2015
from irispad.evaluation.datasets import class_names
from irispad.evaluation.papers import published
from irispad.evaluation.papers.experiment import (
    Experiment,
    Scored,
    Settings,
    Split,
    fitted_to_sensor,
    measure_experiment,
    spread,
)
from irispad.evaluation.result import Evaluation
from irispad.evaluation.scores import SIMULATED
from irispad.gaze.features import FEATURE_NAMES, unit_features
from irispad.gaze.recording import Recording
from irispad.gaze.units import whole_blocks
from irispad.learning import curves
from irispad.learning.shares import random_share
from irispad.simulate.gaze_attacks import GAZE_ATTACKS

Spread: TypeAlias = dict[str, dict[str, float | None]]
Sweep: TypeAlias = Literal["duration", "rate", "noise"]

REPEATS = 100
DURATIONS_S = tuple(range(1, 16))
RATES_HZ = (500, 250, 120, 75, 30, 15)
NOISES_DEG = (0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0)
ROC_APCER = np.concatenate([np.linspace(0, 0.2, 81), np.linspace(0.22, 1, 40)])
# The paper decides by the sign of the classifier's output, and sets no threshold from data.
_BOUNDARY = 0.5
# A condition's vector: the features, then whether the whole recording stood in for its units.
_WIDTH = len(FEATURE_NAMES) + 1


@dataclass(frozen=True)
class Condition:
    """One point of a sweep."""

    sweep: Sweep
    value: float

    def applied(self, recording: Recording, rng: np.random.Generator) -> Recording:
        """The paper says none of this: we keep the start, take the nearest sample, and add Gaussian noise."""
        if self.sweep == "duration":
            return recording.part(0, recording.samples_in(1000 * self.value))
        if self.sweep == "rate":
            return recording.resampled(self.value)
        return recording.with_position(
            recording.position + rng.normal(0, self.value, recording.position.shape)
        )


@dataclass(frozen=True)
class Outcome:
    """One classifier over all the random halves."""

    rates: Spread
    roc: Floats
    """The mean share of bona fide recordings passed, at each of `ROC_APCER`."""
    first: Scored


@dataclass(frozen=True)
class SweepPoint:
    value: float
    rates: Spread
    without_units: float
    """The share of recordings that counted as one whole unit."""


@dataclass(frozen=True)
class Scenario:
    """Bona fide recordings against one species."""

    species: str
    simulated: bool
    attacks: int
    d_prime: dict[str, float | None]
    outcomes: dict[str, Outcome]
    """`subject_disjoint`, `any_half` (a subject may be on both sides) and `default`."""
    sweeps: dict[Sweep, list[SweepPoint]]

    @property
    def name(self) -> str:
        return published.RIGAS_SCENARIOS.get(self.species, self.species) + SIMULATED * self.simulated


@dataclass(frozen=True)
class Findings:
    experiment: Experiment
    method: Rigas2015
    repeats: int
    live_position_deg: tuple[float, float]
    scenarios: Sequence[Scenario]
    first_split: Sequence[Evaluation]

    def to_dict(self) -> dict[str, Any]:
        """The keys of `irispad reproduce rigas2015 --json`."""
        return {
            "paper": "rigas2015",
            **self.experiment.to_dict(),
            "repeats": self.repeats,
            "median_live_position_deg": self.live_position_deg,
            "scenarios": [
                {
                    "name": it.name,
                    "species": it.species,
                    "simulated": it.simulated,
                    "attacks": it.attacks,
                    "table_1": it.d_prime,
                    "table_2": {name: outcome.rates for name, outcome in it.outcomes.items()},
                    "roc": {
                        "apcer": ROC_APCER.round(4).tolist(),
                        **{name: outcome.roc.round(6).tolist() for name, outcome in it.outcomes.items()},
                    },
                    "sweeps": {sweep: list(map(asdict, points)) for sweep, points in it.sweeps.items()},
                    "published": _published(it.species),
                }
                for it in self.scenarios
            ],
        }


def _published(species: str) -> dict[str, Any] | None:
    if species not in published.RIGAS_SCENARIOS:
        return None
    column = list(published.RIGAS_SCENARIOS).index(species)

    def fractions(percentages: Sequence[float]) -> list[float]:
        return [round(value / 100, 4) for value in percentages]

    return {
        "table_1": {name: pair[column] for name, pair in published.RIGAS_TABLE_1.items()},
        "table_2": {
            year: {
                rate: dict(zip(("mean", "std"), fractions(pair), strict=True))
                for rate, pair in zip(published.RIGAS_RATES, rows[species], strict=True)
            }
            for year, rows in published.RIGAS_TABLE_2.items()
        },
        "sweeps": {
            sweep: {"value": value, **dict(zip(published.RIGAS_RATES, fractions(rows[species]), strict=True))}
            for (sweep, value), rows in published.RIGAS_SWEEPS.items()
        },
    }


def reproduce(dataset: Dataset, settings: Settings) -> Findings:
    """One model a species. Features are computed once for each condition, and reused over all halves."""
    if "scenario" in settings.params:
        raise UsageError("reproduce runs every scenario; use --param sigma to change the kernel")
    method = fitted_to_sensor(Rigas2015.with_params(settings.params), dataset)
    conditions = [
        *(Condition("duration", float(seconds)) for seconds in DURATIONS_S if seconds < method.seconds),
        *(Condition("rate", float(rate)) for rate in RATES_HZ if rate < method.rate_hz),
        *(Condition("noise", noise) for noise in NOISES_DEG),
    ]
    experiment = measure_experiment(dataset, partial(_features, method, conditions), _prints, settings)
    samples, repeats = experiment.samples, settings.repeats or REPEATS
    names = np.array(class_names(samples))
    scenarios, evaluations = [], []
    for name in np.unique(names[samples.is_attack]).tolist():
        scenario, first = _scenario(
            experiment, method, conditions, (names == name) | ~samples.is_attack, repeats
        )
        scenarios.append(scenario)
        evaluations += first
    x, y = np.nanmedian(samples.vectors[~samples.is_attack, :2], axis=0).tolist()
    return Findings(experiment, method, repeats, (x, y), scenarios, evaluations)


def _prints(live: Recording, rng: np.random.Generator) -> Iterator[tuple[str, Recording]]:
    return ((species, GAZE_ATTACKS[species](live.resampled(), rng)) for species in published.RIGAS_SCENARIOS)


def _features(
    method: Rigas2015, conditions: Sequence[Condition], recording: Recording, rng: np.random.Generator
) -> Floats:
    """The intact recording's vector, then each condition's. Like the paper, it screens no recording out."""

    def vector(shown: Recording) -> Floats:
        units = method.units(shown)
        return np.append(unit_features(shown, units or whole_blocks(shown), method.floor_deg), not units)

    intact = recording.resampled(min(method.rate_hz, recording.rate_hz))
    vectors = np.full((1 + len(conditions), _WIDTH), np.nan)
    vectors[0] = vector(intact)
    for row, condition in zip(vectors[1:], conditions, strict=True):
        with suppress(NoResponseError):
            row[:] = vector(condition.applied(intact, rng))
    return vectors.ravel()


def _under(experiment: Experiment, condition: int) -> tuple[Samples, Floats]:
    """The samples under a condition (0 for none), and which had no unit."""
    vectors = experiment.samples.vectors[:, condition * _WIDTH : (condition + 1) * _WIDTH]
    return replace(experiment.samples, vectors=vectors[:, :-1]), vectors[:, -1]


def _scenario(
    experiment: Experiment, method: Rigas2015, conditions: Sequence[Condition], rows: Flags, repeats: int
) -> tuple[Scenario, list[Evaluation]]:
    samples, settings = _under(experiment, 0)[0], experiment.settings
    attacks = samples[rows & samples.is_attack]
    species = str(attacks.species[0])
    method = replace(method, scenario="sas2" if species == "print_sas2" else "sas1")

    def halves(groups: Array) -> list[Split]:
        splits = []
        for repeat in range(repeats):
            training = np.zeros(len(rows), dtype=bool)
            training[rows] = random_share(groups[rows], samples.is_attack[rows], 0.5, settings.seed + repeat)
            splits.append(Split(training, rows & ~training))
        return splits

    disjoint = halves(samples.subjects)
    tasks: list[tuple[int | None, list[Split]]] = [(index, disjoint) for index in range(1 + len(conditions))]
    tasks += [(0, halves(np.arange(len(rows)))), *([(None, disjoint)] if experiment.default else [])]
    intact, *others = settings.each(partial(_outcome, experiment, method), tasks, f"Fitting for {species}")
    named = dict(zip(("any_half", "default"), others[len(conditions) :], strict=False))

    undegraded: dict[Sweep, float] = {"duration": method.seconds, "rate": method.rate_hz, "noise": 0.0}
    points = [(Condition(sweep, value), 0, intact) for sweep, value in undegraded.items()]
    points += zip(conditions, range(1, len(tasks)), others, strict=False)
    sweeps: dict[Sweep, list[SweepPoint]] = {sweep: [] for sweep in undegraded}
    for condition, index, outcome in sorted(points, key=lambda point: point[0].value):
        whole = float(np.mean(_under(experiment, index)[1][rows] == 1))
        sweeps[condition.sweep].append(SweepPoint(condition.value, outcome.rates, whole))

    live, fake = samples.vectors[samples.judged & ~samples.is_attack], attacks.vectors[attacks.judged]
    d_prime = dict(zip(FEATURE_NAMES, map(curves.decidability, live.T, fake.T), strict=True))
    scenario = Scenario(
        species,
        bool(attacks.simulated[0]),
        len(attacks),
        d_prime,
        {"subject_disjoint": intact, **named},
        sweeps,
    )
    shown = {"rigas2015": intact}
    if experiment.default:
        shown[experiment.default.method.name] = named["default"]
    first = [
        experiment.evaluated(
            f"{name}, {scenario.name}", outcome.first, disjoint[0], "the classifier's boundary"
        )
        for name, outcome in shown.items()
    ]
    return scenario, first


def _outcome(experiment: Experiment, method: Rigas2015, task: tuple[int | None, list[Split]]) -> Outcome:
    """The paper's classifier under a condition, or our default method for None."""
    condition, splits = task
    samples = _under(experiment, condition or 0)[0]

    def scored(split: Split) -> Scored:
        if condition is None:
            return Scored(experiment.default_scores(split), _BOUNDARY)
        training = samples[experiment.fitting_rows(split, samples.judged)]
        weights = method.fit(training, Weights(), experiment.settings.seed)
        scores = np.full(len(samples), np.nan)
        scores[split.test] = score_samples(method, samples[split.test], weights)
        return Scored(scores, _BOUNDARY)

    trials = [(scored(split), split.test) for split in splits]
    rocs = [
        curves.passed_at_apcer(*experiment.classes(each.scores, test), ROC_APCER) for each, test in trials
    ]
    return Outcome(
        spread([experiment.rates(*trial) for trial in trials]), np.mean(rocs, axis=0), trials[0][0]
    )
