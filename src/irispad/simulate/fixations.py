"""Generated fixations of a living eye: drift, microsaccades and a tracker's noise.

The ranges are ours, set around the values that the literature gives for fixational eye movements.
"""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from irispad.core.arrays import Floats
from irispad.gaze.recording import Recording

_CORRECTED_SHARE = 0.7  # Of its distance from the target, by each microsaccade.
_REFRACTORY_S = 0.1


@dataclass(frozen=True)
class Fixator:
    """One generated person before one tracker."""

    drift_deg: float = 0.15
    """The spread that drift alone would reach, on each axis."""
    microsaccades_hz: float = 1.2
    amplitude_deg: float = 0.25
    accuracy_deg: float = 0.4
    noise_deg: float = 0.01

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Fixator":
        typical = np.array(
            [cls.drift_deg, cls.microsaccades_hz, cls.amplitude_deg, cls.accuracy_deg, cls.noise_deg]
        )
        return cls(*(typical * rng.lognormal(0, [0.35, 0.45, 0.45, 0.5, 0.25])))


def wander(
    rng: np.random.Generator, count: int, rate_hz: float, memory_s: float, smooth_s: float = 0
) -> Floats:
    """A stationary Ornstein-Uhlenbeck process of unit spread on two axes, optionally smoothed."""
    keep = np.exp(-1 / (memory_s * rate_hz))
    steps = rng.standard_normal((2, count)) * np.sqrt(1 - keep**2)
    steps[:, 0] = rng.standard_normal(2)
    path = np.asarray(lfilter([1.0], [1.0, -keep], steps))
    if smooth_s:
        keep = np.exp(-1 / (smooth_s * rate_hz))
        path = path[:, :1] + lfilter([1 - keep], [1.0, -keep], path - path[:, :1])
    return path


def generate_fixation(
    rng: np.random.Generator, seconds: float = 15.0, rate_hz: float = 1000.0, person: Fixator | None = None
) -> Recording:
    """A steady fixation on the target, with no lost sample."""
    person = person or Fixator.random(rng)
    count = round(seconds * rate_hz)
    time_s = np.arange(count) / rate_hz
    gaze = person.drift_deg * wander(rng, count, rate_hz, memory_s=2.0, smooth_s=0.008)
    onset = rng.exponential(1 / person.microsaccades_hz)
    while (start := int(np.ceil(onset * rate_hz))) < count:
        jump = person.amplitude_deg * rng.normal(0, [0.8, 0.4]) - _CORRECTED_SHARE * gaze[:, start]
        # The main sequence: a larger movement lasts a little longer and is much faster.
        phase = np.minimum((time_s[start:] - onset) / (0.012 + 0.008 * np.sqrt(np.hypot(*jump))), 2)
        overshoot = rng.uniform(0.1, 0.5) * np.sin(np.pi * phase / 2) ** 4
        gaze[:, start:] += jump[:, None] * (np.sin(np.pi * np.minimum(phase, 1) / 2) ** 2 + overshoot)
        onset += _REFRACTORY_S + rng.exponential(1 / person.microsaccades_hz)
    gaze += person.noise_deg * wander(rng, count, rate_hz, memory_s=0.003)
    gaze += rng.normal(0, person.accuracy_deg, (2, 1))
    return Recording.from_arrays(*gaze, rate_hz=rate_hz, name="<generated fixation>")
