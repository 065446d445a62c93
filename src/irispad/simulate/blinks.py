"""Blinks as a video eye tracker records them. The ranges are ours, from EyeLink recordings."""

import numpy as np

from irispad.gaze.recording import Recording
from irispad.simulate.fields import log_uniform

_BLINKS_HZ = 0.2


def with_blinks(recording: Recording, rng: np.random.Generator, count: int | None = None) -> Recording:
    """The recording with `count` blinks; by default one, and more at a resting person's rate.

    The closing lid covers the top of the pupil, so gaze seems to plunge; then samples are lost, often with
    a flicker; then gaze comes back more slowly than it left.
    """
    position = recording.position.copy()
    time_ms = np.arange(len(recording)) * (1000 / recording.rate_hz)
    for _ in range(max(1, rng.poisson(_BLINKS_HZ * recording.seconds)) if count is None else count):
        shut = log_uniform(rng, 50, 300)
        closed = rng.uniform(-shut / 2, time_ms[-1] - shut / 2)
        before, after = closed - time_ms, time_ms - closed - shut
        lid = np.exp(-np.maximum(before, 0) / rng.uniform(4, 15) - np.maximum(after, 0) / rng.uniform(10, 45))
        position += log_uniform(rng, 0.3, 25) * np.array([[rng.normal(0, 0.3)], [-1]]) * lid
        position[:, (before <= 0) & (after < 0)] = np.nan
        for _ in range(rng.poisson(0.7)):
            position[:, abs(after - rng.uniform(5, 40)) < rng.uniform(1, 5)] = np.nan
    return recording.with_position(position)
