"""What moved between two frames, beyond the motion of one sheet.

Patches of the iris and its surroundings are followed by optical flow. One robust regression explains their
moves by a sheet that may shift, turn, tilt and bend (a quadratic in x and y), and by what no sheet does:
the iris sliding under the lids, and stretching with the pupil. All constants are ours.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import shrunk
from irispad.video.clip import Frame
from irispad.video.tracking import Sighting, centre

_RADIUS = 44.0
"""Of the iris, in the pictures that are compared."""
_SIDE = 200
_MIDDLE = complex(_SIDE / 2, _SIDE / 2)
_PATCH = 11
_FEWEST_ON_IRIS = 12
_DEVIATIONS = 3.0
_SHEET_TERMS = 6
# In squared grey levels a pixel: a patch with this much gradient gets half the weight of the best.
_TELLING_TEXTURE = 12.0
_LEAST_NOISE = 0.02
_BEND_COST = 0.3


def _ring(count: int, turned: float = 0.0) -> Array:
    return np.exp(2j * np.pi * (np.arange(count) + turned) / count)


_AROUND = np.concatenate([1.3 * _ring(24), 1.55 * _ring(24, 0.5), 1.85 * _ring(24)])
_LIMBUS = _ring(24)[np.abs(_ring(24).imag) < 0.55]
_SPOKES = np.concatenate([_ring(14), _ring(18, 0.5), _ring(18)])
# Well away from the pupil, where a hole in a print would show the living iris behind it.
_DEPTHS = np.repeat([0.42, 0.6, 0.78], [14, 18, 18])


@dataclass(frozen=True)
class Change:
    """Lengths are in iris radii."""

    own_motion: float
    """How far the iris slid or stretched, less what noise explains."""
    slip: float
    """How far the pupil moved without the iris, less what a living eye's optics explain."""
    pupil_growth: float
    """The log of the pupil's size against the sheet's, over the same in the first frame."""
    misfit: float
    """The median of the patches' moves that neither sheet nor eye explains."""


