"""Sampling rates and blocks, from timestamps that are rounded, repeated, uneven or interrupted."""

import numpy as np

from irispad.core.arrays import Array, Floats

LOWEST_RATE_HZ, HIGHEST_RATE_HZ = 1.0, 20_000.0
_NOMINAL_RATES_HZ = np.array(
    [15, 25, 30, 50, 60, 90, 100, 120, 150, 200, 240, 250, 300, 500, 600, 1000, 1200, 2000]
)
_NOMINAL_TOLERANCE = 0.025
_PAUSE_MS = 1000.0
_DISORDER_MS = 50.0


def long_step(steps: Floats) -> float:
    """The longest step between timestamps that is still ordinary for this clock: the 90th percentile."""
    # An odd stride, since rounded clocks alternate between two steps.
    return float(np.quantile(steps[:: len(steps) // 5000 | 1], 0.9, method="lower")) if len(steps) else 0.0


def mean_step(times: Floats) -> float | None:
    """The mean step in the timestamps' own unit, gaps aside; None if time does not advance."""
    steps = np.diff(times)
    forward = steps[steps >= 0]
    if 2 * len(forward) <= len(steps) or not forward.any():
        return None
    limit = 1.5 * (long_step(forward) or long_step(forward[forward > 0]))
    return float(forward[forward <= limit].mean())


def nominal_rate(step_ms: float) -> float:
    """The rate in Hz; a rate that trackers are sold at if one is within 2.5 %."""
    rate = 1000 / step_ms
    nearest = float(_NOMINAL_RATES_HZ[np.abs(_NOMINAL_RATES_HZ - rate).argmin()])
    return nearest if abs(nearest / rate - 1) <= _NOMINAL_TOLERANCE else round(rate, 2)


def likely_unit_ms(step: float) -> float:
    """Milliseconds in the one unit (s, ms, µs, ns) that makes a step a rate of 5 to 5000 Hz."""
    return next((unit for unit in (1e3, 1.0, 1e-3) if step * unit <= 200.0001), 1e-6)


def clock_breaks(time_ms: Floats) -> Array:
    """Indices at which the clock was reset, or paused for over a second."""
    steps = np.diff(time_ms)
    return np.flatnonzero((steps > _PAUSE_MS) | (steps < -_DISORDER_MS)) + 1


def spread_repeats(time_ms: Floats, period_ms: float) -> Floats:
    """Move repeats of a timestamp one period apart, as at 2000 Hz on a clock of whole milliseconds."""
    fresh = np.diff(time_ms, prepend=-np.inf) != 0
    index = np.arange(len(time_ms))
    return np.asarray(time_ms + period_ms * (index - np.maximum.accumulate(np.where(fresh, index, 0))))
