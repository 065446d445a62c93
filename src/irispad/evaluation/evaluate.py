"""`irispad.evaluate`: from score files or a dataset to evaluations."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, TypeAlias

from irispad.api.fit import Goal
from irispad.api.inputs import kind_of
from irispad.core.errors import InputError, UsageError
from irispad.core.progress import Progress, no_progress
from irispad.core.tables import NoHeaderError
from irispad.core.words import counted, percent
from irispad.datasets.dataset import Dataset, load_dataset, with_gaze_options
from irispad.datasets.folders import named_path
from irispad.detectors.builtin import builtin_model
from irispad.detectors.model import Model, load_model
from irispad.detectors.registry import method_class
from irispad.evaluation.classes import by_class
from irispad.evaluation.datasets import class_name, score_entries, tested_parts
from irispad.evaluation.independence import seen_by, vetted
from irispad.evaluation.metrics import measure_rates
from irispad.evaluation.protocols import run_protocol
from irispad.evaluation.result import Evaluation
from irispad.evaluation.score_files import read_scores
from irispad.evaluation.score_formats import NonResponse, ScoreFormat, require_known_rule, score_format
from irispad.evaluation.scores import BONA_FIDE, Scores
from irispad.learning import curves

Source: TypeAlias = str | PathLike[str] | Scores | Dataset


@dataclass(frozen=True)
class Evaluator:
    """The options of `irispad evaluate`, under the same names."""

    model: Model | None = None
    format: ScoreFormat | None = None
    threshold: float | None = None
    threshold_from: Source | None = None
    bpcer: float | None = None
    apcer: float | None = None
    non_response: NonResponse = "attack"
    by: str | None = None
    split: str | None = None
    protocol: str | None = None
    method: str | None = None
    params: Mapping[str, object] = field(default_factory=dict)
    repeats: int = 10
    gaze: Mapping[str, object] = field(default_factory=dict)
    one_class: bool = False
    intervals: bool = True
    seed: int = 0
    jobs: int | None = None
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        require_known_rule(self.non_response)
        given = self.threshold is not None
        by_rate = self._goal.bpcer or self._goal.apcer
        mistakes = {
            "--threshold must be a finite number": not math.isfinite(self.threshold or 0),
            "give only one of --threshold, --threshold-from, --bpcer and --apcer, or --threshold-from "
            "with a rate": given and (self.threshold_from is not None or by_rate),
            "--protocol fits its own models and thresholds, so it takes no --model, --threshold, "
            "--threshold-from or --split": self.protocol
            and (given or self.model or self.threshold_from or self.split),
            "--method and --param go with --protocol": (self.method or self.params) and not self.protocol,
            "--repeats must be at least 1, and --seed at least 0": self.repeats < 1 or self.seed < 0,
        }
        for message in (message for message, made in mistakes.items() if made):
            raise UsageError(message)

    @property
    def _goal(self) -> Goal:
        # A protocol reports a bad model, where `fit` would refuse to make it.
        return Goal(self.bpcer, self.apcer, max_apcer=1.0)

    def open(self, source: Source) -> Scores | Dataset:
        """Read a source: a table with a score column holds scores, and anything else is a dataset."""
        if isinstance(source, Scores | Dataset):
            return source
        path = named_path(source)
        if not path.is_dir():
            try:
                if not self.protocol:
                    split = None if self.split == "all" else self.split
                    return read_scores(path, self.format, self.by, split, digests=self.model is not None)
            except NoHeaderError:
                if self.format:
                    raise
        kind = (
            self.model.method.source
            if self.model
            else method_class(self.method).kind
            if self.method
            else None
        )
        try:
            return with_gaze_options(load_dataset(path, kind), self.gaze)
        except NoHeaderError as error:
            if self.protocol or "header" not in error.cause:
                raise
            raise InputError(
                path,
                "has no header with a `score` column (scores) or a `path` column (a dataset); give "
                "--format livdet2025, or --score-column, --label-column and --higher",
            ) from error

    @property
    def _unsplit(self) -> "Evaluator":
        # A threshold for one rate needs only that rate's class.
        return replace(self, split="all", by=None, one_class=True)

    def open_development(self) -> Scores | Dataset | None:
        """Read the whole of `threshold_from`."""
        return None if self.threshold_from is None else self._unsplit.open(self.threshold_from)

    def run(self, sources: Sequence[Source]) -> list[Evaluation]:
        """One evaluation for each score file, each test split of a dataset, and each trial of a protocol."""
        opened = [self.open(source) for source in sources]
        if self.protocol:
            trials = [scores for source in opened for scores in self._trials(source, self.protocol)]
            return [
                self._at(scores, scores.threshold or 0.0, "set in fitting, on other subjects")
                for scores in trials
            ]
        development = None
        if (chosen_on := self.open_development()) is not None:
            (development,) = self._unsplit._scored(chosen_on)
        return [self._evaluated(scores, development) for source in opened for scores in self._scored(source)]

    def _trials(self, source: Scores | Dataset, protocol: str) -> list[Scores]:
        if isinstance(source, Scores):
            raise UsageError("--protocol fits models, so it needs a dataset, not scores")
        run = (self.repeats, self.by, self.seed, self.jobs, self.progress)
        return run_protocol(source, protocol, self.method, self.params, self._goal, *run)

    def _scored(self, source: Scores | Dataset) -> list[Scores]:
        if isinstance(source, Scores):
            self._require_classes(source.name, set(source.rows["species"].unique()), source.rows.height)
            if self.model is None:
                return [source]
            threshold = self.model.threshold if source.threshold is None else source.threshold
            note = (
                "The scores were read, not made anew; the model was only checked for having seen this data."
            )
            return [vetted(replace(source, threshold=threshold).noting([note]), seen_by(self.model))]
        if self.model is None and kind_of(source.entries[0].path) == "gaze":
            raise InputError(
                source.source, "holds recordings, which have no built-in model; give --model or --protocol"
            )
        parts = tested_parts(source, self.split)
        for name, entries in parts.items():
            self._require_classes(name, set(map(class_name, entries)), len(entries))
        model = self.model or builtin_model()
        return [
            score_entries(name, source, entries, model, self.by, self.jobs, self.progress)
            for name, entries in parts.items()
        ]

    def _require_classes(self, name: str, species: set[str], rows: int) -> None:
        if not self.one_class and (BONA_FIDE not in species or len(species) < 2):
            only = "bona fide" if BONA_FIDE in species else "attacks"
            raise InputError(
                name,
                f"has one class only: all {counted(rows, 'row')} are {only}. Check the labels, "
                "or give --one-class for the rates that one class can give",
            )

    def _evaluated(self, scores: Scores, development: Scores | None) -> Evaluation:
        if self.threshold is not None:
            if (
                not (self.format or 0 <= self.threshold <= 1 or scores.negated)
                and scores.rows["score"].is_between(0, 1).all()
            ):
                raise UsageError(f"the scores run from 0 to 1, so the threshold cannot be {self.threshold:g}")
            return self._at(scores, scores.own_threshold(self.threshold), "given")
        if development is not None:
            if development.negated != scores.negated:
                raise InputError(
                    development.name, f"its scores run the other way than those of {scores.name}"
                )
            shared = len(development.subjects() & scores.subjects())
            if shared or development.rows["score"].equals(scores.rows["score"]):
                what = f"{counted(shared, 'subject')} of this data" if shared else "these same scores"
                scores = scores.overlapping([f"the threshold was chosen on {what}"])
            threshold, point = self._chosen_on(development)
            return self._at(scores, threshold, f"{point} on {development.name}")
        if scores.threshold is not None and not (self.bpcer or self.apcer):
            return self._at(scores, scores.threshold, "came with the scores")
        threshold, point = self._chosen_on(scores)
        cause = "the threshold was chosen on these same scores (give --threshold or --threshold-from)"
        return self._at(scores.overlapping([cause]), threshold, f"{point} on these scores")

    def _chosen_on(self, scores: Scores) -> tuple[float, str]:
        """The threshold that meets the goal on `scores`, and its description."""
        bona_fide, attacks, species = by_class(scores.rows)
        live, fake = (members.counted(self.non_response).ordered for members in (bona_fide, attacks))
        if self.bpcer and len(live):
            return curves.threshold_at_bpcer(live, self.bpcer), f"aimed at BPCER {percent(self.bpcer)}"
        if self.apcer and len(fake):
            each = [members.counted(self.non_response).ordered for members in species.values()]
            threshold = curves.threshold_at_apcer(live, list(filter(len, each)), self.apcer)
            return threshold, f"aimed at APCER {percent(self.apcer)}"
        if not (len(live) and len(fake)):
            raise InputError(
                scores.name, "lacks a class that is needed to choose this threshold; give --threshold"
            )
        return curves.midway_below(
            curves.equal_error_threshold(live, fake), [live, fake]
        ), "the equal-error point"

    def _at(self, scores: Scores, threshold: float, source: str) -> Evaluation:
        found = measure_rates(scores, threshold, self.non_response, self.intervals, self.seed)
        groups = {value: replace(group, threshold_source=source) for value, group in found.by.items()}
        return replace(found, threshold_source=source, by=groups)


def evaluate_all(
    sources: Sequence[Source],
    *,
    model: Model | str | PathLike[str] | None = None,
    format: ScoreFormat | str | None = None,
    **options: Any,
) -> list[Evaluation]:
    """Like `evaluate`, for several sources, a dataset with several test splits, or a protocol."""
    loaded = load_model(model) if isinstance(model, str | PathLike) else model
    return Evaluator(loaded, score_format(format) if isinstance(format, str) else format, **options).run(
        sources
    )


def evaluate(source: Source, **options: Any) -> Evaluation:
    """Error rates of a score file, of `Scores`, or of a dataset under a `model`.

    `options` are the fields of `Evaluator`; `model` and `format` may also be given by name.
    """
    first, *others = evaluate_all([source], **options)
    if others:
        raise UsageError(f"this gives {len(others) + 1} evaluations; name a split, or call evaluate_all")
    return first
