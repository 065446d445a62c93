"""A photograph of an eye on a screen or an e-ink reader."""

import cv2
import numpy as np

from irispad.simulate.anatomy import glints
from irispad.simulate.fields import Rng, blurred, chance, log_uniform, mix, noise, ramp, wave
from irispad.simulate.prints import under_lamp
from irispad.simulate.scene import Scene


def displayed(scene: Scene, rng: Rng) -> Scene:
    """The pixel grid, its moire against the sensor's grid, and a panel's narrow range of greys."""
    scene = scene.held(rng)
    shape, radius = scene.shape, scene.iris.r
    pitch = max(2.1, log_uniform(rng, 0.02, 0.08) * radius)
    cells = cv2.resize(
        np.clip(scene.light, 1e-4, 1), None, fx=1 / pitch, fy=1 / pitch, interpolation=cv2.INTER_AREA
    )
    cells = cells ** log_uniform(rng, 0.6, 1.8)
    e_ink = chance(rng, 0.45)
    if e_ink:
        cells = np.round(cells * 15 + rng.uniform(0, 0.5) * noise(rng, cells.shape)) / 15
    picture = blurred(
        cv2.resize(cells, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT), rng.uniform(0.1, 0.5) * pitch
    )
    if e_ink:
        # A matte film over pigment capsules: grainy, never black, and with a ghost of the last page.
        ghost = rng.uniform(0, 0.04) * ramp(noise(rng, shape, 0.15 * radius), 0.8, 1.2)
        light = mix(rng.uniform(0.2, 0.6), 1.0, picture - ghost) * (
            1 + rng.uniform(0.005, 0.03) * noise(rng, shape, 1.5)
        )
    else:
        tilt = rng.normal(0, 0.04)
        gaps = np.maximum(
            wave(shape, pitch, tilt) * rng.uniform(0.4, 1), wave(shape, pitch, tilt + np.pi / 2)
        )
        light = mix(rng.uniform(0.03, 0.4), 1.0, picture) * (1 - rng.uniform(0.08, 0.4) * gaps)
        if chance(rng, 0.7):
            phase = (rng.uniform(3, 25) * noise(rng, shape, rng.uniform(1.5, 5) * radius)).astype(np.float32)
            beat = (
                np.cos(phase)
                if chance(rng, 0.5)
                else wave(shape, rng.uniform(0.08, 0.5) * radius, rng.uniform(0, np.pi))
            )
            light = light * (1 + rng.uniform(0.02, 0.12) * beat)
        if chance(rng, 0.25):
            light = light * (
                1 + rng.uniform(0.04, 0.2) * wave(shape, rng.uniform(0.8, 3) * radius, np.pi / 2)
            )
    screen = under_lamp(scene.lit(light), rng)
    if not e_ink and chance(rng, 0.4):
        # Flat glass mirrors the lamp at full size, wherever the angle puts it.
        lamp = scene.pupil.shifted(*rng.normal(0, radius, 2).tolist())
        screen = screen.lit(screen.light + glints(rng, shape, lamp, 3 * radius))
    return screen
