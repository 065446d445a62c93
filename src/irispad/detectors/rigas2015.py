"""Rigas and Komogortsev 2015: 18 statistics of I-VT units, and an SVM with a Gaussian kernel."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from irispad.core.arrays import Floats
from irispad.core.errors import UsageError
from irispad.detectors.gaze_method import GazeMethod
from irispad.detectors.method import BONA_FIDE, Samples, Weights
from irispad.detectors.rbf_svm import fit_svm, svm_decision
from irispad.gaze.features import unit_features
from irispad.gaze.recording import Recording
from irispad.gaze.units import whole_blocks
from irispad.learning.calibration import probability
from irispad.learning.splits import subject_folds

PAPER_SIGMAS = {"sas1": 1.0, "sas2": 2.0}
"""Section 5.2."""

_SIGMAS_TRIED = (0.5, 1.0, 2.0, 4.0, 8.0)
_FOLDS = 3


@dataclass(frozen=True)
class Rigas2015(GazeMethod):
    """It knows print attacks only."""

    name: ClassVar[str] = "rigas2015"

    scenario: str = "both"
    """`sas1` or `sas2` takes the paper's sigma for it, and simulates only that attack."""
    sigma: str = ""
    """A number, or `cv` to choose by cross-validation, which is the default when the scenario is `both`."""
    whole_if_no_unit: bool = False
    """For the paper's noise sweep: a recording with no unit counts as one, instead of getting no response."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.scenario not in (*PAPER_SIGMAS, "both"):
            raise UsageError(f"the parameter scenario must be sas1, sas2 or both, not {self.scenario!r}")
        try:
            if self.sigma not in ("", "cv") and not 0 < float(self.sigma) < math.inf:
                raise ValueError
        except ValueError:
            raise UsageError(
                f"the parameter sigma must be a positive number or cv, not {self.sigma!r}"
            ) from None

    def measure(self, presentation: Recording, weights: Weights) -> Floats:
        recording = self.screened(presentation)
        units = self.units(recording)
        if not len(units) and self.whole_if_no_unit:
            units = whole_blocks(recording)
        return unit_features(recording, units, self.floor_deg)

    def variants(
        self,
        presentation: Recording,
        weights: Weights,
        real_species: frozenset[str],
        rng: np.random.Generator,
    ) -> Iterator[tuple[str, Recording]]:
        if real_species:
            yield from ((BONA_FIDE, blinking) for blinking in self.attack_variants(presentation, rng))
        else:
            prints = [f"print_{name}" for name in PAPER_SIGMAS if self.scenario in (name, "both")]
            yield from self.simulated(presentation, [BONA_FIDE, *prints], rng)

    def fit(self, samples: Samples, weights: Weights, seed: int) -> Weights:
        if self.sigma == "cv" or (not self.sigma and self.scenario == "both"):
            sigma = min(_SIGMAS_TRIED, key=lambda tried: _left_out_error(samples, tried, seed))
        else:
            sigma = float(self.sigma or PAPER_SIGMAS[self.scenario])
        return weights.adding(fit_svm(samples.vectors, samples.is_attack, sigma))

    def score(self, vectors: Floats, weights: Weights) -> Floats:
        return probability(svm_decision(vectors, weights))

    def describe(self, weights: Weights) -> dict[str, str]:
        return super().describe(weights) | {"Kernel": f"Gaussian, sigma {float(weights['svm_sigma']):g}"}


def _left_out_error(samples: Samples, sigma: float, seed: int) -> float:
    """APCER plus BPCER at the SVM's own boundary, on subjects left out."""
    wrong = np.zeros(len(samples), dtype=bool)
    for fold in subject_folds(samples.subjects, samples.species, _FOLDS, seed):
        training = samples[~fold]
        if 0 < training.is_attack.sum() < len(training):
            machine = Weights(fit_svm(training.vectors, training.is_attack, sigma))
            wrong[fold] = (svm_decision(samples.vectors[fold], machine) >= 0) != samples.is_attack[fold]
    return float(wrong[samples.is_attack].mean() + wrong[~samples.is_attack].mean())
