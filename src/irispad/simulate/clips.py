"""Generated clips of a living eye, with the true pupil and glint in every frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle
from irispad.simulate.anatomy import stroma
from irispad.simulate.eyes import behind_lids
from irispad.simulate.fields import axes, disc, glow, mix
from irispad.simulate.fixations import Fixator, generate_fixation, wander
from irispad.simulate.scene import GLINT_LEVEL, Scene
from irispad.video.clip import Clip

# In iris radii a degree, for an iris of 5.85 mm: the pupil lies 10 mm before the eye's pivot, and the
# centre of the cornea's curve, which places the glint, 4.75 mm behind the pupil.
_PUPIL_TRAVEL, _GLINT_TRAVEL = np.radians([10, 10 - 4.75]) / 5.85
_BLINK_S = 0.3


@dataclass(frozen=True)
class GeneratedClip:
    """Points are complex, x + iy, one a frame."""

    clip: Clip
    pupil: Array
    glint: Array
    openness: Array


def generate_clip(
    person: int,
    seconds: float = 3.0,
    rate_hz: float = 30.0,
    size: tuple[int, int] = (640, 480),
    blink_at_s: float = np.inf,
) -> GeneratedClip:
    """A made-up person who fixates, sways a little, and whose pupil breathes."""
    rng, shape, count = np.random.default_rng([person, 5]), size[::-1], round(seconds * rate_hz)
    iris = Circle(size[0] / 2, size[1] / 2, min(size[0] / 6, size[1] / 4.5) * rng.uniform(0.9, 1.1))
    resting = iris._replace(r=iris.r * rng.uniform(0.3, 0.45))
    fixator = Fixator.random(np.random.default_rng([person, 6]))
    gaze = np.array([1, -1j]) @ generate_fixation(rng, seconds, rate_hz, fixator).position
    head = 0.02 * iris.r * np.array([1, 1j]) @ wander(rng, count, rate_hz, 2.0, 0.2)
    radii = resting.r * np.exp(0.04 * wander(rng, count, rate_hz, 2.0, 0.3)[0])
    middle = complex(iris.x, iris.y)
    pupils = middle + head + _PUPIL_TRAVEL * iris.r * gaze
    glints = middle + head + (_GLINT_TRAVEL * gaze + complex(*rng.normal(0, 0.08, 2))) * iris.r
    openness = np.round(np.clip(np.abs(np.arange(count) / rate_hz - blink_at_s) * 2 / _BLINK_S, 0, 1), 1)
    stroma_light = 0.4 * (1 + stroma(rng, shape, resting, iris))
    eyeball = mix(0.7, stroma_light, disc(shape, iris, 0.1 * iris.r))

    @cache
    def lids(opened: float) -> Array:
        """The light over a black eyeball, and how much of an eyeball's light is added to that."""
        black, white = (
            behind_lids(
                Scene(plain, resting, iris, plain), np.random.default_rng([person, 7]), 0.72, opened, True
            ).light
            for plain in (np.zeros(shape, np.float32), np.ones(shape, np.float32))
        )
        return cv2.merge([black, white - black])

    def frames() -> Iterator[Array]:
        grain, (x, y) = np.random.default_rng([person, 8]), axes(shape)
        for at, radius, glint, sway, opened in zip(
            pupils.tolist(), radii.tolist(), glints.tolist(), head, openness, strict=True
        ):
            pupil = Circle(at.real, at.imag, radius)
            distance = np.maximum(pupil.distances(shape), 1e-3)
            # The stroma stretches evenly between the pupil's edge and the limbus.
            pull = (
                1 + (resting.r - radius) * np.clip((iris.r - distance) / (iris.r - radius), 0, 1) / distance
            )
            ball: Array = cv2.remap(
                eyeball,
                iris.x + (x - at.real) * pull,
                iris.y + (y - at.imag) * pull,
                cv2.INTER_LINEAR,
                borderMode=cv2.BORDER_REPLICATE,
            )
            ball = mix(ball, 0.06, disc(shape, pupil, 0.03 * iris.r))
            ball += GLINT_LEVEL * glow(shape, glint.real, glint.imag, 0.04 * iris.r, 0.04 * iris.r)
            shift = np.array([[1, 0, sway.real], [0, 1, sway.imag]])
            over, through = cv2.split(
                cv2.warpAffine(lids(opened), shift, size, borderMode=cv2.BORDER_REPLICATE)
            )
            yield cv2.convertScaleAbs(
                over + through * ball + 0.006 * grain.standard_normal(shape, np.float32), alpha=255
            )

    clip = Clip("<generated clip>", rate_hz, lambda: Clip.from_frames(frames(), rate_hz, "<generated clip>"))
    return GeneratedClip(clip, pupils, glints, openness)
