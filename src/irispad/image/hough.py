"""Pupil and iris by circular Hough transform, coarse to fine. No weights and no radius range are needed.

1. On a thumbnail, edges vote along their gradients for centres of dark circles.
2. Around each likely centre, circles collect votes on log-polar rays, where one table of offsets serves
   every radius. The pair of pupil and iris with the most support wins.
3. On a larger picture, each circle is fitted to sub-pixel edge points.

The paper names the transform and nothing more, so every constant here is ours.
"""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from irispad.core.arrays import Array
from irispad.core.errors import NoResponseError
from irispad.image.circle_fit import fit_circle
from irispad.image.geometry import NO_EYE, Circle, Eye, shrunk
from irispad.image.occlusion_mask import unoccluded_iris

_THUMBNAIL_PIXELS = 160 * 120
_MOST_VOTERS = 900
_CANDIDATES = 3
_VOTE_RADII = np.concatenate([np.arange(3, 16), np.arange(16, 36, 1.5)]).astype(np.float32)
# Near a logarithm, so that a dark iris's pupil edge weighs as much as a bright lash's.
_COMPRESSED = np.log(np.arange(256, dtype=np.float32) + 20)

_LEAST_PUPIL_SUPPORT = 0.5
_LEAST_IRIS_SUPPORT = 0.25
_LEAST_INNER_SCORE = 0.12
_LEAST_CONTRAST = 0.08
_LEAST_CONFIDENCE = 1.0


