"""What only a living eye does: it drifts, it makes microsaccades, and its spectrum falls with frequency.

The features and their constants are ours. Most are logarithms of ratios, in which a tracker's gain cancels,
and medians, which one artefact cannot move.
"""

from itertools import pairwise

import numpy as np

from irispad.core.arrays import Floats
from irispad.core.errors import NoResponseError
from irispad.gaze.recording import Recording
from irispad.gaze.signals import median_spectrum, runs, velocity

_LAGS_MS = (2, 8, 25, 80, 250)
_BANDS = (0.0, 0.03, 0.07, 0.15, 0.4, 1.0)  # Shares of half the rate.
_VELOCITY_WINDOW_MS = 11
_MICROSACCADE_SPREADS = 6  # Engbert and Kliegl 2003.
_SHORTEST_MICROSACCADE_MS = 6
_TINY = 1e-5  # Degrees; far below any tracker's step.
_FEWEST_VELOCITIES = 6

DYNAMICS_NAMES = (
    "step",
    *(f"drift_{lag}ms" for lag in _LAGS_MS[1:]),
    "spread",
    "microsaccade_rate",
    "peak_speed",
    "fast_speed",
    "main_sequence",
    "step_kept",
    "axis_ratio",
    "axis_correlation",
    "power",
    *(f"colour_{band}" for band in range(1, len(_BANDS) - 1)),
)


def dynamics(recording: Recording) -> Floats:
    """The features of `DYNAMICS_NAMES` for an evenly sampled recording whose blinks are cut out."""
    speeds = velocity(recording, _VELOCITY_WINDOW_MS)
    if np.count_nonzero(~np.isnan(speeds[0])) < _FEWEST_VELOCITIES:
        raise NoResponseError("too little of the recording is left between lost samples")
    return np.concatenate(
        [drift(recording), microsaccades(recording, speeds), axes(speeds), colour(recording)]
    )


def drift(recording: Recording) -> Floats:
    """The median displacement in 2 ms, then its growth from each lag to the next and to the whole spread.

    A random walk's displacement grows with the lag; a still eye's stays at the tracker's noise.
    """
    block = np.searchsorted(recording.block_starts, np.arange(len(recording)), side="right")
    sizes: list[float] = []
    for lag in map(recording.samples_in, _LAGS_MS):
        moved = np.hypot(*(recording.position[:, lag:] - recording.position[:, :-lag]))
        moved = moved[(block[lag:] == block[:-lag]) & ~np.isnan(moved)]
        sizes.append(float(np.median(moved)) if len(moved) else sizes[-1] if sizes else 0.0)
    valid = recording.position[:, ~recording.lost]
    sizes.append(float(np.median(np.hypot(*(valid - np.median(valid, axis=1, keepdims=True))))))
    return np.diff(np.log(np.add(sizes, _TINY)), prepend=0)


def microsaccades(recording: Recording, speeds: Floats) -> Floats:
    """Their rate, the peak and 98th-percentile speed over the median, and the shape of the fastest movement.

    They are found against the recording's own velocity noise. On the main sequence, peak speed is about
    proportional to amplitude; and a microsaccade leaves the eye somewhere else, where a glitch comes back.
    """
    known = ~np.isnan(speeds[0])
    spread = np.median(np.abs(speeds[:, known]), axis=1, keepdims=True) + _TINY * recording.rate_hz
    starts, stops = runs(np.hypot(*(speeds / spread)) > _MICROSACCADE_SPREADS * 1.4826)
    count = np.count_nonzero(stops - starts >= recording.samples_in(_SHORTEST_MICROSACCADE_MS))
    speed = np.hypot(*speeds) + _TINY * recording.rate_hz
    typical, fast, peak = np.quantile(speed[known], [0.5, 0.98, 1])
    fastest = int(np.nanargmax(speed))

    def travelled(half_ms: float) -> float:
        half = recording.samples_in(half_ms)
        steps = speeds[:, max(0, fastest - half) : fastest + half + 1] / recording.rate_hz
        return float(np.hypot(*np.nansum(steps, axis=1))) + _TINY

    return np.array(
        [
            np.sqrt(count * recording.rate_hz / np.count_nonzero(known)),
            np.log(peak / typical),
            np.log(fast / typical),
            np.log(peak / travelled(8)),
            np.arcsinh(travelled(60) / travelled(8)),
        ]
    )


def axes(speeds: Floats) -> Floats:
    """Horizontal over vertical velocity noise, and how far the two agree: a bad calibration shears them."""
    known = speeds[:, ~np.isnan(speeds[0])]
    horizontal, vertical = np.median(np.abs(known), axis=1) + _TINY
    return np.array([np.log(horizontal / vertical), abs(np.mean(np.sign(known[0] * known[1])))])


def colour(recording: Recording) -> Floats:
    """The amplitude in the lowest band, and its fall from each band to the next."""
    power = median_spectrum(recording)[1].mean(axis=0)[1:]
    edges = np.minimum((np.array(_BANDS) * len(power)).astype(int), len(power) - 1)
    levels = np.log(power + _TINY**2) / 2
    bands = [levels[low : max(high, low + 1)].mean() for low, high in pairwise(edges)]
    return np.diff(bands, prepend=0)
