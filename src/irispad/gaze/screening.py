"""What no gaze model should judge. Constants are ours."""

import numpy as np

from irispad.core.arrays import Array, Floats
from irispad.core.errors import NoResponseError
from irispad.gaze.recording import Recording

_RATE_TOLERANCE = 0.9  # Head-worn trackers do not hold their rate exactly.
_MOST_LOST = 0.5
_FEWEST_CHANGES = 0.02
_LOOP_LIKENESS = 0.9
_LOOP_SHORTEST_MS, _LOOP_OVERLAP_MS, _LOOP_OVERLAP_SAMPLES = 100, 500, 40
_LOOP_SAMPLES_SEARCHED = 1 << 17


def screened(recording: Recording, rate_hz: float, shortest_s: float) -> Recording:
    """The recording at even steps of `rate_hz`, or `NoResponseError`."""
    if recording.rate_hz < _RATE_TOLERANCE * rate_hz:
        raise NoResponseError(
            f"rate too low for this model: {recording.rate_hz:g} Hz, and it needs {rate_hz:g} Hz"
        )
    even = recording.resampled(rate_hz)
    if even.seconds < shortest_s:
        raise NoResponseError(f"recording too short: this model needs {shortest_s:g} s")
    if even.lost.mean() > _MOST_LOST:
        raise NoResponseError("most samples are lost")
    directions = np.sign(np.nan_to_num(np.diff(recording.position)))
    if np.count_nonzero(directions, axis=1).min() <= _FEWEST_CHANGES * np.count_nonzero(~recording.lost):
        raise NoResponseError("the signal is constant, which no tracker's is")
    if _repeats(directions[:, :_LOOP_SAMPLES_SEARCHED], recording):
        raise NoResponseError("the signal repeats itself, which no tracker's does")
    return even


def _repeats(directions: Floats, recording: Recording) -> bool:
    """Whether the steps' directions match a shifted or a reversed copy of themselves.

    Directions, unlike sizes, cannot be made to match by one or two large saccades.
    """
    count = directions.shape[1]
    size = 1 << (2 * count).bit_length()
    spectra, moving = np.fft.rfft(directions, size), np.fft.rfft(np.abs(directions), size)
    least = 2 * max(recording.samples_in(_LOOP_OVERLAP_MS), _LOOP_OVERLAP_SAMPLES) * np.abs(directions).mean()

    def alike(agreement: Array, overlap: Array, shifts: slice) -> bool:
        agreeing, compared = (np.fft.irfft(it.sum(axis=0), size)[shifts] for it in (agreement, overlap))
        return bool(
            np.any((compared >= max(least, _LOOP_OVERLAP_SAMPLES)) & (agreeing > _LOOP_LIKENESS * compared))
        )

    shifts = slice(recording.samples_in(_LOOP_SHORTEST_MS), count)
    return alike(abs(spectra) ** 2, abs(moving) ** 2, shifts) or alike(
        -(spectra**2), moving**2, slice(2 * count)
    )
