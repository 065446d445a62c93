"""What is found in an image: geometry, features and quality."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from irispad.api.plotting import Plotted
from irispad.core.arrays import Flags
from irispad.core.errors import NoResponseError, UsageError
from irispad.core.values import Kind
from irispad.image import hough, quality
from irispad.image.features.frame import Frame
from irispad.image.features.table import NAMES, feature_vector
from irispad.image.geometry import Circle, Eye
from irispad.image.reading import IrisImage

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SEGMENTERS = ("network", "hough")
COLUMNS = (
    "eye",
    "width",
    "height",
    *(f"{circle}_{part}" for circle in ("pupil", "iris") for part in "xyr"),
    *NAMES,
    *(f"quality_{name}" for name in quality.MEASURES),
    "advice",
)


@dataclass(frozen=True, eq=False)
class ImageMeasurement(Plotted):
    """Circles are in the input's pixels. Without an eye they are None, and `reason` says why."""

    kind: ClassVar[Kind] = "image"
    image: IrisImage = field(repr=False)
    eye: Eye | None
    segmenter: str
    reason: str | None = None

    @property
    def input(self) -> str:
        return self.image.name

    @property
    def width(self) -> int:
        return self.image.width

    @property
    def height(self) -> int:
        return self.image.height

    @property
    def pupil(self) -> Circle | None:
        return self.eye.pupil if self.eye else None

    @property
    def iris(self) -> Circle | None:
        return self.eye.iris if self.eye else None

    @property
    def mask(self) -> Flags:
        """The visible iris, at the input's size."""
        return self.eye.mask if self.eye else np.zeros(self.image.pixels.shape, dtype=bool)

    @cached_property
    def features(self) -> dict[str, float]:
        """`IQF1` to `IQF22`; NaN for one that is undefined, or needs circles that were not found."""
        return dict(zip(NAMES, feature_vector(Frame(self.image.pixels, self.eye)).tolist(), strict=True))

    @cached_property
    def quality(self) -> dict[str, float]:
        """The ISO/IEC 29794-6 measures."""
        return quality.quality_measures(self.image.pixels, self.eye)

    @property
    def advice(self) -> list[str]:
        """What to change for a better capture."""
        return quality.advice(self.quality)

    def to_dict(self) -> dict[str, Any]:
        """The keys of `irispad measure --json`."""
        return {
            "input": self.input,
            "kind": self.kind,
            **({"eye": self.image.eye} if self.image.eye else {}),
            "width": self.width,
            "height": self.height,
            "pupil": self.pupil and self.pupil._asdict(),
            "iris": self.iris and self.iris._asdict(),
            "features": _without_nan(self.features),
            "quality": _without_nan(self.quality),
            "advice": "; ".join(self.advice) or None,
            "reason": self.reason,
        }

    def summary(self) -> str:
        """One line for people."""
        if not self.eye:
            return f"{self.width}x{self.height}"
        circles = (
            f"{name} ({c.x:.1f}, {c.y:.1f}) r {c.r:.1f}"
            for name, c in (("pupil", self.eye.pupil), ("iris", self.eye.iris))
        )
        return f"{self.width}x{self.height}, {', '.join(circles)}"

    def figure(self) -> "Figure":
        """The circles, the features' regions, the spectrum and the built-in model's evidence."""
        from irispad.api.plot_image import image_figure

        return image_figure(self)


def _without_nan(values: Mapping[str, float]) -> dict[str, float | None]:
    return {name: float(value) if math.isfinite(value) else None for name, value in values.items()}


def find_eye(image: IrisImage, segmenter: str) -> Eye:
    """The eye by the named segmenter, or `NoResponseError`."""
    if segmenter == "hough":
        return hough.find_eye(image.pixels)
    if segmenter != "network":
        raise UsageError(f"there is no segmenter {segmenter!r}; choose from: {', '.join(SEGMENTERS)}")
    from irispad.detectors import builtin, network

    return network.find_eye(image, builtin.builtin_model().weights)


def measure_image(image: IrisImage, segmenter: str) -> ImageMeasurement:
    try:
        return ImageMeasurement(image, find_eye(image, segmenter), segmenter)
    except NoResponseError as refusal:
        return ImageMeasurement(image, None, segmenter, str(refusal))
