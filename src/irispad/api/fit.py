"""Fitting a model whose threshold keeps the false-reject promise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from irispad.api.inputs import kind_of
from irispad.api.sampling import Measured, measure_dataset
from irispad.core.arrays import Flags, Floats
from irispad.core.errors import FitError, UsageError
from irispad.core.progress import Progress, no_progress
from irispad.core.values import Entry
from irispad.core.words import counted, percent
from irispad.datasets.dataset import Dataset, load_dataset, with_gaze_options
from irispad.datasets.folders import named_path
from irispad.detectors.method import Method, Samples, Weights
from irispad.detectors.model import Model
from irispad.detectors.provenance import Fingerprints, Provenance, SpeciesRate
from irispad.detectors.registry import DEFAULT_METHODS, method_class
from irispad.learning.rates import rate_by_subject
from irispad.learning.splits import subject_folds
from irispad.learning.thresholds import expected_bpcer, passes, threshold_for_apcer, threshold_for_bpcer

DEFAULT_BPCER = 0.01
DEFAULT_MAX_APCER = 0.25
_FOLDS = 10
_FEWEST_SUBJECTS = 3
_FEWEST_BONA_FIDE = 10


@dataclass(frozen=True)
class Goal:
    """The rate that sets the threshold, and the worst APCER at which a model is still made."""

    bpcer: float | None = None
    apcer: float | None = None
    max_apcer: float = DEFAULT_MAX_APCER
    threshold: float | None = None
    """A threshold chosen beforehand, in place of either rate."""

    def __post_init__(self) -> None:
        if [self.bpcer, self.apcer, self.threshold].count(None) < 2:
            raise UsageError("give either bpcer or apcer or a threshold: only one can set the threshold")
        for name, rate in (("bpcer", self.bpcer), ("apcer", self.apcer), ("threshold", self.threshold)):
            if rate is not None and not 0 < rate < 1:
                raise UsageError(
                    f"{name} must be a fraction between 0 and 1, such as 0.01 for 1 %, not {rate}"
                )
        if not 0 <= self.max_apcer <= 1:
            raise UsageError(f"max_apcer must be a fraction from 0 to 1, not {self.max_apcer}")


def fit(
    dataset: str | PathLike[str] | Dataset,
    *,
    method: str | None = None,
    bpcer: float | None = None,
    apcer: float | None = None,
    max_apcer: float = DEFAULT_MAX_APCER,
    params: Mapping[str, object] | None = None,
    gaze: Mapping[str, object] | None = None,
    retrain: bool = False,
    segmentation: str | PathLike[str] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Model:
    """Fit a model for the sensor of `dataset`, a manifest or a folder.

    The threshold is set so that `bpcer` (1 % by default) of new people's bona fide presentations do not
    pass, or else from `apcer`. Raises `FitError` if a species then passes more often than `max_apcer`.
    Entries in a `test` split are left out. `gaze` holds options as `read_gaze` takes them.

    `retrain` trains both networks of the `network` method anew, and needs the `train` extra.
    `segmentation` is then a manifest of true circles and masks, if there is one.
    """
    goal = Goal(bpcer, apcer, max_apcer)
    if seed < 0:
        raise UsageError(f"the seed must not be negative, but is {seed}")
    if not isinstance(dataset, Dataset):
        dataset = load_dataset(named_path(dataset), method_class(method).kind if method else None)
    dataset = with_gaze_options(dataset, gaze or {})
    entries = [entry for entry in dataset.entries if "test" not in (entry.split or "")]
    if not entries:
        raise FitError(f"{dataset.source}: every entry is in the test split, so none is left to fit on")
    notes = list(dataset.notes)
    if held_back := len(dataset.entries) - len(entries):
        notes.append(f"Left out, being in the test split: {counted(held_back, 'file')}.")
    if retrain and method in (None, "network"):
        from irispad.api.retrain import Retraining

        return Retraining(goal, params or {}, segmentation, seed, jobs, progress).model_for(entries, notes)
    if retrain or segmentation:
        raise UsageError("--segmentation goes with --retrain, and --retrain with the network method")
    chosen = method_class(method or DEFAULT_METHODS[kind_of(entries[0].path)]).with_params(params or {})
    if "presentation" in entries[0].columns:
        entries = _one_channel(entries, chosen, named=method is not None)
    return fit_measured(measure_dataset(chosen, entries, seed, jobs, progress), goal, seed, notes=notes)


def _one_channel(entries: list[Entry], method: Method[Any], named: bool) -> list[Entry]:
    """Of a manifest that pairs images with recordings, the rows for `method`."""
    own = [entry for entry in entries if kind_of(entry.path) == method.kind]
    if 0 < len(own) < len(entries) and not named:
        raise UsageError(
            "the dataset pairs images with recordings: fit once with --method network and once with "
            "--method oculomotor, then give both models to check"
        )
    return own or entries


def fit_measured(
    measured: Measured, goal: Goal, seed: int = 0, rows: Flags | None = None, notes: Sequence[str] = ()
) -> Model:
    """Fit on the `rows` of measured samples (all by default), so that protocols measure only once."""
    rows = np.ones(len(measured.samples), dtype=bool) if rows is None else rows
    samples, method = measured.samples[rows], measured.method
    real_bona_fide = measured.captured[rows] & ~samples.is_attack
    _require_enough(samples, real_bona_fide)
    scores, tested = left_out_scores(method, samples, measured.weights, seed)
    left_out = _LeftOut(samples[tested], scores[tested], real_bona_fide[tested])
    threshold = left_out.threshold(goal)
    species = left_out.species_rates(threshold, samples)
    if any(rate.apcer and rate.apcer.value > goal.max_apcer for rate in species):
        raise FitError(left_out.trade_off(threshold, goal, samples))

    used = np.unique(measured.sources[rows])
    entries = [measured.entries[index] for index in used]
    people = {entry.subject for entry in entries if entry.label == "bona_fide"}
    bona_fide = left_out.bona_fide
    backed = expected_bpcer(left_out.scores[bona_fide], left_out.samples.subjects[bona_fide], threshold)
    provenance = Provenance(
        bona_fide=int(real_bona_fide.sum()),
        subjects=None if None in people else len(people),
        target="threshold" if goal.threshold else "apcer" if goal.apcer else "bpcer",
        target_rate=goal.threshold or goal.apcer or goal.bpcer or DEFAULT_BPCER,
        expected_bpcer=backed,
        bpcer=rate_by_subject(
            ~passes(left_out.scores[bona_fide], threshold), left_out.samples.subjects[bona_fide]
        ),
        species=species,
        fingerprints=Fingerprints.of(
            (entry.subject for entry in entries if entry.subject), (measured.digests[index] for index in used)
        ),
        seed=seed,
        notes=(*notes, *_caveats(measured, goal, species, backed, subjects_named=None not in people)),
    )
    weights = method.fit(samples[samples.judged], measured.weights, seed)
    return Model(method, weights, threshold, left_out.paired_threshold(goal), provenance)


def score_samples(method: Method[Any], samples: Samples, weights: Weights) -> Floats:
    """Scores of measured samples, NaN for no response."""
    scores = np.full(len(samples), np.nan)
    if samples.judged.any():
        scores[samples.judged] = method.score(samples.vectors[samples.judged], weights)
    return scores


def left_out_scores(
    method: Method[Any], samples: Samples, weights: Weights, seed: int
) -> tuple[Floats, Flags]:
    """Each sample's score from a model fitted without its subject, and which samples could be left out."""
    scores, tested = np.full(len(samples), np.nan), np.zeros(len(samples), dtype=bool)
    for fold in subject_folds(samples.subjects, samples.species, _FOLDS, seed):
        training = samples[~fold & samples.judged]
        if min(np.sum(training.is_attack), np.sum(~training.is_attack)) >= 2:
            scores[fold] = score_samples(method, samples[fold], method.fit(training, weights, seed))
            tested |= fold
    return scores, tested


