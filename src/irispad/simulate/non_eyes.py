"""Pictures that show no open eye, for the segmenter to learn to refuse."""

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle
from irispad.simulate.fields import Rng, Shape, chance, disc, log_uniform, mix, noise, wave
from irispad.simulate.living import lowered_lid
from irispad.simulate.scene import Scene


def non_eye(scene: Scene, rng: Rng) -> Array:
    """Light levels of a shut eye, skin beside the eye, noise, patterns or flat drawn shapes."""
    kind = rng.random()
    if kind < 0.35:
        return lowered_lid(scene, rng.uniform(0.88, 1.05)).light
    if kind < 0.5:
        return _beside_the_iris(scene, rng)
    shape = (int(rng.integers(90, 260)), int(rng.integers(120, 340)))
    light = np.full(shape, rng.uniform(0, 1), np.float32)
    for _ in range(rng.integers(0, 4)):
        light += log_uniform(rng, 0.01, 0.3) * noise(
            rng, shape, log_uniform(rng, 1, 90), log_uniform(rng, 1, 90)
        )
    if chance(rng, 0.1):
        light += rng.uniform(0, 0.4) * wave(shape, log_uniform(rng, 4, 80), rng.uniform(0, np.pi))
    return _with_shapes(light, shape, rng) if kind > 0.68 else light


def _beside_the_iris(scene: Scene, rng: Rng) -> Array:
    x, y, radius = scene.iris
    strips = [
        scene.light[: max(0, int(y - 0.7 * radius))],
        scene.light[int(y + 0.8 * radius) :],
        scene.light[:, : max(0, int(x - 0.9 * radius))],
        scene.light[:, int(x + 0.9 * radius) :],
    ]
    roomy = [strip for strip in strips if min(strip.shape) > 12] or [lowered_lid(scene, 1.0).light]
    strip = roomy[rng.integers(len(roomy))]
    return np.pad(strip, [(0, max(0, 100 - side)) for side in strip.shape], "symmetric")


def _with_shapes(light: Array, shape: Shape, rng: Rng) -> Array:
    light = np.ascontiguousarray(light, np.float32)
    for _ in range(rng.integers(0, 12) if chance(rng, 0.5) else 0):
        corners = (rng.random((int(rng.integers(2, 6)), 2)) * shape[::-1]).astype(np.int32)
        if chance(rng, 0.5):
            cv2.fillPoly(light, [corners], rng.random())
        else:
            cv2.polylines(light, [corners], False, rng.random(), int(rng.integers(1, 6)))
    for _ in range(rng.integers(1, 4)):
        circle = Circle(
            shape[1] * rng.uniform(0.3, 0.7),
            shape[0] * rng.uniform(0.3, 0.7),
            min(shape) * rng.uniform(0.08, 0.4),
        )
        level = rng.random()
        for _ in range(rng.integers(1, 4)):
            light = mix(light, level, disc(shape, circle, rng.uniform(1, 3)))
            circle, level = circle._replace(r=circle.r * rng.uniform(0.2, 0.7)), level * rng.random()
        if chance(rng, 0.3):
            light = mix(light, 1.0, disc(shape, circle._replace(r=rng.uniform(1.5, 4)).shifted(3, -2)))
    return light
