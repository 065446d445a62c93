"""A photograph of an eye, printed on paper and held before the camera."""

from dataclasses import replace

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle
from irispad.simulate.anatomy import glints
from irispad.simulate.fields import (
    Polar,
    Rng,
    along,
    blurred,
    chance,
    disc,
    dot_screen,
    glow,
    log_uniform,
    mix,
    noise,
    ramp,
    wave,
)
from irispad.simulate.scene import Scene


def printed(scene: Scene, rng: Rng) -> Scene:
    """A print held by hand, about one in three with its pupil cut out."""
    sheet = printed_sheet(scene.held(rng), rng)
    return with_cut_out_pupil(sheet, rng) if chance(rng, 0.35) else sheet


def printed_sheet(scene: Scene, rng: Rng) -> Scene:
    """From harsh black on white to smooth and washed out; sizes scale with the iris."""
    radius = scene.iris.r
    ink = _printer(1 - _retouched(scene, rng), radius, rng)
    sheet = scene.lit(_paper(ink, radius, rng))
    sheet = under_lamp(sheet, rng)
    if chance(rng, 0.12):
        # Glossy paper, or a clear lens or drop of glue put on it, adds a real glint.
        sheet = sheet.lit(sheet.light + glints(rng, sheet.shape, sheet.pupil, radius))
    return sheet


def printed_true_to_tone(scene: Scene, rng: Rng) -> Scene:
    """From an attacker who has matched the printer to the camera, so that only the dots are left to tell."""
    scene = scene.held(rng)
    picture = np.clip(scene.light, 1e-4, 1) ** log_uniform(rng, 0.9, 1.6)
    pitch = max(2.6, log_uniform(rng, 0.026, 0.06) * scene.iris.r)
    return scene.lit(1 - _halftoned(1 - picture, pitch, rng))


def _retouched(scene: Scene, rng: Rng) -> Array:
    """The picture as sent to the printer. It cannot be whiter than paper, so its glints are dull."""
    picture, radius = np.clip(scene.light, 0, 1), scene.iris.r
    if chance(rng, 0.15):
        picture = cv2.equalizeHist(scene.pixels()).astype(np.float32) / 255
    elif chance(rng, 0.12):
        picture = cv2.createCLAHE(rng.uniform(2, 5), (4, 4)).apply(scene.pixels()).astype(np.float32) / 255
    if chance(rng, 0.2):
        picture = picture + rng.uniform(0.5, 2) * (
            picture - blurred(picture, rng.uniform(0.02, 0.1) * radius)
        )
    if chance(rng, 0.15):
        step = min(1.0, rng.uniform(20, 50) / radius)
        coarse = cv2.resize(picture, None, fx=step, fy=step, interpolation=cv2.INTER_AREA)
        picture = cv2.resize(coarse, picture.shape[::-1], interpolation=int(rng.integers(2)))
    if chance(rng, 0.2):
        middle, width = scene.lit(picture).iris_level() * rng.uniform(0.6, 1.35), log_uniform(rng, 0.03, 0.2)
        return ramp(picture, middle - width, middle + width)
    black, white = np.quantile(picture[::4, ::4], (0.01, 0.97)).tolist()
    if chance(rng, 0.5):
        picture = ramp(
            picture, black + rng.uniform(0, 0.15) * (white - black), white * rng.uniform(0.85, 1.1) + 0.02
        )
    return np.asarray(np.clip(picture, 1e-4, 1) ** log_uniform(rng, 0.55, 2.0))


def _printer(cover: Array, radius: float, rng: Rng) -> Array:
    """Ink from 0 to 1, after screening, spreading and banding."""
    shape = cover.shape
    cover = blurred(cover, rng.uniform(0.003, 0.02) * radius)
    if chance(rng, 0.3):
        # Ink that spreads greys all but bare paper, so glints stay bright while the rest flattens.
        cover = np.clip(cover, 1e-4, 1) ** rng.uniform(0.2, 0.7)
    if chance(rng, 0.55):
        cover = _halftoned(cover, max(2.4, log_uniform(rng, 0.022, 0.07) * radius), rng)
    if chance(rng, 0.15):
        levels = int(rng.integers(5, 14))
        cover = mix(cover, np.round(cover * levels) / levels, rng.uniform(0.5, 1))
    if chance(rng, 0.5):
        line = rng.uniform(0.015, 0.08) * radius
        bands = (
            noise(rng, shape, 30 * radius, line) if chance(rng, 0.6) else noise(rng, shape, line, 30 * radius)
        )
        if chance(rng, 0.4):
            bands = bands + 1.5 * wave(shape, rng.uniform(0.08, 0.6) * radius, rng.choice([0, np.pi / 2]))
        cover = cover * (1 + log_uniform(rng, 0.01, 0.06) * bands)
    return cover