class _Rays:
    """Rays from a centre, sampled at radii that grow by a constant ratio."""

    def __init__(self, degrees: Array, step: float, offsets_x: Array, offsets_y: Array) -> None:
        self.step = step
        self.directions = np.exp(1j * np.radians(degrees))
        self.cos = self.directions.real.astype(np.float32)[:, None]
        self.sin = self.directions.imag.astype(np.float32)[:, None]
        self.offsets = (offsets_x[None] + 1j * offsets_y[:, None]).ravel()
        # Where each ray meets a unit circle whose centre is at each offset.
        turned = self.offsets[:, None] * self.directions.conj()
        shifts = np.rint(np.log(turned.real + np.sqrt(1 - turned.imag**2)) / step).astype(np.intp)
        self.margin = int(np.abs(shifts).max())
        self.shifts = shifts + self.margin

    def sample(self, levels: Array, x: float, y: float, radii: Array) -> Array:
        columns, rows = self.cos * radii + np.float32(x), self.sin * radii + np.float32(y)
        return cv2.remap(levels, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def votes(
        self, levels: Array, x: float, y: float, low: float, high: float, half_vote: float
    ) -> tuple[Array, Array]:
        """Each ray's vote, from -1 to 1, by offset, ray and radius; and those radii.

        A rise of `half_vote` earns half a vote, and no rise more than one, so no single lash decides.
        """
        count = max(1, int(np.log(high / low) / self.step))
        radii = low * np.exp(
            self.step * np.arange(-self.margin - 1, count + self.margin + 1, dtype=np.float32)
        )
        profiles = self.sample(levels, x, y, radii)
        rises = profiles[:, 2:] - profiles[:, :-2]
        votes = rises / (np.abs(rises) + half_vote)
        windows = sliding_window_view(votes, count, axis=1)
        return windows[np.arange(len(votes)), self.shifts], radii[self.margin + 1 :][:count]

    def best(self, scores: Array, x: float, y: float, radii: Array) -> tuple[Circle, float]:
        offset, index = divmod(int(scores.argmax()), scores.shape[1])
        radius = float(radii[index])
        centre = complex(x, y) + complex(self.offsets[offset]) * radius
        return Circle(centre.real, centre.imag, radius), float(scores[offset, index])


_AROUND = _Rays(np.arange(0, 360, 11.25), 0.08, np.linspace(-0.3, 0.3, 7), np.linspace(-0.3, 0.3, 7))
# Lids hide the top and bottom of most irises, so only rays to the sides vote. y grows downwards.
_SIDE_DEGREES = np.linspace(-22, 56, 16)
_SIDEWAYS = _Rays(
    np.concatenate([_SIDE_DEGREES, 180 - _SIDE_DEGREES]),
    0.03,
    np.linspace(-0.18, 0.18, 13),
    np.linspace(-0.08, 0.08, 3),
)
_ECCENTRICITY_COST = (5 * _SIDEWAYS.offsets.real**2 + 10 * _SIDEWAYS.offsets.imag**2)[:, None]


@dataclass(frozen=True)
class _Candidate:
    pupil: Circle
    iris: Circle
    score: float


def find_eye(pixels: Array) -> Eye:
    """Both circles, or `NoResponseError` when no pair has enough support."""
    scale = (_THUMBNAIL_PIXELS / pixels.size) ** 0.5
    medium = shrunk(pixels, 2 * scale) if 2 * scale < 1 else pixels
    thumbnail = shrunk(medium, (_THUMBNAIL_PIXELS / medium.size) ** 0.5)
    levels = _levels(thumbnail, glint_width=5)
    candidates = [
        _with_iris(levels, *pupil) for x, y in _likely_centres(levels) for pupil in _pupils(levels, x, y)
    ]
    to_medium = medium.shape[1] / thumbnail.shape[1], medium.shape[0] / thumbnail.shape[0]
    to_frame = pixels.shape[1] / medium.shape[1], pixels.shape[0] / medium.shape[0]
    for rough in sorted(candidates, key=lambda candidate: -candidate.score)[:2]:
        if circles := _refined(medium, rough.pupil.resized(*to_medium), rough.iris.resized(*to_medium)):
            pupil, iris = (circle.resized(*to_frame) for circle in circles)
            return Eye(pupil, iris, partial(unoccluded_iris, pixels, pupil, iris))
    raise NoResponseError(NO_EYE)


def _levels(pixels: Array, glint_width: int) -> Array:
    """Compressed grey levels, without glints and with thin lashes faded."""
    opened = cv2.morphologyEx(
        cv2.medianBlur(pixels, 3), cv2.MORPH_OPEN, np.ones((glint_width,) * 2, np.uint8)
    )
    closed = cv2.morphologyEx(opened, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return cv2.GaussianBlur(cv2.LUT(closed, _COMPRESSED), (3, 3), 0)


def _likely_centres(levels: Array) -> list[tuple[int, int]]:
    slope_x, slope_y = (cv2.Sobel(levels, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    ridges = cv2.Canny(
        (slope_x * 400).astype(np.int16), (slope_y * 400).astype(np.int16), 30, 30, L2gradient=True
    )
    at = np.flatnonzero(ridges.view(bool))
    across, down = slope_x.ravel()[at], slope_y.ravel()[at]
    strength = np.hypot(across, down)
    if len(at) > _MOST_VOTERS:
        kept = np.argpartition(strength, -_MOST_VOTERS)[-_MOST_VOTERS:]
        at, across, down, strength = at[kept], across[kept], down[kept], strength[kept]
    height, width = levels.shape
    rows, columns = np.divmod(at, width)
    # A margin as wide as the longest vote saves testing each vote against the frame.
    margin = int(_VOTE_RADII[-1]) + 2
    x = ((columns + margin + 0.5).astype(np.float32) - np.outer(_VOTE_RADII, across / strength)).astype(
        np.int32
    )
    y = ((rows + margin + 0.5).astype(np.float32) - np.outer(_VOTE_RADII, down / strength)).astype(np.int32)
    weights = np.outer(_VOTE_RADII**-0.5, np.sqrt(strength))
    shape = height + 2 * margin, width + 2 * margin
    tally = np.bincount((y * shape[1] + x).ravel(), weights.ravel(), shape[0] * shape[1]).reshape(shape)
    votes: Array = cv2.GaussianBlur(tally[margin:-margin, margin:-margin].astype(np.float32), (7, 7), 1.3)
    votes *= np.maximum(0.0, float(levels.mean()) + 0.1 - levels) ** 0.5

    centres: list[tuple[int, int]] = []
    strongest = float(votes.max())
    while len(centres) < _CANDIDATES:
        _, peak, _, (column, row) = cv2.minMaxLoc(votes)
        if peak <= 0.35 * strongest:
            break
        centres.append((column, row))
        cv2.circle(votes, (column, row), 5, 0, -1)
    return centres


def _pupils(levels: Array, x: float, y: float) -> list[tuple[Circle, float]]:
    """The best circle near a centre, and the best well within it: a dark iris can outvote its pupil."""
    votes, radii = _AROUND.votes(levels, x, y, 2.5, 42, half_vote=0.25)
    scores = np.einsum("ijk->ik", votes) / votes.shape[1]
    # The limbus is round and dark inside too. A pupil is the circle with nothing darker within it.
    rings = np.sort(_AROUND.sample(levels, x, y, 0.75 * radii), axis=0)[len(_AROUND.cos) // 2]
    scores -= 0.7 * np.maximum(0, rings - np.minimum.accumulate(rings) - 0.1)
    best = _AROUND.best(scores, x, y, radii)
    smaller = radii < 0.62 * best[0].r
    inner = _AROUND.best(scores[:, smaller], x, y, radii) if smaller.any() else None
    return [best, inner] if inner and inner[1] > _LEAST_INNER_SCORE else [best]


def _with_iris(levels: Array, pupil: Circle, pupil_score: float) -> _Candidate:
    votes, radii = _SIDEWAYS.votes(
        levels, pupil.x, pupil.y, 1.3 * pupil.r + 1.5, 5.6 * pupil.r + 2, half_vote=0.1
    )
    right, left = np.einsum("isjk->sik", votes.reshape(len(votes), 2, -1, len(radii))) / len(_SIDE_DEGREES)
    scores = (right + left + np.minimum(right, left)) / 3 - _ECCENTRICITY_COST
    # The collarette is a ring too, and few pupils fill more than 0.6 of their iris.
    scores -= 1.2 * np.maximum(0, pupil.r / radii - 0.55)
    iris, iris_score = _SIDEWAYS.best(scores, pupil.x, pupil.y, radii)
    return _Candidate(pupil, iris, pupil_score + iris_score)


def _refined(pixels: Array, pupil: Circle, iris: Circle) -> tuple[Circle, Circle] | None:
    reach = 1.3 * iris.r
    left, top = max(0, int(iris.x - reach)), max(0, int(iris.y - reach))
    part = pixels[top : int(iris.y + reach) + 2, left : int(iris.x + reach) + 2]
    levels = _levels(part, glint_width=2 * int(0.08 * iris.r) + 3)
    pupil, iris = pupil.shifted(-left, -top), iris.shifted(-left, -top)
    # The pupil's tolerance is wide, since oblong pixels or a turned eye make it an ellipse.
    pupil, pupil_support = _fitted(levels, _AROUND, pupil, band=0.2 * pupil.r + 2, tolerance=0.12)
    iris, iris_support = _fitted(levels, _SIDEWAYS, iris, band=0.08 * iris.r + 1, tolerance=0.045)
    offset = float(np.hypot(pupil.x - iris.x, pupil.y - iris.y))
    if (
        pupil_support < _LEAST_PUPIL_SUPPORT
        or iris_support < _LEAST_IRIS_SUPPORT
        or offset + pupil.r > 0.95 * iris.r
        or pupil_support + iris_support / 2 + _likeness(levels, pupil, iris) < _LEAST_CONFIDENCE
    ):
        return None
    return pupil.shifted(left, top), iris.shifted(left, top)


def _likeness(levels: Array, pupil: Circle, iris: Circle) -> float:
    """From -1 to 0.2: is this an even dark disc in an even lighter ring? A clump of lashes is not."""
    steps = np.linspace(0.2, 0.8, 5, dtype=np.float32)
    inside = np.sort(_AROUND.sample(levels, pupil.x, pupil.y, steps * pupil.r), axis=None)
    ring = np.sort(
        _SIDEWAYS.sample(levels, pupil.x, pupil.y, pupil.r + steps * (iris.r - pupil.r)), axis=None
    )
    darkest, black, lighter = (float(inside[int(share * len(inside))]) for share in (0.1, 0.5, 0.6))
    low, grey, high = (float(ring[int(share * len(ring))]) for share in (0.15, 0.5, 0.85))
    contrast = grey - black
    if contrast < _LEAST_CONTRAST:
        return -1.0
    unevenness = min((high - low) / contrast, 2) + min((lighter - darkest) / contrast, 1)
    return 0.25 * min(contrast, 0.8) - 0.15 * unevenness


def _fitted(levels: Array, rays: _Rays, rough: Circle, band: float, tolerance: float) -> tuple[Circle, float]:
    """The circle through each ray's steepest rise near `rough`, and the share of rays on it."""
    radii = np.linspace(rough.r - 1.25 * band, rough.r + 1.25 * band, 21, dtype=np.float32)
    profiles = rays.sample(levels, rough.x, rough.y, radii)
    slopes = profiles[:, 4:] - profiles[:, :-4]
    ray, peak = np.arange(len(slopes)), slopes[:, 1:-1].argmax(axis=1) + 1
    before, steepest, after = slopes[ray, peak - 1], slopes[ray, peak], slopes[ray, peak + 1]
    is_edge = (steepest > np.maximum(before, after) - 1e-6) & (steepest > 0.005)
    between = np.where(is_edge, 0.5 * (before - after) / np.minimum(before + after - 2 * steepest, -1e-6), 0)
    points = complex(rough.x, rough.y) + rays.directions * (radii[peak + 2] + between * (radii[1] - radii[0]))
    if is_edge.sum() < 6:
        return rough, 0.0

    # Points of the rough circle, lightly weighted, hold the fit where few rays found an edge.
    anchors = complex(rough.x, rough.y) + rough.r * _AROUND.directions[::4]
    everything = np.concatenate([points, anchors])
    weights = np.full(len(everything), 0.6)
    circle, allowed = rough, max(0.8, tolerance * rough.r)
    for slack in (2.0, 1.0, 1.0):
        misses = np.abs(np.abs(points - complex(circle.x, circle.y)) - circle.r)
        weights[: len(points)] = is_edge / (1 + (misses / (slack * allowed)) ** 4)
        circle = fit_circle(everything.real, everything.imag, weights)
    return circle, float(np.mean(is_edge & (misses < allowed)))
