"""Circles, and an eye as a segmenter finds it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import as_strided

from irispad.core.arrays import Array, Flags
from irispad.core.errors import NoResponseError
from irispad.image.reading import IrisImage

NO_EYE = "no eye found, or it is closed"
NO_TEXTURE = "the iris shows no texture"
SMALLEST_IRIS_RADIUS = 20.0
LEAST_IRIS_IN_FRAME = 0.7
_BLANK_RADII, _BLANK_STEP = 0.7, 16
_FILL_LEVELS = 0, 128
_LIGHTER_LEVELS = 5
_RIM = np.exp(2j * np.pi * np.arange(60) / 60)


class Circle(NamedTuple):
    """Centre and radius in pixels. The top left pixel's centre is (0, 0), and y grows downwards."""

    x: float
    y: float
    r: float

    def resized(self, factor_x: float, factor_y: float | None = None) -> "Circle":
        """The circle in the image after `cv2.resize` by these factors."""
        factor_y = factor_y or factor_x
        return Circle(
            (self.x + 0.5) * factor_x - 0.5,
            (self.y + 0.5) * factor_y - 0.5,
            self.r * (factor_x + factor_y) / 2,
        )

    def shifted(self, right: float, down: float) -> "Circle":
        return Circle(self.x + right, self.y + down, self.r)

    def transformed(self, matrix: Array) -> "Circle":
        """The circle after a 2x3 similarity transform."""
        (a, b, right), (c, d, down) = matrix.tolist()
        x, y = a * self.x + b * self.y + right, c * self.x + d * self.y + down
        return Circle(x, y, self.r * math.sqrt(abs(a * d - b * c)))

    def distances(self, shape: tuple[int, ...]) -> Array:
        """Each pixel's distance from the centre, as `float32`."""
        across = (np.arange(shape[1], dtype=np.float32) - np.float32(self.x)) ** 2
        down = (np.arange(shape[0], dtype=np.float32) - np.float32(self.y)) ** 2
        return np.asarray(np.sqrt(down[:, None] + across))

    def error(self, truth: "Circle") -> float:
        """Centre error plus radius error, in pixels."""
        return math.hypot(self.x - truth.x, self.y - truth.y) + abs(self.r - truth.r)


@dataclass(frozen=True, eq=False)
class Eye:
    """Pupil and iris, in the pixels of the image that they were found in."""

    pupil: Circle
    iris: Circle
    draw_mask: Callable[[], Flags] = field(repr=False)
    visible_share: float | None = None
    """Roughly how much of the annulus shows, 0 to 1, if the segmenter learned it at no cost."""

    @cached_property
    def mask(self) -> Flags:
        """The visible iris, at the image's size. Drawn on first use, since a verdict does not need it."""
        return self.draw_mask()


def require_known_imagery(image: IrisImage, colour_allowed: bool) -> None:
    """Raise `NoResponseError` for a masked image, and a photograph unless the model was fitted on such."""
    if image.is_masked:
        raise NoResponseError("masked image: the evidence around the iris was painted over")
    if image.is_colour and not colour_allowed:
        raise NoResponseError("colour photograph: this model judges near-infrared images")


def require_judgeable(image: IrisImage, eye: Eye, smallest_radius: float = SMALLEST_IRIS_RADIUS) -> None:
    """Raise `NoResponseError` for an iris too small, partly blank, or too far out of the frame to judge."""
    iris = eye.iris
    if iris.r < smallest_radius:
        raise NoResponseError(f"iris too small: its radius is under {smallest_radius:.0f} px; move closer")
    for row, way in (int(iris.y - _BLANK_RADII * iris.r), -1), (int(iris.y + _BLANK_RADII * iris.r), 1):
        # Decoders fill what a cut-off file lacks with black or grey, in silence if its ending is intact.
        lines = image.pixels[row :: way * _BLANK_STEP].tobytes() if 0 <= row < image.height else b""
        if len(lines) > image.width and lines[0] in _FILL_LEVELS and not lines.strip(lines[:1]):
            raise NoResponseError("part of the iris is blank: the image is cut off or padded")
    if min(iris.x, iris.y, image.width - iris.x, image.height - iris.y) > iris.r:
        return
    rings = complex(iris.x, iris.y) + np.outer((0.65 * iris.r, 0.9 * iris.r), _RIM)
    inside = (np.abs(rings.real - image.width / 2) < image.width / 2) & (
        np.abs(rings.imag - image.height / 2) < image.height / 2
    )
    if inside.mean() < LEAST_IRIS_IN_FRAME:
        raise NoResponseError("iris cut by the frame: centre the eye")


def require_texture(image: IrisImage, eye: Eye) -> None:
    """Raise `NoResponseError` for a drawing, whose ring varies no more than its noise, or a negative."""
    pupil, iris = eye.pupil, eye.iris
    side = max(3, min(int(0.3 * (iris.r - pupil.r)), 13))
    corners = (complex(pupil.x + iris.x - side, pupil.y + iris.y - side) + (pupil.r + iris.r) * _RIM) / 2
    shape = image.height - side + 1, image.width - side + 1, side, side
    windows = as_strided(image.pixels, shape, image.pixels.strides * 2, writeable=False)
    rows = np.minimum(np.maximum(corners.imag.astype(int), 0), windows.shape[0] - 1)
    columns = np.minimum(np.maximum(corners.real.astype(int), 0), windows.shape[1] - 1)
    patches = windows[rows, columns].reshape(len(_RIM), -1).astype(np.float32)
    shades = patches.sum(axis=1) / side**2
    grain = np.sort(np.einsum("ij,ij->i", patches, patches) / side**2 - shades**2)[len(_RIM) // 2]
    shades.sort()
    # Noise alone spreads the middle 80 % of the shades by 2.6 deviations over the patch's side.
    if shades[-len(_RIM) // 10] - shades[len(_RIM) // 10] < 0.5 + 4.5 * abs(grain) ** 0.5 / side:
        raise NoResponseError(NO_TEXTURE)
    reach = max(0.7 * pupil.r, 0.2 * iris.r)
    down, across = (
        slice(max(0, round(at - reach)), round(at + reach), 1 + int(reach / 4)) for at in pupil[1::-1]
    )
    inside = sorted(image.pixels[down, across].tobytes())
    if inside and inside[len(inside) // 2] > shades[len(_RIM) // 2] + _LIGHTER_LEVELS:
        raise NoResponseError("the pupil is lighter than the iris")


def mirrored_crop(pixels: Array, left: int, top: int, width: int, height: int) -> Array:
    """A rectangle of `pixels`, mirrored at the frame's edge where it leaves it."""
    rows, columns = pixels.shape
    pads = max(0, -top), max(0, top + height - rows), max(0, -left), max(0, left + width - columns)
    if not any(pads):
        return pixels[top : top + height, left : left + width]
    padded = cv2.copyMakeBorder(pixels, *pads, cv2.BORDER_REFLECT_101)
    return padded[top + pads[0] : top + pads[0] + height, left + pads[2] : left + pads[2] + width]


def shrunk(pixels: Array, factor: float) -> Array:
    """`pixels` resized by `factor` without aliasing. Halving is far quicker than one area resize."""
    size = max(1, round(pixels.shape[1] * factor)), max(1, round(pixels.shape[0] * factor))
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        pixels = cv2.resize(
            pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2), interpolation=cv2.INTER_LINEAR
        )
    return cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR)
