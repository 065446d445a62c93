"""What no gaze model should judge. Constants are ours."""

import cv2
import numpy as np

from irispad.core.arrays import Array, Floats
from irispad.core.errors import NoResponseError
from irispad.gaze.recording import Recording
from irispad.gaze.signals import velocity

_RATE_TOLERANCE = 0.9  # Head-worn trackers do not hold their rate exactly.
_MOST_LOST = 0.5
_FEWEST_CHANGES = 0.02
_SAME_AXES = 0.99
_LOOP_LIKENESS = 0.85
_LOOP_SHORTEST_MS = 100
_LOOP_SMOOTHING_MS = 40
# How long a match must last to be no accident: in raw steps, in smoothed turns, and in samples.
_STEPS_MATCH_MS, _TURNS_MATCH_MS, _MATCH_SAMPLES = 500, 1500, 50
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
    _refuse_made_up(recording)
    return even


def _refuse_made_up(recording: Recording) -> None:
    """Only directions are compared: unlike sizes, they cannot be made to match by two large saccades."""
    steps = _directions(np.diff(recording.position))
    changes = np.count_nonzero(steps, axis=1)
    if changes.min() <= _FEWEST_CHANGES * np.count_nonzero(~recording.lost):
        raise NoResponseError("the signal is constant, which no tracker's is")
    if changes.max() >= _MATCH_SAMPLES and abs(steps[0] @ steps[1]) > _SAME_AXES * changes.max():
        raise NoResponseError("x and y are the same signal")
    # Changes of smoothed velocity survive noise laid over a loop, and do not follow a moving target.
    searched, lag = recording.part(0, _LOOP_SAMPLES_SEARCHED), recording.samples_in(_LOOP_SMOOTHING_MS)
    smooth = velocity(searched, _LOOP_SMOOTHING_MS)
    turns = _directions(smooth[:, lag:] - smooth[:, :-lag])
    if _repeats(steps[:, : len(searched)], recording, _STEPS_MATCH_MS, -1) or _repeats(
        turns, recording, _TURNS_MATCH_MS, 1
    ):
        raise NoResponseError("the signal repeats itself, which no eye's does")


def _directions(changes: Floats) -> Floats:
    return np.asarray(np.sign(np.nan_to_num(changes)))


def _repeats(directions: Floats, recording: Recording, match_ms: float, sign_backwards: int) -> bool:
    """Whether the directions match a shifted copy of themselves, or a copy played backwards."""
    count, least = directions.shape[1], max(recording.samples_in(match_ms), _MATCH_SAMPLES)
    if count < least:
        return False
    size = cv2.getOptimalDFTSize(2 * count)
    spectra, moving = np.fft.rfft(directions, size), np.fft.rfft(np.abs(directions), size)
    enough = max(2 * least * np.abs(directions).mean(), _MATCH_SAMPLES)

    def alike(agreement: Array, overlap: Array, shifts: slice) -> bool:
        agreeing, compared = (np.fft.irfft(it.sum(axis=0), size)[shifts] for it in (agreement, overlap))
        return bool(np.any((compared >= enough) & (agreeing > _LOOP_LIKENESS * compared)))

    shifts = slice(recording.samples_in(_LOOP_SHORTEST_MS), count)
    return alike(abs(spectra) ** 2, abs(moving) ** 2, shifts) or alike(
        sign_backwards * spectra**2, moving**2, slice(2 * count)
    )
