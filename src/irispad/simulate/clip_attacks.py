"""Attack clips simulated from a live one. Each copy is held by hand before the same camera."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import NoResponseError
from irispad.image.geometry import Circle, Eye
from irispad.image.reading import IrisImage
from irispad.simulate.displays import displayed
from irispad.simulate.fields import Rng, disc, log_uniform, mix, noise
from irispad.simulate.fixations import wander
from irispad.simulate.prints import printed_sheet
from irispad.simulate.scene import Scene
from irispad.video.clip import Clip, Frame
from irispad.video.tracking import Tracker

_LONGEST_SECONDS = 10.0

Copy = Callable[[Array], Array]
"""From the living eye's light at some moment to the light on the attacker's sheet or screen."""


def _still(photograph: Scene, rng: Rng) -> Copy:
    """A flawless photograph: no printer leaves a trace, so only movement can tell."""
    return lambda living: photograph.light


def _cut_out_print(photograph: Scene, rng: Rng) -> Copy:
    sheet, (x, y, radius) = printed_sheet(photograph, rng).light, photograph.pupil
    hole = disc(photograph.shape, Circle(x, y, radius * rng.uniform(0.9, 1.35)), 1.5)
    shade = rng.uniform(0.7, 1)
    return lambda living: mix(sheet, shade * living, hole)


def _replay(photograph: Scene, rng: Rng) -> Copy:
    screen = rng.integers(2**32)
    return lambda living: displayed(photograph.lit(living), np.random.default_rng(screen)).light


CLIP_ATTACKS = {"still": _still, "print": _cut_out_print, "display": _replay}


def attack_clip(live: Clip, species: str, find_eye: Callable[[IrisImage], Eye], rng: Rng) -> Clip:
    """Up to ten seconds of `species`, made from the clearest frame of `live` and its eye's movements."""
    frames = Clip(live.name, live.rate_hz, lambda: islice(live, round(_LONGEST_SECONDS * live.rate_hz)))
    tracker, best, count = Tracker(find_eye), None, 0
    for frame in frames:
        count += 1
        if (seen := tracker.update(frame)) and (best is None or seen.support > best[0]):
            best = seen.support, frame.image
    if best is None:
        raise NoResponseError(tracker.refusal)
    photograph = Scene.of(best[1].pixels, find_eye(best[1]))
    copy = CLIP_ATTACKS[species](photograph, rng)
    poses = _hand_tremor(photograph.iris, count, live.rate_hz, rng)
    exposures = 1 + 0.02 * wander(rng, count, live.rate_hz, 1.0)[0]
    grain, seed = log_uniform(rng, 0.003, 0.015), rng.integers(2**32)

    def read() -> Iterator[Frame]:
        sensor = np.random.default_rng(seed)
        for (time_s, image), pose, exposure in zip(frames, poses, exposures.tolist(), strict=False):
            light = copy(image.pixels.astype(np.float32) / 255)
            held = cv2.warpPerspective(light, pose, light.shape[::-1], borderMode=cv2.BORDER_REFLECT_101)
            pixels = photograph.lit(exposure * held + grain * noise(sensor, held.shape)).pixels()
            yield Frame(time_s, replace(image, pixels=pixels))

    return Clip(f"simulated {species} of {live.name}", live.rate_hz, read)


def _hand_tremor(iris: Circle, count: int, rate_hz: float, rng: Rng) -> Array:
    """A homography a frame: slow sway, a tremor near 9 Hz, and a little turn, tilt and change of distance."""
    strength, time_s = log_uniform(rng, 0.4, 2.5), np.arange(count) / rate_hz
    beat = np.sin(2 * np.pi * rng.uniform(8, 11) * time_s + 3 * wander(rng, count, rate_hz, 0.5))
    right, down = strength * (0.04 * wander(rng, count, rate_hz, 1.0, 0.1) + 0.008 * beat)
    turn, growth = strength * 0.01 * wander(rng, count, rate_hz, 1.0, 0.1)
    tilt_x, tilt_y = strength * 0.002 * wander(rng, count, rate_hz, 1.0, 0.1)
    about_iris = np.array(
        [[1 + growth, -turn, right], [turn, 1 + growth, down], [tilt_x, tilt_y, np.ones(count)]]
    )
    to_frame = np.array([[iris.r, 0, iris.x], [0, iris.r, iris.y], [0, 0, 1]])
    return np.asarray(to_frame @ about_iris.transpose(2, 0, 1) @ np.linalg.inv(to_frame))
