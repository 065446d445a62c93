"""Random fields and soft shapes that the image simulators paint with. All are `float32`."""

from typing import TypeAlias

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle

Rng: TypeAlias = np.random.Generator
Shape: TypeAlias = tuple[int, ...]


def chance(rng: Rng, probability: float) -> bool:
    return rng.random() < probability


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def blurred(values: Array, sigma: float) -> Array:
    """A Gaussian blur; a wide one is made at a smaller size."""
    if sigma < 0.3:
        return values
    if sigma < 4:
        return cv2.GaussianBlur(values, (0, 0), sigma)
    height, width = values.shape
    small = cv2.resize(values, (max(2, width // 2), max(2, height // 2)), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(blurred(small, sigma / 2), (width, height), interpolation=cv2.INTER_LINEAR)


def noise(rng: Rng, shape: Shape, size: float = 1.0, size_y: float | None = None) -> Array:
    """Noise of about unit deviation whose blobs are `size` pixels wide and `size_y` high."""
    size_x, size_y = max(size, 1.0), max(size_y or size, 1.0)
    if size_x == size_y == 1:
        return rng.standard_normal(shape, np.float32)
    coarse = rng.standard_normal((int(shape[0] / size_y) + 2, int(shape[1] / size_x) + 2), np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def ramp(values: Array, zero_at: float | Array, one_at: float | Array) -> Array:
    """0 at `zero_at` and beyond, 1 at `one_at` and beyond, linear between."""
    return np.asarray(np.clip((values - zero_at) / (one_at - zero_at), 0, 1), np.float32)


def mix(under: Array | float, over: Array | float, opacity: Array | float) -> Array:
    return np.asarray(under + (over - under) * opacity, np.float32)


def axes(shape: Shape) -> tuple[Array, Array]:
    """A row of x and a column of y, which broadcast to `shape`."""
    return np.arange(shape[1], dtype=np.float32)[None], np.arange(shape[0], dtype=np.float32)[:, None]


def along(shape: Shape, angle: float) -> Array:
    """Each pixel's position along a direction, from the frame's centre."""
    x, y = axes(shape)
    return np.asarray((x - shape[1] / 2) * float(np.cos(angle)) + (y - shape[0] / 2) * float(np.sin(angle)))


def wave(shape: Shape, pitch: float, angle: float) -> Array:
    """A cosine grating from -1 to 1."""
    return np.asarray(np.cos(along(shape, angle) * (2 * np.pi / pitch)))


def dot_screen(rng: Rng, shape: Shape, pitch: float) -> Array:
    """Thresholds from 0 to 1 of a printing screen: square or hexagonal dots, lines, or dither."""
    angle, style = rng.uniform(0, np.pi), rng.random()
    if style < 0.5:
        return np.asarray(0.5 + 0.25 * (wave(shape, pitch, angle) + wave(shape, pitch, angle + np.pi / 2)))
    if style < 0.65:
        gratings = [wave(shape, pitch, angle + turn * np.pi / 3) for turn in range(3)]
        return np.asarray((3 - gratings[0] - gratings[1] - gratings[2]) / 4.5)
    if style < 0.73:
        return 0.5 + 0.5 * wave(shape, pitch, angle)
    return ramp(noise(rng, shape, pitch / 2), -1.7, 1.7)


def disc(shape: Shape, circle: Circle, softness: float = 1.0) -> Array:
    """1 inside the circle and 0 outside, over an edge `softness` pixels wide."""
    return ramp(circle.distances(shape), circle.r + softness / 2, circle.r - softness / 2)


def glow(shape: Shape, x: float, y: float, width: float, height: float) -> Array:
    """A Gaussian spot of peak 1."""
    across, down = axes(shape)
    return np.asarray(
        np.exp(-np.minimum(((across - x) / width) ** 2, 30))
        * np.exp(-np.minimum(((down - y) / height) ** 2, 30)),
        np.float32,
    )


class Polar:
    """Pixels' radius (1 on the circle) and angle (0 to 1 of a turn) about a circle's centre."""

    def __init__(self, shape: Shape, circle: Circle) -> None:
        x, y = axes(shape)
        self.radius: Array = circle.distances(shape) / np.float32(circle.r)
        self.turn: Array = np.arctan2(y - np.float32(circle.y), x - np.float32(circle.x)) / (2 * np.pi) + 0.5

    def noise(self, rng: Rng, around: float, outward: float, sway: Array | float = 0.0) -> Array:
        """Noise with `around` blobs a turn and `outward` blobs a radius. `sway` bends it, in turns."""
        cells = rng.standard_normal((int(3 * outward) + 4, int(around)), np.float32)
        across = np.asarray((self.turn + sway) * int(around), np.float32)
        return cv2.remap(cells, across, self.radius * outward, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)