def _require_enough(samples: Samples, real_bona_fide: Flags) -> None:
    usable = samples[real_bona_fide & samples.judged]
    subjects = len(np.unique(usable.subjects))
    if len(usable) < _FEWEST_BONA_FIDE or subjects < _FEWEST_SUBJECTS:
        raise FitError(
            f"fitting needs at least {_FEWEST_BONA_FIDE} usable bona fide presentations of "
            f"{_FEWEST_SUBJECTS} subjects, but the dataset has {len(usable)} of {subjects}"
        )


@dataclass(frozen=True)
class _LeftOut:
    """Scores from models that never saw the subject."""

    samples: Samples
    scores: Floats
    bona_fide: Flags

    def threshold(self, goal: Goal) -> float:
        attacks = self.samples.is_attack
        if not attacks.any() or np.isnan(self.scores[self.bona_fide]).all():
            raise FitError(
                "too few attacks could be measured to test the model on subjects left out of training; "
                "add attacks on more subjects, or leave them all out to have attacks simulated"
            )
        if goal.threshold:
            return goal.threshold
        if goal.apcer:
            return threshold_for_apcer(self.scores[attacks], self.samples.species[attacks], goal.apcer)
        subjects = self.samples.subjects[self.bona_fide]
        return threshold_for_bpcer(self.scores[self.bona_fide], subjects, goal.bpcer or DEFAULT_BPCER)[0]

    def paired_threshold(self, goal: Goal) -> float:
        """The threshold for half the BPCER, as far as `max_apcer` allows."""
        if goal.apcer or goal.threshold:
            return self.threshold(goal)
        wanted = self.threshold(Goal(bpcer=(goal.bpcer or DEFAULT_BPCER) / 2))
        allowed = self.threshold(Goal(apcer=goal.max_apcer)) if 0 < goal.max_apcer < 1 else goal.max_apcer
        return max(self.threshold(goal), min(wanted, allowed))

    def species_rates(self, threshold: float, trained_on: Samples) -> tuple[SpeciesRate, ...]:
        attacks = trained_on[trained_on.is_attack]
        rates = []
        for simulated, name in sorted(
            set(zip(attacks.simulated.tolist(), attacks.species.tolist(), strict=True))
        ):
            rows = (self.samples.species == name) & (self.samples.simulated == simulated)
            passed = passes(self.scores[rows], threshold)
            apcer = rate_by_subject(passed, self.samples.subjects[rows]) if rows.any() else None
            rates.append(SpeciesRate(name, "simulated" if simulated else "real", apcer))
        return tuple(rates)

    def trade_off(self, threshold: float, goal: Goal, trained_on: Samples) -> str:
        def line(at: float) -> str:
            rejected = float(np.mean(~passes(self.scores[self.bona_fide], at)))
            rates = [rate for rate in self.species_rates(at, trained_on) if rate.apcer]
            passing = (f"{r.origin} {r.species} {percent(r.apcer.value)}" for r in rates if r.apcer)
            return f"  BPCER {percent(rejected)}: APCER of {', '.join(passing)}"

        others = {self.threshold(Goal(bpcer=rate)) for rate in (0.01, 0.02, 0.05, 0.1, 0.2, 0.3)}
        return "\n".join(
            [
                f"no model was made: a species passes more often than --max-apcer {percent(goal.max_apcer)}.",
                line(threshold),
                "Stricter thresholds, on subjects left out of training:",
                *(line(other) for other in sorted(others, reverse=True) if other < threshold),
                "Raise --bpcer, add data or try another --method; --max-apcer accepts the risk.",
            ]
        )


