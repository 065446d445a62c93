"""The pupil and the glint in each frame, to a fraction of a pixel. Points are complex: x + iy."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import NoResponseError
from irispad.image.geometry import NO_EYE, Circle, Eye
from irispad.image.reading import IrisImage
from irispad.video.clip import Frame

_SECONDS_BETWEEN_SEARCHES = 0.25
_RAYS, _STEPS = 64, 33
_ANGLES = np.arange(_RAYS) * (2 * np.pi / _RAYS)
_DIRECTIONS = np.exp(1j * _ANGLES).astype(np.complex64)[:, None]
# An outline's radius by angle: its mean, the shift of its centre, and its ovalness.
_HARMONICS = np.column_stack(
    [np.ones(_RAYS), *(wave(turns * _ANGLES) for turns in (1, 2) for wave in (np.cos, np.sin))]
)
_HOLD = np.diag([1e-3, 1e-3, 1e-3, 0.5, 0.5])
_ACROSS = np.linspace(-1, 1, _STEPS, dtype=np.float32)
_LEAST_SUPPORT = 0.55
_LEAST_RISE = 3.0
_GLINT_REACH = 0.7
_LEAST_GLINT_RISE = 45


@dataclass(frozen=True)
class Sighting:
    """An open eye in one frame."""

    pupil: Circle
    iris: Circle
    glint: complex | None
    support: float
    """The share of the pupil's outline that was seen; a lid lowers it."""


def centre(circle: Circle) -> complex:
    return complex(circle.x, circle.y)


class Tracker:
    """Follows the pupil's edge from frame to frame. The segmenter finds it again after a blink or a jump."""

    def __init__(self, find_eye: Callable[[IrisImage], Eye]) -> None:
        self._find_eye = find_eye
        self._last: Sighting | None = None
        self._ovalness = np.zeros(2)
        self._searched_s = -np.inf
        self.refusal = NO_EYE
        """Why the segmenter last found nothing."""

    def update(self, frame: Frame) -> Sighting | None:
        """The eye in the next frame, or None while it is shut or away."""
        found = None
        if self._last and frame.time_s - self._searched_s < _SECONDS_BETWEEN_SEARCHES:
            found = self._refined(frame.image.pixels, self._last.pupil, self._last.iris, follows=True)
        if found is None:
            self._searched_s = frame.time_s
            try:
                eye = self._find_eye(frame.image)
                found = self._refined(frame.image.pixels, eye.pupil, eye.iris, follows=False)
            except NoResponseError as refusal:
                self.refusal = str(refusal)
        self._last = found
        return found

    def _refined(self, pixels: Array, rough: Circle, iris: Circle, follows: bool) -> Sighting | None:
        pupil, ovalness = rough, self._ovalness
        for band in (0.4, 0.22):
            outline = _outline(pixels, pupil, ovalness, band * pupil.r + 1.5)
            if outline is None:
                return None
            pupil, ovalness, support = outline
        if not 0.12 * iris.r < pupil.r < 0.85 * iris.r or (follows and abs(pupil.r / rough.r - 1) > 0.12):
            return None
        self._ovalness = ovalness
        moved = centre(pupil) - centre(rough)
        iris = iris.shifted(moved.real, moved.imag) if follows else iris
        expected = centre(pupil)
        if self._last and self._last.glint is not None:
            # A turning eye moves its glint about half as far as its pupil, and a moving head as far.
            expected = self._last.glint + 0.75 * (centre(pupil) - centre(self._last.pupil))
        return Sighting(pupil, iris, _glint(pixels, pupil, iris, expected), support)


