"""Runs, velocities and spectra of an evenly sampled recording."""

import cv2
import numpy as np

from irispad.core.arrays import Array, Flags, Floats
from irispad.gaze.recording import Recording

_SEGMENT_MS = 256
_FEWEST_IN_A_SEGMENT = 8


def runs(flags: Flags) -> tuple[Array, Array]:
    """Where each run of true values starts, and where it stops (exclusive)."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def joined(starts: Array, stops: Array, apart: Flags) -> tuple[Array, Array]:
    """Runs joined to their neighbours, except across the gaps that are `apart`."""
    return (starts[np.append(True, apart)], stops[np.append(apart, True)]) if len(starts) else (starts, stops)


def within(starts: Array, stops: Array, length: int) -> Flags:
    """The inverse of `runs`; the spans may overlap and reach outside."""
    opened, closed = (
        np.bincount(np.clip(edges, 0, length), minlength=length + 1) for edges in (starts, stops)
    )
    return np.asarray(np.cumsum(opened - closed)[:-1] > 0)


def velocity(recording: Recording, window_ms: float) -> Floats:
    """Degrees a second, shape (2, samples); NaN where the window holds a lost sample or a block's edge.

    A Savitzky-Golay derivative of order 2, which is the least-squares slope over the window. If the window
    holds under three samples, it is the difference from the sample before.
    """
    half = int(window_ms * recording.rate_hz / 1000 - 1 + 1e-6) // 2
    before, after = (half, half) if half > 0 else (1, 0)
    offsets = np.arange(-before, after + 1) - (after - before) / 2
    kernel = offsets * (recording.rate_hz / np.sum(offsets**2))
    position = np.ascontiguousarray(recording.position)
    slopes: Array = cv2.sepFilter2D(position, -1, kernel, np.ones(1), anchor=(before, 0))
    # The centre's weight is zero, so its own loss may not show in the sum.
    slopes[:, np.flatnonzero(recording.lost)] = np.nan
    for edge in [*recording.block_starts.tolist(), len(recording)]:
        slopes[:, max(0, edge - after) : edge + before] = np.nan
    return slopes


def median_spectrum(recording: Recording) -> tuple[Floats, Floats]:
    """Frequencies in Hz, and the power at each on both axes (square degrees; unit white noise has 1).

    The median over short segments leaves out microsaccades, and the joins where lost samples were cut out.
    """
    valid = recording.position[:, ~recording.lost]
    size = min(max(recording.samples_in(_SEGMENT_MS), _FEWEST_IN_A_SEGMENT), valid.shape[1]) // 2 * 2
    segments = np.lib.stride_tricks.sliding_window_view(valid, size, axis=1)[:, :: max(1, size // 4)]
    window = np.hanning(size + 2)[1:-1]
    spectra = np.fft.rfft((segments - segments.mean(axis=-1, keepdims=True)) * window)
    # The median of an exponential distribution is ln 2 of its mean.
    power = np.median(np.abs(spectra) ** 2, axis=1) / np.log(2) / np.sum(window**2)
    return np.fft.rfftfreq(size, 1 / recording.rate_hz), power
