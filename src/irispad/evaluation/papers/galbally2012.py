"""The experiment of Galbally et al. 2012 (sections 3 and 4, Table 2)."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from irispad.core.arrays import Floats
from irispad.core.values import Entry
from irispad.datasets.dataset import Dataset
from irispad.detectors.galbally2012 import Galbally2012
from irispad.detectors.method import Weights
from irispad.evaluation.papers.experiment import (
    Experiment,
    Scored,
    Settings,
    Split,
    fitted_to_sensor,
    measure_experiment,
    spread,
)
from irispad.evaluation.papers.published import GALBALLY_BEST, GALBALLY_TABLE_2, GALBALLY_WITH_ANY
from irispad.evaluation.result import Evaluation
from irispad.image.features.table import NAMES
from irispad.image.reading import IrisImage
from irispad.learning.quadratic import attack_evidence, class_moments
from irispad.learning.sffs import Subset, floating_search, subset_errors
from irispad.learning.shares import random_share

TRAINING_SHARE = 0.25
REPEATS = 20
_BEST_OF_SMALL_SIZES, _BEST_OF_OTHER_SIZES, LARGEST_LISTED = 6, 3, 3
_EYE_IN_NAME = re.compile(r"(?:^|[_ -])([lr]|left|right)[_ .-]", re.IGNORECASE)


@dataclass(frozen=True)
class SubsetResult:
    """One row of Table 2, under the paper's split. Rates are fractions."""

    features: tuple[str, ...]
    rank: int | None
    """Among the subsets of its size that SFFS tried; None if it is here only because the paper lists it."""
    train_ace: float
    """At the training set's equal-error point, which is the training threshold."""
    test_ace_at_eer: float
    test_ace_at_training_threshold: float
    published_train_ace: float | None
    published_test_ace: float | None


@dataclass(frozen=True)
class Findings:
    experiment: Experiment
    split: Split
    users: tuple[int, int]
    """In training, and in all."""
    shared_subjects: int
    table_2: Sequence[SubsetResult]
    selected: tuple[str, ...]
    paper_protocol: dict[str, dict[str, float]]
    """Test rates of `sffs`, of `published_subset` and of `default`, at each one's training threshold."""
    subject_disjoint: dict[str, dict[str, dict[str, float | None]]]
    selections: Counter[tuple[str, ...]]
    first_split: Sequence[Evaluation]

    def to_dict(self) -> dict[str, Any]:
        """The keys of `irispad reproduce galbally2012 --json`."""
        experiment, is_attack = self.experiment, self.experiment.samples.is_attack
        sides = {"train": self.split.training, "test": self.split.test}
        return {
            "paper": "galbally2012",
            **experiment.to_dict(),
            "split": {
                "train_users": self.users[0],
                "test_users": self.users[1] - self.users[0],
                "subjects_on_both_sides": self.shared_subjects,
                **{f"{side}_bona_fide": int(np.sum(rows & ~is_attack)) for side, rows in sides.items()},
                **{f"{side}_attacks": int(np.sum(rows & is_attack)) for side, rows in sides.items()},
            },
            "selected": self.selected,
            "paper_protocol": self.paper_protocol,
            "repeats": self.selections.total(),
            "subject_disjoint": self.subject_disjoint,
            "table_2": [asdict(row) for row in self.table_2],
        }


def reproduce(dataset: Dataset, settings: Settings) -> Findings:
    """The paper's protocol, and the same on random splits that keep subjects apart."""
    params = {"criterion": "training", "prints_per_image": 1, **settings.params}
    method = fitted_to_sensor(Galbally2012.with_params(params), dataset)
    experiment = measure_experiment(dataset, partial(_features, method), partial(_prints, method), settings)
    samples = experiment.samples
    split, users = paper_split(experiment)
    shares = (
        random_share(samples.subjects, samples.species, TRAINING_SHARE, settings.seed + repeat)
        for repeat in range(settings.repeats or REPEATS)
    )
    splits = [split, *(Split(training, ~training) for training in shares)]
    trials = settings.each(partial(_classifiers, experiment, method), splits, "Selecting features")
    own, *disjoint = (
        {name: experiment.rates(scored, each.test) for name, scored in classifiers.items()}
        for (_, classifiers), each in zip(trials, splits, strict=True)
    )
    chosen, first = trials[1]
    source = "the equal-error point of the training set"
    evaluations = [
        experiment.evaluated(f"galbally2012 on {' + '.join(chosen)}", first["sffs"], splits[1], source)
    ]
    if experiment.default:
        name, seen = experiment.default.method.name, experiment.default_overlaps()
        evaluations.append(experiment.evaluated(name, first["default"], splits[1], source, seen))
    return Findings(
        experiment,
        split,
        users,
        len(np.intersect1d(samples.subjects[split.training], samples.subjects[split.test])),
        _table_2(experiment, split),
        trials[0][0],
        own,
        {name: spread([trial[name] for trial in disjoint]) for name in own},
        Counter(features for features, _ in trials[1:]),
        evaluations,
    )