def _caveats(
    measured: Measured, goal: Goal, species: Sequence[SpeciesRate], backed: float, subjects_named: bool
) -> list[str]:
    notes = []
    if all(rate.origin == "simulated" for rate in species):
        notes.append("The dataset has no real attacks: they were simulated, and real ones are unmeasured.")
    if not subjects_named:
        notes.append(
            "Subjects are not named, so neighbouring files were kept together instead. If a person's files "
            "are scattered, the rates are too good: give a `subject` column or one folder a subject."
        )
    if measured.refusals:
        reasons = "; ".join(f"{reason} ({count})" for reason, count in measured.refusals.most_common(3))
        notes.append(f"No response to {counted(measured.refusals.total(), 'bona fide file')}: {reasons}.")
    asked = goal.bpcer or DEFAULT_BPCER
    if not (goal.apcer or goal.threshold) and backed > asked * 1.001:
        notes.append(
            f"There is too little usable data for BPCER {percent(asked)}: it backs {percent(backed)}."
        )
    fewest = min((rate.apcer.total for rate in species if rate.apcer), default=0)
    if goal.apcer and (fewest + 1) * goal.apcer < 1:
        notes.append(
            f"There is too little data for APCER {percent(goal.apcer)}: it backs {percent(1 / (fewest + 1))}."
        )
    return notes
