"""The default segmenter: a small U-Net's maps of the visible iris, the iris disc and the pupil disc."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from irispad.core.arrays import Array, Flags
from irispad.core.errors import NoResponseError
from irispad.image.circle_fit import fit_circle
from irispad.image.geometry import NO_EYE, Circle, Eye, shrunk
from irispad.image.runtime import Network

INPUT_WIDTH, INPUT_HEIGHT = 128, 96
"""The maps come out at half this size."""
MASK_SIDE, MASK_RADII = 128, 1.25
"""The mask comes from a copy of the network that is trained on squares reaching this far from the centre."""

_SMALLEST_RADIUS_IN_MAP = 7.0
_CLOSE_UP_RADII = 2.1
_LEAST_VISIBLE_SHARE = 0.2
_SMALLEST_PUPIL = 0.08


@dataclass(frozen=True)
class _Look:
    """The network's answer for one rectangle of the frame."""

    maps: Array
    """Log-odds of visible iris, iris disc and pupil disc."""
    eye_log_odds: float
    to_frame: Array
    """The 2x3 transform from map pixels to the frame's."""


def find_eye(pixels: Array, network: Network, masker: Callable[[], Network]) -> Eye:
    """Both circles and the mask, or `NoResponseError`. A small iris gets a second, closer look."""
    look = _look(pixels, network, 0, 0)
    iris = _outline(look.maps[1], alone=True)
    if iris and iris.r < _SMALLEST_RADIUS_IN_MAP and look.to_frame[0, 0] > 2:
        look = _close_up(pixels, network, iris.transformed(look.to_frame))
        iris = _outline(look.maps[1])
    pupil = _outline(look.maps[2])
    if look.eye_log_odds < 0 or iris is None or pupil is None:
        raise NoResponseError(NO_EYE)
    if pupil.error(iris._replace(r=pupil.r)) + pupil.r > iris.r or pupil.r < _SMALLEST_PUPIL * iris.r:
        raise NoResponseError(NO_EYE)
    visible_share = np.count_nonzero(look.maps[0] > 0) / (np.pi * (iris.r**2 - pupil.r**2))
    if visible_share < _LEAST_VISIBLE_SHARE:
        raise NoResponseError("eye closed, or nearly: too little of the iris shows")
    iris = iris.transformed(look.to_frame)
    return Eye(
        pupil.transformed(look.to_frame), iris, partial(_mask, pixels, masker, iris), float(visible_share)
    )


def _look(part: Array, network: Network, left: int, top: int) -> _Look:
    height, width = part.shape
    small = shrunk(part, min(INPUT_WIDTH / width, INPUT_HEIGHT / height))
    rows, columns = small.shape
    pad_y, pad_x = (INPUT_HEIGHT - rows) // 2, (INPUT_WIDTH - columns) // 2
    pads = pad_y, INPUT_HEIGHT - rows - pad_y, pad_x, INPUT_WIDTH - columns - pad_x
    maps, eye_log_odds = network(cv2.copyMakeBorder(small, *pads, cv2.BORDER_REPLICATE))
    across, down = width / columns, height / rows
    to_frame = np.array(
        [[2 * across, 0, left + (1 - pad_x) * across - 0.5], [0, 2 * down, top + (1 - pad_y) * down - 0.5]]
    )
    return _Look(maps, float(eye_log_odds[0]), to_frame)


def _close_up(pixels: Array, network: Network, iris: Circle) -> _Look:
    down = max(8.0, _CLOSE_UP_RADII * iris.r)
    across = down * INPUT_WIDTH / INPUT_HEIGHT
    left = int(np.clip(iris.x - across, 0, pixels.shape[1] - 8))
    top = int(np.clip(iris.y - down, 0, pixels.shape[0] - 8))
    part = pixels[top : max(top + 8, int(iris.y + down)), left : max(left + 8, int(iris.x + across))]
    return _look(part, network, left, top)


def _mask(pixels: Array, masker: Callable[[], Network], iris: Circle) -> Flags:
    def square_to_frame(side: int, circle: Circle) -> Array:
        step = 2 * MASK_RADII * circle.r / side
        return np.array(
            [[step, 0, circle.x - step * (side - 1) / 2], [0, step, circle.y - step * (side - 1) / 2]]
        )

    small = shrunk(pixels, min(1, MASK_SIDE / (2 * MASK_RADII * iris.r)))
    in_small = iris.resized(small.shape[1] / pixels.shape[1], small.shape[0] / pixels.shape[0])
    square = cv2.warpAffine(
        small,
        square_to_frame(MASK_SIDE, in_small),
        (MASK_SIDE, MASK_SIDE),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    network = masker()
    visible = network(square)[0][0] + network(square[:, ::-1].copy())[0][0, :, ::-1]
    to_frame = square_to_frame(len(visible), iris)
    return np.asarray(cv2.warpAffine(visible, to_frame, pixels.shape[::-1], borderValue=-20) > 0)


def _outline(log_odds: Array, alone: bool = False) -> Circle | None:
    """The circle through the zero crossings around the largest blob. The map's own edge adds none."""
    blob = log_odds > 0
    count, labels = cv2.connectedComponents(blob.view(np.uint8), connectivity=4)
    if count > 2:
        areas = np.bincount(labels[blob])
        # A verdict on one eye says nothing of the other, which may be the one that is matched.
        if alone and np.sort(areas)[-2] > max(6, 0.5 * areas.max()):
            raise NoResponseError("more than one eye found: give one eye an image")
        blob = labels == areas.argmax()
    rows, left = (blob[:, 1:] != blob[:, :-1]).nonzero()
    above, columns = (blob[1:] != blob[:-1]).nonzero()
    if len(rows) + len(above) < 4 or not len(rows) or not len(above):
        return None
    before, upper = log_odds[rows, left], log_odds[above, columns]
    x = np.concatenate([left + before / (before - log_odds[rows, left + 1]), columns])
    y = np.concatenate([rows, above + upper / (upper - log_odds[above + 1, columns])])
    circle = fit_circle(x, y)
    return circle if 0 < circle.r < log_odds.shape[1] else None