def _features(method: Galbally2012, image: IrisImage, rng: np.random.Generator) -> Floats:
    return method.measure(image, Weights())


def _prints(
    method: Galbally2012, image: IrisImage, rng: np.random.Generator
) -> Iterator[tuple[str, IrisImage]]:
    return method.variants(image, Weights(), frozenset(), rng)


def paper_split(experiment: Experiment) -> tuple[Split, tuple[int, int]]:
    """The first quarter of the users, each eye being one, against the rest; and how many users that is.

    Users with one class only are counted apart, so that neither side is left without a class.
    """
    samples, entries = experiment.samples, experiment.dataset.entries
    users = [
        _user(entries[source], group)
        for source, group in zip(experiment.sources, samples.subjects, strict=True)
    ]
    classes: dict[tuple[Any, ...], set[bool]] = {}
    for user, is_attack in zip(users, samples.is_attack.tolist(), strict=True):
        classes.setdefault(user, set()).add(is_attack)
    first = set()
    for held in ({False}, {True}, {False, True}):
        alike = sorted(user for user, its in classes.items() if its == held)
        first |= set(alike[: int(TRAINING_SHARE * len(alike) + 0.5)])
    training = np.array([user in first for user in users])
    return Split(training, ~training), (len(first), len(classes))


def _user(entry: Entry, group: int) -> tuple[Any, ...]:
    """Sorts subject 2 before subject 10, and the left eye before the right."""
    if not entry.subject:
        return (1, group)
    named = _EYE_IN_NAME.search(entry.path.name)
    eye = next(
        (cell for name, cell in entry.columns.items() if name.lower() == "eye"), named[1] if named else ""
    )
    return (0, re.sub(r"\d+", lambda digits: digits[0].zfill(20), entry.subject), eye[:1].lower())


def _evidence(experiment: Experiment, split: Split) -> Floats:
    samples = experiment.samples
    training = samples[experiment.fitting_rows(split, samples.judged)]
    return attack_evidence(samples.vectors, *class_moments(training.vectors, training.is_attack))


def _scored(experiment: Experiment, evidence: Floats, subset: Subset, split: Split) -> Scored:
    return experiment.at_training_equal_error(evidence[:, subset].sum(axis=1), split)


def _indices(numbers: Subset) -> Subset:
    return tuple(NAMES.index(f"IQF{number}") for number in numbers)


def _classifiers(
    experiment: Experiment, method: Galbally2012, split: Split
) -> tuple[tuple[str, ...], dict[str, Scored]]:
    """The features that SFFS selects on this split's training side, and each classifier's scores."""
    evidence, samples = _evidence(experiment, split), experiment.samples
    weights = method.fit(samples[split.training & samples.judged], Weights(), experiment.settings.seed)
    selected = tuple(weights["selected"].tolist())
    classifiers = {
        "sffs": _scored(experiment, evidence, selected, split),
        "published_subset": _scored(experiment, evidence, _indices(GALBALLY_BEST), split),
    }
    if experiment.default:
        classifiers["default"] = experiment.at_training_equal_error(experiment.default_scores(split), split)
    return tuple(NAMES[index] for index in selected), classifiers


def _table_2(experiment: Experiment, split: Split) -> list[SubsetResult]:
    evidence, samples = _evidence(experiment, split), experiment.samples
    rows = split.training & samples.judged
    tried: dict[Subset, float] = {}

    def errors_of(subsets: list[Subset]) -> Floats:
        errors = subset_errors(evidence[rows], samples.is_attack[rows], subsets)
        tried.update(zip(subsets, errors.tolist(), strict=True))
        return errors

    found = floating_search(errors_of, len(NAMES), len(NAMES))
    ranks: dict[Subset, int | None] = {}
    for size, (best, _) in found.items():
        alike = sorted((each for each in tried if len(each) == size), key=lambda it: (tried[it], it != best))
        kept = alike[: _BEST_OF_SMALL_SIZES if size <= LARGEST_LISTED else _BEST_OF_OTHER_SIZES]
        ranks |= {subset: rank for rank, subset in enumerate(kept, 1)}
    published = {_indices(numbers): aces for numbers, aces in (GALBALLY_TABLE_2 | GALBALLY_WITH_ANY).items()}
    table = []
    for subset in sorted(dict.fromkeys([*ranks, *published]), key=len):
        scored = _scored(experiment, evidence, subset, split)
        training, test = experiment.rates(scored, split.training), experiment.rates(scored, split.test)
        train_ace, test_ace = (
            (ace / 100 for ace in published[subset]) if subset in published else (None, None)
        )
        names = tuple(NAMES[index] for index in subset)
        table.append(
            SubsetResult(
                names, ranks.get(subset), training["ace"], test["eer"], test["ace"], train_ace, test_ace
            )
        )
    return table
