"""Galbally et al. 2012: Hough circles, 22 quality features, SFFS and a diagonal quadratic classifier."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self, cast, get_args

import numpy as np

from irispad.core.arrays import Floats
from irispad.core.errors import NoResponseError, UsageError
from irispad.detectors.method import Method, Samples, Weights
from irispad.image import hough
from irispad.image.features.contrast import local_contrast
from irispad.image.features.frame import Frame
from irispad.image.features.table import FEATURES, NAMES, feature_vector, log_scaled
from irispad.image.geometry import NO_TEXTURE, require_judgeable, require_known_imagery, require_texture
from irispad.image.reading import IrisImage
from irispad.learning.calibration import unsaturated_probability
from irispad.learning.quadratic import attack_evidence, class_moments
from irispad.learning.sffs import Criterion, best_subset, select_subsets

_FARTHEST_DEVIATIONS = 12.0


@dataclass(frozen=True)
class Galbally2012(Method[IrisImage]):
    """`features` (such as `IQF19,IQF22`) skips the selection. A frame size of 0 is taken from the data.

    `scale` is what the densities are fitted to: `linear` features, as in the paper, or their `log`, which
    is nearer to normal for powers and ratios. `auto` is linear with the paper's criterion and else log.
    """

    name = "galbally2012"
    kind = "image"
    segmenter = "hough"

    features: str = ""
    criterion: str = "cv"
    scale: str = "auto"
    max_features: int = len(NAMES)
    iqf13_cell: int = 10
    iqf13_low: float = 20.0
    iqf13_high: float = 60.0
    prints_per_image: int = 2
    frame_width: int = 0
    frame_height: int = 0
    colour: bool = False

    def __post_init__(self) -> None:
        for name in set(self._named_features()) - set(NAMES):
            raise UsageError(f"there is no feature {name!r}; they are IQF1 to IQF22")
        if self.criterion not in get_args(Criterion):
            raise UsageError(f"criterion must be cv or training, not {self.criterion!r}")
        if self.scale not in ("auto", "linear", "log"):
            raise UsageError(f"scale must be auto, linear or log, not {self.scale!r}")
        if min(self.max_features, self.prints_per_image) < 1 or not 5 <= self.iqf13_cell <= 32:
            raise UsageError(
                "max_features and prints_per_image must be at least 1, and iqf13_cell from 5 to 32"
            )

    def _named_features(self) -> list[str]:
        return self.features.upper().replace("+", " ").replace(",", " ").split()

    def _scaled(self, vectors: Floats) -> Floats:
        linear = self.scale == "linear" or (self.scale == "auto" and self.criterion == "training")
        return vectors if linear else log_scaled(vectors)

    def prepared(self, examples: Sequence[IrisImage]) -> tuple[Self, Weights]:
        width, height = Counter((image.width, image.height) for image in examples).most_common(1)[0][0]
        return replace(
            self,
            frame_width=self.frame_width or width,
            frame_height=self.frame_height or height,
            colour=self.colour or 2 * sum(image.is_colour for image in examples) > len(examples),
        ), Weights()

    def measure(self, presentation: IrisImage, weights: Weights) -> Floats:
        if (presentation.width, presentation.height) != (self.frame_width, self.frame_height):
            raise NoResponseError(
                f"frame size {presentation.width}x{presentation.height}: the features are in pixels, "
                f"and this model was fitted on {self.frame_width}x{self.frame_height}"
            )
        require_known_imagery(presentation, self.colour)
        eye = hough.find_eye(presentation.pixels)
        require_judgeable(presentation, eye)
        require_texture(presentation, eye)
        frame = Frame(presentation.pixels, eye)
        wanted = [NAMES[index] for index in weights["selected"]] if "selected" in weights else NAMES
        contrast = partial(local_contrast, cell=self.iqf13_cell, low=self.iqf13_low, high=self.iqf13_high)
        vector = feature_vector(frame, wanted, FEATURES | {"IQF13": contrast})
        if np.count_nonzero(np.isfinite(vector)) < len(wanted):
            raise NoResponseError(NO_TEXTURE)
        return vector

    def variants(
        self,
        presentation: IrisImage,
        weights: Weights,
        real_species: frozenset[str],
        rng: np.random.Generator,
    ) -> Iterator[tuple[str, IrisImage]]:
        from irispad.simulate.image_attacks import IMAGE_ATTACKS, recaptured

        if not real_species:
            eye = hough.find_eye(presentation.pixels)
            for _ in range(self.prints_per_image):
                yield "print", recaptured(presentation, eye, IMAGE_ATTACKS["print"], rng)

    def fit(self, samples: Samples, weights: Weights, seed: int) -> Weights:
        vectors = self._scaled(samples.vectors)
        selected = sorted({NAMES.index(name) for name in self._named_features()})
        if not selected:
            criterion = cast(Criterion, self.criterion)
            found = select_subsets(
                vectors, samples.is_attack, samples.subjects, criterion, self.max_features, seed
            )
            selected = list(best_subset(found))
        means, variances = class_moments(vectors[:, selected], samples.is_attack)
        return weights.adding({"selected": np.array(selected), "means": means, "variances": variances})

    def score(self, vectors: Floats, weights: Weights) -> Floats:
        chosen = self._scaled(vectors[:, weights["selected"]])
        means, variances = weights["means"], weights["variances"]
        evidence = attack_evidence(chosen, means, variances)
        # Far from both classes, the wider density wins. If that is the bona fide one, it proves nothing.
        far = np.abs(chosen - means[0]) > _FARTHEST_DEVIATIONS * np.sqrt(variances[0])
        unfounded = np.any(far & (evidence < 0), axis=1)
        return np.where(unfounded, np.nan, unsaturated_probability(evidence.sum(axis=1)))

    def describe(self, weights: Weights) -> dict[str, str]:
        return {"Features": ", ".join(NAMES[index] for index in weights["selected"])}