def _outline(
    pixels: Array, rough: Circle, ovalness: Array, band: float
) -> tuple[Circle, Array, float] | None:
    """The oval through each ray's steepest rise: its circle, its ovalness and the share of rays on it."""
    expected = rough.r * (1 + _HARMONICS[:, 3:] @ ovalness)
    points = _DIRECTIONS * (expected.astype(np.float32)[:, None] + np.float32(band) * _ACROSS)
    reach = int(1.3 * rough.r + band) + 3
    left, top = max(0, int(rough.x) - reach), max(0, int(rough.y) - reach)
    near = pixels[top : max(0, int(rough.y) + reach), left : max(0, int(rough.x) + reach)]
    if min(near.shape) < 4:
        return None
    smooth = cv2.blur(near.astype(np.float32), (2 * int(rough.r / 22) + 3,) * 2)
    columns, rows = points.real + np.float32(rough.x - left), points.imag + np.float32(rough.y - top)
    profiles = cv2.remap(smooth, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    dark, light = np.sort(profiles[:, (0, -1)], axis=0)[_RAYS // 2].tolist()
    if light - dark < _LEAST_RISE:
        return None
    # A glint beside the edge would pull it, so a ray through one has no say.
    clear = (profiles.max(axis=1) < light + max(25, light - dark)) & (profiles[:, 0] < light)
    slopes = profiles[:, 4:] - profiles[:, :-4]
    steepest = slopes.argmax(axis=1)
    peaks = slopes.max(axis=1)
    weights = np.maximum(slopes - 0.5 * peaks[:, None], 0)
    weights *= np.abs(np.arange(_STEPS - 4) - steepest[:, None]) <= 6
    offsets = band * (weights @ _ACROSS[2:-2]) / (weights.sum(axis=1) + 1e-6)
    is_edge = clear & (peaks > 0.35 * np.sort(peaks)[_RAYS // 2]) & (steepest > 0) & (steepest < _STEPS - 5)

    tolerance = 0.035 * rough.r + 0.3
    trust = is_edge.astype(float)
    for slack in (3, 1.5, 1):
        weighted = _HARMONICS.T * trust
        change = np.linalg.solve(weighted @ _HARMONICS + _HOLD, weighted @ offsets)
        misses = np.abs(offsets - _HARMONICS @ change) / tolerance
        trust = is_edge / (1 + (misses / slack) ** 4)
    support = np.count_nonzero(is_edge & (misses < 1.5)) / _RAYS
    pupil = Circle(rough.x + float(change[1]), rough.y + float(change[2]), rough.r + float(change[0]))
    if support < _LEAST_SUPPORT or pupil.r < 2:
        return None
    return pupil, np.clip((ovalness * rough.r + change[3:]) / pupil.r, -0.2, 0.2), support


def _glint(pixels: Array, pupil: Circle, iris: Circle, expected: complex) -> complex | None:
    """The centroid of the small bright spot on the cornea that is nearest to where one is expected."""
    reach = _GLINT_REACH * iris.r
    left, top = max(0, int(pupil.x - reach)), max(0, int(pupil.y - reach))
    near = pixels[top : max(0, int(pupil.y + reach)), left : max(0, int(pupil.x + reach))]
    if not near.size:
        return None
    usual, brightest = cv2.mean(near)[0], int(near.max())
    if brightest - usual < max(_LEAST_GLINT_RISE, 0.55 * min(2 * usual, 255 - usual)):
        return None
    level = int(usual + 0.65 * (brightest - usual))
    above = cv2.subtract(near, np.full(1, level, float))
    spots = []
    for contour in cv2.findContours(above, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        middle = complex(left + x + width / 2, top + y + height / 2)
        if max(width, height) < 0.35 * iris.r and abs(middle - centre(pupil)) < reach:
            spots.append((abs(middle - expected), x, y, width, height))
    for _, x, y, width, height in sorted(spots):
        spot = above[y : y + height, x : x + width]
        if spot.max() > 0.5 * (brightest - level):
            moments = cv2.moments(spot)
            return complex(
                left + x + moments["m10"] / moments["m00"], top + y + moments["m01"] / moments["m00"]
            )
    return None
