"""Training pictures for the segmenter: a pool of simulated scenes, framed anew at every draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle
from irispad.image.network_segmenter import INPUT_HEIGHT, INPUT_WIDTH, MASK_RADII, MASK_SIDE
from irispad.simulate.camera import any_camera
from irispad.simulate.eyes import generate_eye
from irispad.simulate.fields import Rng, axes, chance, log_uniform, ramp
from irispad.simulate.image_attacks import IMAGE_ATTACKS
from irispad.simulate.living import another_living_eye, lowered_lid
from irispad.simulate.non_eyes import non_eye
from irispad.simulate.scene import Scene
from irispad.training.captures import Capture, draw_counts

_POOL_RADIUS = 56.0


@dataclass(frozen=True, eq=False)
class Pooled:
    """A picture with its visible iris (both `uint8`); no circles if it shows no open eye."""

    pixels: Array
    visible: Array
    circles: tuple[Circle, Circle] | None
    mask_is_true: bool


def make_pool(captures: Sequence[Capture], size: int, rng: Rng) -> list[Pooled]:
    """About `size` pictures: captures as they are, varied, attacked or shut, and generated eyes."""
    located = [capture for capture in captures if capture.located]
    pool = []
    for capture, count in zip(
        located, draw_counts(located, int(0.94 * size), rng, truth_weight=3), strict=True
    ):
        if count:
            scene = capture.scene()
            scene = scene.scaled(_POOL_RADIUS / scene.iris.r)
            is_attack = capture.entry.label == "attack"
            pool += [_varied(scene, bool(capture.truth), is_attack, rng) for _ in range(count)]
    for _ in range(size - int(0.94 * size)):
        shut = chance(rng, 0.15)
        openness = rng.uniform(0, 0.15) if shut else rng.uniform(0.68, 1.1)
        scene = generate_eye(int(rng.integers(10**6, 10**9)), 0, (300, 224), _POOL_RADIUS, openness)
        pool.append(_pooled(scene, any_camera(scene, rng), True, has_eye=not shut))
    return pool


def _varied(scene: Scene, mask_is_true: bool, is_attack: bool, rng: Rng) -> Pooled:
    kind = rng.random()
    if kind < 0.27 or is_attack:
        return _pooled(scene, scene.pixels(), mask_is_true)
    if kind < 0.38:
        light = np.ascontiguousarray(non_eye(scene, rng), np.float32)
        middle = Circle(light.shape[1] / 2, light.shape[0] / 2, _POOL_RADIUS)
        blank = Scene(light, middle, middle, np.zeros_like(light))
        return _pooled(
            blank, any_camera(blank, rng) if chance(rng, 0.6) else blank.pixels(), True, has_eye=False
        )
    scene = another_living_eye(scene, rng)
    if chance(rng, 0.1):
        scene = lowered_lid(scene, rng.uniform(0.1, 0.38))
    if kind > 0.78:
        species = rng.choice(list(IMAGE_ATTACKS), p=[0.45, 0.3, 0.1, 0.15])
        scene = IMAGE_ATTACKS[species](scene, rng)
    return _pooled(scene, any_camera(scene, rng), mask_is_true)


def _pooled(scene: Scene, pixels: Array, mask_is_true: bool, has_eye: bool = True) -> Pooled:
    visible = cv2.convertScaleAbs(scene.visible, alpha=255 * has_eye)
    return Pooled(pixels, visible, (scene.pupil, scene.iris) if has_eye else None, mask_is_true)


def anywhere(sample: Pooled, rng: Rng) -> tuple[Array, Array]:
    """The segmenter's input at a random scale, place and tilt, and its three target maps."""
    height, width = sample.pixels.shape
    radius = sample.circles[1].r if sample.circles else _POOL_RADIUS
    # Mostly the scales of real frames and of the second look; sometimes a far smaller iris.
    filling = radius * min(INPUT_WIDTH / width, INPUT_HEIGHT / height)
    wanted = (
        log_uniform(rng, 7, 60)
        if chance(rng, 0.45)
        else rng.choice([filling, 23], p=[0.75, 0.25]) * log_uniform(rng, 0.85, 1.2)
    )
    size = np.array([INPUT_WIDTH, INPUT_HEIGHT])
    place = size / 2 + np.maximum(size / 2 - 0.6 * wanted, 1) * np.clip(rng.normal(0, 0.33, 2), -1, 1)
    return _framed(sample, (INPUT_WIDTH, INPUT_HEIGHT), place, wanted, rng)


def close_up(sample: Pooled, rng: Rng) -> tuple[Array, Array]:
    """The masker's input, centred about as well as the segmenter does it, and its three target maps."""
    wanted = MASK_SIDE / 2 / MASK_RADII * log_uniform(rng, 0.94, 1.06)
    return _framed(sample, (MASK_SIDE, MASK_SIDE), rng.normal(MASK_SIDE / 2, 1.5, 2), wanted, rng)


def _framed(
    sample: Pooled, size: tuple[int, int], place: Array, wanted: float, rng: Rng
) -> tuple[Array, Array]:
    height, width = sample.pixels.shape
    x, y, radius = sample.circles[1] if sample.circles else (width / 2, height / 2, _POOL_RADIUS)
    angle = rng.uniform(0, 360) if chance(rng, 0.04) else rng.normal(0, 7)
    linear = np.array(cv2.getRotationMatrix2D((0, 0), angle, wanted / radius))[:, :2]
    linear = linear @ np.diag(
        [rng.choice([-1, 1]), 1] * np.exp(rng.normal(0, 0.1 if chance(rng, 0.15) else 0.02, 2))
    )
    matrix = np.column_stack([linear, place - linear @ (x, y)])

    source = cv2.GaussianBlur(sample.pixels, (0, 0), rng.uniform(0.2, 0.42) * radius / wanted)
    border = cv2.BORDER_REPLICATE if chance(rng, 0.7) else cv2.BORDER_CONSTANT
    picture = cv2.warpAffine(
        source, matrix, size, borderMode=border, borderValue=int(rng.integers(256)) * chance(rng, 0.6)
    )
    tones = np.linspace(0, 1, 256) ** log_uniform(rng, 0.7, 1.4) * (255 * log_uniform(rng, 0.7, 1.25))
    picture = cv2.LUT(picture, np.minimum(tones, 255).astype(np.uint8))

    targets = np.zeros((3, *picture.shape), np.float32)
    if sample.circles:
        targets[0] = cv2.warpAffine(sample.visible, matrix, size) / np.float32(255)
        back = cv2.invertAffineTransform(matrix).astype(np.float32)
        across, down = axes(picture.shape)
        source_x, source_y = (row[0] * across + (row[1] * down + row[2]) for row in back)
        edge = 0.75 * radius / wanted
        for target, circle in zip(targets[1:], sample.circles[::-1], strict=True):
            distance = np.sqrt((source_x - circle.x) ** 2 + (source_y - circle.y) ** 2)
            target[:] = ramp(distance, circle.r + edge, circle.r - edge)
    return picture, targets