def _halftoned(cover: Array, pitch: float, rng: Rng) -> Array:
    dots = ramp(cover - dot_screen(rng, cover.shape, pitch), -0.18, 0.18)
    return mix(cover, blurred(dots, rng.uniform(0.1, 0.32) * pitch), rng.uniform(0.25, 1))


def _paper(ink: Array, radius: float, rng: Rng) -> Array:
    """Reflectance. Carbon toner is dark in the near infrared; dye inks are nearly clear there."""
    black = rng.uniform(0.4, 0.82) if chance(rng, 0.33) else rng.uniform(0.04, 0.4)
    fibre = log_uniform(rng, 0.004, 0.04) * noise(rng, ink.shape, rng.uniform(0.01, 0.035) * radius)
    mottle = log_uniform(rng, 0.003, 0.03) * noise(rng, ink.shape, rng.uniform(0.05, 0.2) * radius)
    return mix(1.0, black, np.clip(ink, 0, 1)) * (1 + (fibre + mottle) * (1.1 - black))


def under_lamp(sheet: Scene, rng: Rng) -> Scene:
    """A flat surface under the camera's lamp: uneven light, sheen, its own edge, and a new exposure."""
    shape, (x, y, radius), light = sheet.shape, sheet.iris, sheet.light
    if chance(rng, 0.35):
        for turn in rng.permutation(4)[: rng.integers(1, 4)]:
            angle = float(turn * np.pi / 2 + rng.normal(0, 0.06))
            eye_at = (x - shape[1] / 2) * np.cos(angle) + (y - shape[0] / 2) * np.sin(angle)
            edge = float(eye_at + rng.uniform(1.3, 3.0) * radius)
            beyond = rng.choice([rng.uniform(0.05, 0.6), 1.0]) * (1 + 0.1 * noise(rng, shape, radius))
            light = mix(light, beyond, ramp(along(shape, angle), edge, edge + 0.03 * radius))
    light = light * (1 + rng.uniform(0, 0.07) * noise(rng, shape, rng.uniform(1.5, 4) * radius))
    if chance(rng, 0.3):
        spot = rng.normal((x, y), 1.2 * radius).tolist()
        sheen = glow(shape, spot[0], spot[1], rng.uniform(0.4, 2) * radius, rng.uniform(0.6, 3) * radius)
        light = light + rng.uniform(0.05, 0.4) * sheen
    bright = max(0.05, float(np.quantile(light[sheet.window(1.5)][::4, ::4], 0.9)))
    return sheet.lit(light * (rng.uniform(0.5, 1.05) / bright))


def with_cut_out_pupil(sheet: Scene, rng: Rng) -> Scene:
    """A hole for the attacker's own pupil and glint, which fools a camera that looks for those."""
    window = sheet.window(1.0)
    part = sheet.within(window)
    shape, radius = part.shape, part.iris.r
    right, down = rng.normal(0, 0.035 * radius, 2).tolist()
    hole = Circle(
        part.pupil.x + right, part.pupil.y + down, max(0.25 * radius, part.pupil.r * rng.uniform(0.8, 1.2))
    )
    polar = Polar(shape, hole)
    reach = (polar.radius - 1 + rng.uniform(0, 0.05) * polar.noise(rng, rng.uniform(6, 30), 0.2)) * hole.r
    right, down = rng.normal(0, 0.3 * hole.r, 2).tolist()
    own_pupil = Circle(hole.x + right, hole.y + down, hole.r * rng.uniform(0.7, 1.8))
    behind = mix(rng.uniform(0.05, 0.35), rng.uniform(0.01, 0.08), disc(shape, own_pupil, 0.04 * radius))
    if chance(rng, 0.8):
        behind = behind + glints(rng, shape, hole, 0.8 * radius)
    light = mix(part.light, behind, ramp(reach, 0.7, -0.7))
    if chance(rng, 0.6):
        torn = ramp(np.abs(reach), max(1.0, rng.uniform(0.01, 0.03) * radius), 0) * ramp(
            polar.noise(rng, 14, 0.2), -1, 1
        )
        light = mix(light, rng.uniform(0.5, 1), torn * rng.uniform(0.3, 1))
    return sheet.patched(window, replace(part, light=light, pupil=hole, visible=part.visible * (reach > 0)))
