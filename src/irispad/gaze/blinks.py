"""Telling blinks, which say nothing against a person, from a tracker's other losses. Constants are ours."""

from irispad.core.arrays import Flags
from irispad.gaze.recording import Recording
from irispad.gaze.signals import joined, runs, within

_SHORTEST_MS = 30
_FLICKER_MS = 10
_CLOSING_MS, _OPENING_MS = 100, 200


def blink_samples(recording: Recording) -> Flags:
    """Each loss of 30 ms or more, with the time before and after it in which the lid distorts gaze."""
    starts, stops = runs(recording.lost)
    # Under a half-closed lid the tracker finds the pupil again for a few samples at a time.
    starts, stops = joined(starts, stops, starts[1:] - stops[:-1] > _FLICKER_MS * recording.rate_hz / 1000)
    # A blink that the recording's edge cuts may show as a shorter loss.
    long = (stops - starts >= recording.samples_in(_SHORTEST_MS)) | (starts == 0) | (stops == len(recording))
    return within(
        starts[long] - recording.samples_in(_CLOSING_MS),
        stops[long] + recording.samples_in(_OPENING_MS),
        len(recording),
    )
