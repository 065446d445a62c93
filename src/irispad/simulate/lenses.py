"""Contact lenses: textured ones are attacks, clear ones are bona fide."""

from dataclasses import replace

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle
from irispad.simulate.fields import (
    Polar,
    Rng,
    axes,
    blurred,
    chance,
    disc,
    dot_screen,
    log_uniform,
    mix,
    noise,
    ramp,
)
from irispad.simulate.scene import Scene

_REACH = 1.45


def with_clear_lens(scene: Scene, rng: Rng) -> Scene:
    """Only the lens's rim shows, on the sclera."""
    window = scene.window(_REACH)
    part = scene.within(window)
    return scene.patched(window, part.lit(part.light * _rim(part, _seat(part, rng), rng)))


def with_textured_lens(scene: Scene, rng: Rng) -> Scene:
    """Layers of pigment dots in a ring with a clear centre, riding a little off the iris."""
    window = scene.window(_REACH)
    part = scene.within(window)
    shape, seat = part.shape, _seat(part, rng)
    tinted = seat._replace(r=part.iris.r * rng.uniform(0.96, 1.14))
    polar = Polar(shape, tinted)
    spikes = polar.noise(rng, rng.uniform(30, 110), rng.uniform(0.5, 4))
    inner = max(rng.uniform(0.42, 0.62), min(0.68, part.pupil.r / tinted.r * rng.uniform(0.9, 1.1)))
    ring = ramp(polar.radius + rng.uniform(0, 0.05) * spikes, inner - 0.02, inner + rng.uniform(0.02, 0.16))
    ring *= ramp(polar.radius, 1.01, rng.uniform(0.93, 0.995))

    level = max(0.08, part.iris_level())
    lamp = np.clip(blurred(np.minimum(part.light, 1), 0.6 * tinted.r), 0.02, 1) ** 0.5
    lamp /= lamp.mean()
    pitch = max(2.0, log_uniform(rng, 0.032, 0.07) * tinted.r)
    dots = _Dots(rng, polar, pitch, tinted.r)
    light = part.light
    if chance(rng, 0.85):
        cover = rng.uniform(0.35, 0.75) + rng.uniform(0.1, 0.35) * _artwork(rng, polar, tinted.r)
        tone = rng.uniform(1.15, 1.9) if chance(rng, 0.65) else rng.uniform(0.45, 0.85)
        light = mix(light, min(0.9, level * tone) * lamp, dots.printing(cover * ring) * rng.uniform(0.6, 1))
        dark_streaks = chance(rng, 0.85)
    else:
        dark_streaks = True
    dark = level * rng.uniform(0.25, 0.65) * lamp
    if dark_streaks:
        start = rng.uniform(-1.0, 0.3)
        cover = ramp(_artwork(rng, polar, tinted.r), start, start + rng.uniform(0.6, 2.2)) * rng.uniform(
            0.6, 1
        )
        light = mix(light, dark, dots.printing(cover * ring) * rng.uniform(0.55, 1))
    if chance(rng, 0.6):
        limbal = rng.uniform(0.72, 0.92)
        cover = ramp(polar.radius - rng.uniform(0, 0.05) * spikes, limbal, limbal + rng.uniform(0.04, 0.15))
        light = mix(light, dark, dots.printing(cover * ring * rng.uniform(0.65, 1)) * rng.uniform(0.6, 1))

    uncovered = _between_lids(part)
    # Lashes lie in front of the lens and glints on it, so both stay as they were.
    in_front = np.maximum(
        ramp(part.light, 0.85, 1.0) * (polar.radius < 0.85),
        ramp(part.light, 0.5 * level, 0.3 * level) * part.visible,
    )
    light = mix(part.light, light, uncovered * (1 - in_front)) * _rim(part, seat, rng)
    iris = tinted if tinted.r > part.iris.r else part.iris
    visible = np.maximum(part.visible, uncovered * disc(shape, tinted) * (1 - disc(shape, part.pupil)))
    return scene.patched(window, replace(part, light=light, iris=iris, visible=visible))


class _Dots:
    """The screen that all of a lens's layers are printed through."""

    def __init__(self, rng: Rng, polar: Polar, pitch: float, radius: float) -> None:
        if chance(rng, 0.15):
            rings = np.cos(polar.radius * (2 * np.pi * radius / pitch))
            spokes = np.cos(polar.turn * (2 * np.pi * round(4.7 * radius / pitch)))
            self._screen = 0.5 + 0.25 * (rings + spokes)
        else:
            self._screen = dot_screen(rng, polar.radius.shape, pitch)
        self._spread = rng.uniform(0.08, 0.24) * pitch
        # Many lenses' dots are finer than a camera resolves, leaving only the artwork.
        self._resolved = rng.uniform(0, 0.3) if chance(rng, 0.25) else rng.uniform(0.55, 1)

    def printing(self, cover: Array) -> Array:
        cover = np.clip(cover, 0, 1)
        dots = ramp(1.15 * cover - self._screen, 0, 0.25)
        return blurred(mix(cover, dots, self._resolved), self._spread)


def _artwork(rng: Rng, polar: Polar, radius: float) -> Array:
    """A designer's iris: strokes and flecks, as strong at the rim as near the pupil."""
    sway = rng.uniform(0, 0.005) * noise(rng, polar.radius.shape, rng.uniform(0.06, 0.2) * radius)
    strokes = polar.noise(rng, log_uniform(rng, 50, 190), log_uniform(rng, 3, 16), sway)
    flecks = noise(rng, polar.radius.shape, rng.uniform(0.025, 0.07) * radius)
    share = rng.uniform(0, 1) ** 3
    return mix(strokes, flecks, share) / float(np.hypot(share, 1 - share))


def _seat(part: Scene, rng: Rng) -> Circle:
    right, down = rng.normal(0, 0.04 * part.iris.r, 2).tolist()
    return Circle(part.iris.x + right, part.iris.y + down, part.iris.r * rng.uniform(1.2, 1.35))


def _rim(part: Scene, seat: Circle, rng: Rng) -> Array:
    width = max(1.0, 0.02 * seat.r)
    offset = (seat.distances(part.shape) - seat.r) / width
    profile = np.clip(offset, -2, 2) * ramp(np.abs(offset), 2, 0)
    beside = ramp(np.abs(axes(part.shape)[1] - seat.y), 0.75 * seat.r, 0.4 * seat.r)
    return np.asarray(1 + rng.uniform(-0.14, 0.14) * profile * beside * _between_lids(part), np.float32)


def _between_lids(part: Scene) -> Array:
    """The iris's mask carried outwards along each radius, and over the pupil."""
    x, y = axes(part.shape)
    inwards = np.minimum(1, 0.9 * part.iris.r / np.maximum(part.iris.distances(part.shape), 1))
    columns = np.asarray(part.iris.x + (x - part.iris.x) * inwards, np.float32)
    rows = np.asarray(part.iris.y + (y - part.iris.y) * np.sqrt(inwards), np.float32)
    opening = np.maximum(part.visible, disc(part.shape, part.pupil._replace(r=1.1 * part.pupil.r)))
    rows = np.where(
        np.abs(rows - part.iris.y) > 0.9 * part.iris.r, part.iris.y + (y - part.iris.y) * inwards, rows
    )
    carried = cv2.remap(
        opening, columns, rows.astype(np.float32), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return blurred(carried, 0.02 * part.iris.r)