class KeyFrame:
    """A frame that later ones are compared with."""

    def __init__(self, frame: Frame, eye: Sighting) -> None:
        self.time_s, self._eye = frame.time_s, eye
        self._zoom = _RADIUS / eye.iris.r
        self._picture, self._origin = self._close_up(frame.image.pixels, centre(eye.iris))
        pupil = (centre(eye.pupil) - centre(eye.iris)) / eye.iris.r
        edge = pupil + _SPOKES * eye.pupil.r / eye.iris.r
        places = np.concatenate([edge + _DEPTHS * (_SPOKES - edge), _LIMBUS, _AROUND])
        padding = np.zeros(len(_LIMBUS) + len(_AROUND))
        stretch = np.concatenate([_SPOKES * (1 - _DEPTHS), padding])
        on_iris = np.arange(len(places)) < len(places) - len(_AROUND)
        in_frame = self._inside(centre(eye.iris) + eye.iris.r * places, frame.image.pixels)
        if eye.glint is not None:
            in_frame &= np.abs(centre(eye.iris) + eye.iris.r * places - eye.glint) > 0.22 * eye.iris.r
        self._places, self._on_iris = places[in_frame], on_iris[in_frame]
        self._points = (centre(eye.iris) + eye.iris.r * self._places - self._origin) * self._zoom + _MIDDLE
        self._design = _design(self._places, self._on_iris, stretch[in_frame])
        self._pupil_design = _design(np.array([pupil]), np.ones(1), np.zeros(1))[0]
        self._whitening = _whitening(self._picture, self._points)

    def _inside(self, points: Array, pixels: Array) -> Array:
        margin, (height, width) = 0.8 * _PATCH / self._zoom, pixels.shape
        across, down = np.abs(points.real - width / 2), np.abs(points.imag - height / 2)
        return np.asarray((across < width / 2 - margin) & (down < height / 2 - margin))

    def _close_up(self, pixels: Array, at: complex) -> tuple[Array, complex]:
        """The texture around a point, free of the light's level, and the point of the frame at its middle."""
        halvings = max(0, int(np.log2(1 / self._zoom)))
        step = 2**halvings
        even = pixels[: len(pixels) // step * step, : pixels.shape[1] // step * step]
        small = cv2.GaussianBlur(shrunk(even, 1 / step), (3, 3), 0)
        pitch = 1 / (self._zoom * step)
        corner = (at + 0.5 + 0.5j) / step - (0.5 + 0.5j) - pitch * _MIDDLE
        picture = cv2.warpAffine(
            small,
            np.array([[pitch, 0, corner.real], [0, pitch, corner.imag]]),
            (_SIDE, _SIDE),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        ).astype(np.float32)
        local = cv2.blur(picture, (9, 9))
        return cv2.convertScaleAbs(
            np.clip(cv2.divide(picture + 12, local + 12), 0.6, 1.4), alpha=318, beta=-190.5
        ), at

    def change_to(self, frame: Frame, eye: Sighting) -> Change | None:
        """None if too few patches could be followed."""
        moved = centre(eye.pupil) - centre(self._eye.pupil)
        picture, origin = self._close_up(frame.image.pixels, self._origin + moved)
        if not len(self._points):
            return None
        starts = self._points.astype(np.complex64).view(np.float32).reshape(-1, 1, 2)
        ends, followed, _ = cv2.calcOpticalFlowPyrLK(
            self._picture, picture, starts, starts.copy(), winSize=(_PATCH, _PATCH), maxLevel=2
        )
        flow = (ends - starts).reshape(-1, 2).astype(float)
        arrived = (self._points + flow @ (1, 1j) - _MIDDLE) / self._zoom + origin
        usable = followed.ravel().astype(bool) & self._inside(arrived, frame.image.pixels)
        if np.count_nonzero(usable & self._on_iris) < _FEWEST_ON_IRIS:
            return None
        terms, covariance, misfit = _robust_fit(
            self._design[usable], flow[usable], self._whitening[usable], self._on_iris[usable]
        )
        errors = np.sqrt(np.diag(covariance))
        slide = float(np.hypot(*terms[-3:-1]))

        # The close-up follows the pupil, so an iris that keeps up with it has no flow at the pupil.
        slip = np.hypot(*self._pupil_design @ terms)
        doubt = _DEVIATIONS * np.sqrt(np.diag(self._pupil_design @ covariance @ self._pupil_design.T).max())
        # The pupil lies behind the cornea, which magnifies its moves, and it does not widen evenly.
        explained = 0.5 * slide + 0.4 * abs(eye.pupil.r - self._eye.pupil.r) * self._zoom
        scale = 1 + (terms[1] + terms[_SHEET_TERMS + 2]) / (2 * _RADIUS)
        if not 0.7 < scale < 1.4:
            return None
        growth = np.log(eye.pupil.r / (self._eye.pupil.r * scale))
        # An iris stretches the way that its pupil does, and about as far. Compression's errors do neither.
        stretch = min(
            _beyond_doubt(terms[-1] * np.sign(growth), errors[-1]), 2 * abs(growth) * eye.pupil.r * self._zoom
        )
        own_motion = max(_beyond_doubt(slide, errors[-3:-1].max()), stretch)
        return Change(
            max(0.0, own_motion) / _RADIUS,
            max(0.0, slip - doubt - explained) / _RADIUS,
            float(growth),
            misfit / _RADIUS,
        )


def _beyond_doubt(estimate: float, error: float) -> float:
    """Less its standard error; but a small move that is two errors clear of none is worth more."""
    return max(estimate - error, 2.5 * (estimate - 2 * error))


def _design(places: Array, on_iris: Array, stretch: Array) -> Array:
    """By patch, axis and term: the sheet's terms for x and for y, the iris's slide in both, its stretch."""
    x, y = places.real, places.imag
    design = np.zeros((len(places), 2, 2 * _SHEET_TERMS + 3))
    design[:, 0, :_SHEET_TERMS] = design[:, 1, _SHEET_TERMS:-3] = np.column_stack(
        [x**0, x, y, x * x, x * y, y * y]
    )
    design[:, 0, -3] = design[:, 1, -2] = on_iris
    design[:, :, -1] = np.column_stack([stretch.real, stretch.imag])
    return design


def _whitening(picture: Array, points: Array) -> Array:
    """For each patch, the 2x2 weights of its flow: an edge tells only of motion across it."""
    across, down = (cv2.Sobel(picture, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    at = np.rint(points.imag).astype(int), np.rint(points.real).astype(int)
    xx, xy, yy = (cv2.blur(it, (_PATCH, _PATCH))[at] for it in (across * across, across * down, down * down))
    strengths, directions = np.linalg.eigh(np.array([[xx, xy], [xy, yy]], float).transpose(2, 0, 1))
    strengths = np.maximum(strengths, 0)
    return np.asarray(
        np.sqrt(strengths / (strengths + _TELLING_TEXTURE))[..., None] * directions.transpose(0, 2, 1)
    )


def _robust_fit(design: Array, flow: Array, whitening: Array, on_iris: Array) -> tuple[Array, Array, float]:
    """The terms, their covariance and the median miss. Lashes, lids and reflections lose weight."""
    start = np.zeros(design.shape[2])
    iris = np.median(flow[on_iris], axis=0)
    around = iris if on_iris.all() else np.median(flow[~on_iris], axis=0)
    start[[0, _SHEET_TERMS]], start[-3:-1] = around, iris - around
    rows, targets = whitening @ design, (whitening @ flow[..., None])[..., 0]
    stiffness = np.diag([*[1e-4, 1e-4, 1e-4, _BEND_COST, _BEND_COST, _BEND_COST] * 2, 1e-2, 1e-2, 1e-2])
    terms, flat = start, rows.reshape(-1, len(start))
    for _ in range(5):
        misses = np.hypot(*(targets - rows @ terms).T)
        noise = max(_LEAST_NOISE, float(np.sort(misses)[len(misses) // 2]))
        weighted = flat.T * np.repeat(1 / (1 + (misses / (2.5 * noise)) ** 2) ** 2, 2)
        inverse = np.linalg.inv(weighted @ flat + stiffness)
        terms = inverse @ (weighted @ targets.ravel())
    return terms, noise**2 * inverse, noise
