"""Cameras: a second pass through the user's own sensor, or any near-infrared camera at all."""

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.simulate.fields import Rng, along, blurred, chance, glow, log_uniform, mix, noise, ramp
from irispad.simulate.scene import Scene


def recapture(scene: Scene, rng: Rng) -> Array:
    """8-bit pixels after the blur, noise and compression of one more capture."""
    light = blurred(scene.light, rng.uniform(0.3, 0.9) * max(1.0, scene.iris.r / 110))
    pixels = scene.lit(light + log_uniform(rng, 0.002, 0.01) * noise(rng, scene.shape)).pixels()
    return _compressed(pixels, rng.integers(70, 98)) if chance(rng, 0.3) else pixels


def any_camera(scene: Scene, rng: Rng) -> Array:
    """8-bit pixels from a random camera. Both classes go through it, so that no camera marks a class."""
    exposed = _exposed(_focused(scene, rng), scene, rng)
    grain = log_uniform(rng, 0.001, 0.022) * noise(
        rng, scene.shape, 1 if chance(rng, 0.65) else rng.uniform(1, 2)
    )
    if chance(rng, 0.12):
        # A sensor's own fixed pattern, by column or by row.
        stripes = (1, scene.shape[1]) if chance(rng, 0.6) else (scene.shape[0], 1)
        grain = grain + log_uniform(rng, 0.001, 0.006) * noise(rng, stripes)
    light = np.clip(exposed + grain * (0.4 + np.minimum(exposed, 1)), 0, 1)
    pixels = scene.lit(_processed(light, scene.iris.r, rng)).pixels()
    if chance(rng, 0.08):
        equaliser = cv2.createCLAHE(rng.uniform(1, 2.5), (int(rng.integers(1, 5)),) * 2)
        pixels = equaliser.apply(pixels)
    if chance(rng, 0.05):
        # Interlaced cameras: the second field is a little shifted, or a copy of the first.
        pixels[1::2] = np.roll(pixels[1::2], 1, axis=1) if chance(rng, 0.5) else pixels[:-1:2]
    if chance(rng, 0.25):
        _pad(pixels, scene, rng)
    return _compressed(pixels, rng.integers(35, 96)) if chance(rng, 0.4) else pixels


def overexposed(sheet: Scene, rng: Rng) -> Scene:
    """Paper under an exposure and contrast that were set for skin, which is darker: its whites burn out."""
    black, white = np.quantile(sheet.light[sheet.window(1.5)][::4, ::4], (0.03, 0.7)).tolist()
    span = max(white - black, 0.02)
    return sheet.lit(
        ramp(sheet.light, black - rng.uniform(-0.1, 0.15) * span, black + rng.uniform(0.5, 1) * span)
    )


def _compressed(pixels: Array, quality: int | np.integer) -> Array:
    _, encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(quality)])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))


def _focused(scene: Scene, rng: Rng) -> Array:
    defocus = rng.uniform(0.012, 0.028) if chance(rng, 0.12) else 0.012 * rng.random() ** 2
    light = blurred(scene.light, defocus * scene.iris.r)
    if chance(rng, 0.06):
        shake = np.eye(max(2, round(rng.uniform(0.02, 0.06) * scene.iris.r)), dtype=np.float32)
        shake = [shake, shake[::-1].copy(), shake.sum(0)[None], shake.sum(0)[:, None]][rng.integers(4)]
        light = cv2.filter2D(light, -1, shake / shake.sum())
    return light


def _exposed(light: Array, scene: Scene, rng: Rng) -> Array:
    shape, (x, y, radius) = scene.shape, scene.iris
    if chance(rng, 0.6):
        light = light * np.exp(along(shape, rng.uniform(0, 2 * np.pi)) * (rng.uniform(0, 0.16) / radius))
    if chance(rng, 0.35):
        reach = rng.uniform(2.5, 6) * radius
        light = light * glow(
            shape, x + rng.normal(0, 0.6) * radius, y + rng.normal(0, 0.6) * radius, reach, reach
        )
    window = scene.window(1.5)
    if chance(rng, 0.6):
        light = np.maximum(light, 1e-4) ** log_uniform(rng, 0.7, 1.6)
    if chance(rng, 0.35):
        # Veiling glare and a black-level pedestal grey the pupil of a living eye too.
        light = light + rng.uniform(0, 0.28) * float(light[window].mean())
    if chance(rng, 0.75):
        # From dim light to skin that saturates.
        bright = float(np.quantile(light[window][::4, ::4], 0.8))
        light = light * (rng.uniform(0.25, 1.15) / max(bright, 0.02))
    return light


def _processed(light: Array, radius: float, rng: Rng) -> Array:
    if chance(rng, 0.12):
        light = cv2.medianBlur(light, 3)
    if chance(rng, 0.3):
        light = light + log_uniform(rng, 0.5, 4.0) * (
            light - blurred(light, rng.uniform(0.008, 0.03) * radius)
        )
    if chance(rng, 0.25):
        black = float(np.quantile(light[::4, ::4], 0.005)) * rng.uniform(0.6, 1.5)
        light = (light - black) / max(0.2, 1 - black)
    if chance(rng, 0.15):
        light = mix(rng.uniform(0, 0.08), rng.uniform(0.8, 1), np.clip(light, 0, 1))
    return light


def _pad(pixels: Array, scene: Scene, rng: Rng) -> None:
    """Flat borders, as cameras leave when they centre the eye or letterbox the frame."""
    x, y, radius = scene.iris
    level = int(rng.choice([0, 0, 128, 192, int(rng.integers(256))]))
    for view, centre in (
        (pixels, y),
        (pixels[::-1], len(pixels) - y),
        (pixels.T, x),
        (pixels.T[::-1], pixels.shape[1] - x),
    ):
        if chance(rng, 0.55):
            view[: max(0, int(rng.uniform(0, 1) * (centre - 1.05 * radius)))] = level
