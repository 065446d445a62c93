"""`fit --retrain`: new networks, calibrated and thresholded on subjects kept out of their training."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from irispad.api.fit import Goal, fit_measured
from irispad.api.sampling import measure_dataset, subject_groups
from irispad.core.arrays import Flags
from irispad.core.errors import FitError, needing_extra
from irispad.core.files import file_digest
from irispad.core.progress import Progress
from irispad.core.values import Entry
from irispad.core.words import counted
from irispad.detectors.method import BONA_FIDE, Samples, Weights, typed_params
from irispad.detectors.model import Model
from irispad.detectors.network import NetworkMethod, find_eye, network_log_odds
from irispad.detectors.provenance import Fingerprints
from irispad.image.reading import IrisImage, read_image
from irispad.learning.logistic import fit_logistic
from irispad.learning.splits import subject_folds
from irispad.simulate.image_attacks import IMAGE_ATTACKS
from irispad.simulate.scene import Scene
from irispad.training.detector_samples import presented
from irispad.training.recipe import Recipe

_ONE_SUBJECT_IN = 6
_FEWEST_SUBJECTS = 18
_FEWEST_CAPTURES_OUT = 15
_OTHER_CAMERAS = 4


@dataclass(frozen=True)
class _Calibration(NetworkMethod):
    """The network method with two numbers left to fit, on captures seen through other cameras too."""

    def prepared(self, examples: Sequence[IrisImage]) -> tuple[Self, Weights]:
        return self, Weights()

    def variants(
        self,
        presentation: IrisImage,
        weights: Weights,
        real_species: frozenset[str],
        rng: np.random.Generator,
    ) -> Iterator[tuple[str, IrisImage]]:
        scene = Scene.of(presentation.pixels, find_eye(presentation, weights)).trimmed()
        for species in (*[BONA_FIDE] * _OTHER_CAMERAS, *IMAGE_ATTACKS):
            yield species, replace(presentation, pixels=presented(scene, species, rng)[0])

    def fit(self, samples: Samples, weights: Weights, seed: int) -> Weights:
        raw = network_log_odds(samples.vectors, weights)
        steeper, shift = fit_logistic(raw[:, None], samples.is_attack, raw, penalty=1e-3)
        return weights.adding({"calibration": np.array([1 + steeper, shift])})


@dataclass(frozen=True)
class Retraining:
    """The options of one run. `params` are those of `Recipe`."""

    goal: Goal
    params: Mapping[str, object]
    segmentation: str | PathLike[str] | None
    seed: int
    jobs: int | None
    progress: Progress

    def model_for(self, entries: Sequence[Entry], notes: Sequence[str]) -> Model:
        with needing_extra("train"):
            import_module("irispad.training.detector")
        recipe = Recipe(**typed_params("--retrain", fields(Recipe), self.params))
        goal = replace(self.goal, threshold=recipe.threshold or None)
        digests = [file_digest(entry.path) for entry in entries]
        # Every file is opened now, so that a damaged one cannot end an hour of training.
        colour = 2 * sum(read_image(entry.path).is_colour for entry in entries) > len(entries)
        kept_out = left_out_of_training(entries, digests, self.seed)
        training = [entry for entry, out in zip(entries, kept_out, strict=True) if not out]
        testing = [entry for entry, out in zip(entries, kept_out, strict=True) if out]

        truth = Path(self.segmentation) if self.segmentation else None
        arrays = recipe.train(training, truth, self.seed, self.jobs, self.progress)
        weights = Weights({**arrays, "networks_alone": np.array(True)})
        measured = measure_dataset(
            _Calibration(colour=colour), testing, self.seed, self.jobs, self.progress, weights
        )
        settings = ", ".join(
            f"{name}={value}" for name, value in asdict(recipe).items() if name not in ("terms", "threshold")
        )
        note = (
            f"The networks were trained on {counted(len(training), 'image')} ({settings}). Calibration "
            f"and rates come from {counted(len(testing), 'image')} of other subjects."
        )
        model = fit_measured(measured, goal, self.seed, notes=[*notes, note])

        bona_fide = [entry for entry in entries if entry.label == "bona_fide"]
        people = {entry.subject for entry in bona_fide}
        provenance = replace(
            model.provenance,
            bona_fide=len(bona_fide),
            subjects=None if None in people else len(people),
            fingerprints=Fingerprints.of((entry.subject for entry in entries if entry.subject), digests),
        )
        return replace(model, method=NetworkMethod(colour=colour), provenance=provenance)


def left_out_of_training(entries: Sequence[Entry], digests: Sequence[str], seed: int) -> Flags:
    """The entries of one subject in six (more, in a small dataset), spread over sensors and species."""
    subjects = subject_groups(entries, digests)
    if len(np.unique(subjects)) < _FEWEST_SUBJECTS:
        raise FitError(f"--retrain needs at least {_FEWEST_SUBJECTS} subjects; plain `fit` needs far fewer")
    strata = np.array([f"{entry.columns.get('sensor')} {entry.label} {entry.species}" for entry in entries])
    kept_out = np.zeros(len(entries), dtype=bool)
    bona_fide = np.array([entry.label == "bona_fide" for entry in entries])
    for fold in subject_folds(subjects, strata, _ONE_SUBJECT_IN, seed)[: _ONE_SUBJECT_IN // 2]:
        kept_out |= fold
        if np.sum(kept_out & bona_fide) >= _FEWEST_CAPTURES_OUT:
            return kept_out
    raise FitError(
        f"--retrain needs at least {2 * _FEWEST_CAPTURES_OUT} bona fide images, and gains from thousands"
    )
