"""The iris between two circles, and the part of it that grey levels show to be uncovered."""

from functools import cached_property

import cv2
import numpy as np

from irispad.core.arrays import Array, Flags
from irispad.image.geometry import Circle

_LEVELS = np.arange(256)


class Annulus:
    """The pixels inside the iris circle and outside the pupil circle, within their bounding box."""

    def __init__(self, pixels: Array, pupil: Circle, iris: Circle) -> None:
        left, top = max(0, int(iris.x - iris.r)), max(0, int(iris.y - iris.r))
        self.window = (
            slice(top, max(top, int(iris.y + iris.r) + 2)),
            slice(left, max(left, int(iris.x + iris.r) + 2)),
        )
        self.pixels: Array = pixels[self.window]
        self.pupil, self.iris = pupil.shifted(-left, -top), iris.shifted(-left, -top)
        self.from_pupil: Array = self.pupil.distances(self.pixels.shape)
        self.inside: Flags = (self.iris.distances(self.pixels.shape) <= iris.r) & (self.from_pupil > pupil.r)
        self.area = int(np.count_nonzero(self.inside))

    def histogram(self, where: Flags) -> Array:
        return (
            cv2.calcHist([self.pixels], [0], where.view(np.uint8), [256], [0, 256]).ravel().astype(np.int64)
        )

    @cached_property
    def iris_like_levels(self) -> Flags:
        """Which grey levels lie near those within 30 degrees of the horizontal, where lids seldom reach.

        Near is three robust deviations from their median, and at least 10 levels.
        """
        rows, columns = self.pixels.shape
        across = np.abs(np.arange(columns) - self.iris.x) * np.tan(np.pi / 6)
        beside = np.abs(np.arange(rows) - self.iris.y)[:, None] <= across
        counts = self.histogram(self.inside & beside)
        if not counts.any():
            return np.zeros(256, dtype=bool)
        deviations = np.abs(_LEVELS - _median(_LEVELS, counts))
        order = np.argsort(deviations)
        return np.asarray(deviations <= max(10.0, 3 * 1.4826 * _median(deviations[order], counts[order])))


def _median(ordered_values: Array, counts: Array) -> float:
    running = np.cumsum(counts)
    middle = np.searchsorted(running, [(running[-1] + 1) // 2, running[-1] // 2 + 1])
    return float(ordered_values[middle].mean())


def unoccluded_iris(pixels: Array, pupil: Circle, iris: Circle) -> Flags:
    """A mask of the frame's size, from grey levels alone: rough where lids are as grey as the iris."""
    annulus = Annulus(pixels, pupil, iris)
    iris_like = annulus.iris_like_levels[annulus.pixels].view(np.uint8)
    mask = np.zeros(pixels.shape, dtype=bool)
    mask[annulus.window] = annulus.inside & (
        cv2.medianBlur(iris_like, min(255, 2 * int(0.05 * iris.r) + 1)) > 0
    )
    return mask
