"""The one picture that the detector network sees, at a scale set by the iris.

Left: the eye. Top right: a strip from pupil to sclera at about a camera's own resolution, where
halftone and lens dots show. Bottom right: the surroundings, with a sheet's edge or a replica's outline.
"""

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle, shrunk

EYE_SIDE, STRIP_WIDTH, STRIP_LENGTH = 160, 64, 96
VIEW_SHAPE = EYE_SIDE, EYE_SIDE + STRIP_WIDTH

# Left, top, width and height, in iris radii from the iris's centre.
EYE_REGION = -1.35, -1.35, 2.7, 2.7
_STRIP_REGION = 0.29, -0.06, STRIP_LENGTH / 112, STRIP_WIDTH / 112
_SURROUNDINGS = -2.8, -2.8, 5.6, 5.6


def detector_view(pixels: Array, iris: Circle) -> Array:
    """The three views side by side, as `uint8` of `VIEW_SHAPE`."""
    view = np.empty(VIEW_SHAPE, np.uint8)
    view[:, :EYE_SIDE] = eye_view(pixels, iris)
    left, top, width, height = _STRIP_REGION
    # The strip runs towards the side of the frame that has more room.
    leftwards = iris.x > pixels.shape[1] / 2
    strip = region(
        pixels, iris, (-left - width if leftwards else left, top, width, height), (STRIP_LENGTH, STRIP_WIDTH)
    )
    view[:STRIP_LENGTH, EYE_SIDE:] = strip.T[:: -1 if leftwards else 1]
    view[STRIP_LENGTH:, EYE_SIDE:] = region(
        pixels, iris, _SURROUNDINGS, (STRIP_WIDTH, EYE_SIDE - STRIP_LENGTH)
    )
    return view


def eye_view(pixels: Array, iris: Circle) -> Array:
    """A square of 2.7 iris radii, `EYE_SIDE` pixels wide."""
    return region(pixels, iris, EYE_REGION, (EYE_SIDE, EYE_SIDE))


def in_eye_view(circle: Circle, iris: Circle) -> Circle:
    """Where a circle of the frame lies in `eye_view`."""
    corner = iris.x + EYE_REGION[0] * iris.r, iris.y + EYE_REGION[1] * iris.r
    return circle.shifted(-corner[0], -corner[1]).resized(EYE_SIDE / (EYE_REGION[2] * iris.r))


def region(
    pixels: Array, iris: Circle, radii: tuple[float, float, float, float], size: tuple[int, int]
) -> Array:
    """A rectangle given in iris radii, resized to `size`. Outside the frame, the edge pixels repeat."""
    left, top = iris.x + radii[0] * iris.r, iris.y + radii[1] * iris.r
    factor = size[0] / (radii[2] * iris.r)
    first_x, first_y = (
        min(max(0, int(at)), extent - 1) for at, extent in zip((left, top), pixels.shape[::-1], strict=True)
    )
    part = pixels[
        first_y : max(first_y + 1, int(top + radii[3] * iris.r) + 2),
        first_x : max(first_x + 1, int(left + radii[2] * iris.r) + 2),
    ]
    resized = shrunk(part, factor)
    pad_x, pad_y = round((first_x - left) * factor), round((first_y - top) * factor)
    resized = resized[min(max(0, -pad_y), len(resized) - 1) :, min(max(0, -pad_x), resized.shape[1] - 1) :]
    pad_x, pad_y = max(0, pad_x), max(0, pad_y)
    bottom, right = max(0, size[1] - pad_y - resized.shape[0]), max(0, size[0] - pad_x - resized.shape[1])
    return cv2.copyMakeBorder(resized, pad_y, bottom, pad_x, right, cv2.BORDER_REPLICATE)[
        : size[1], : size[0]
    ]
