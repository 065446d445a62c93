"""A tracker file's samples in its own units, and the one way from there to a `Recording`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from irispad.core.arrays import Array, Floats
from irispad.core.errors import InputError
from irispad.gaze import timing
from irispad.gaze.geometry import Geometry, GeometryError
from irispad.gaze.options import Eye, GazeOptions
from irispad.gaze.recording import Recording

_RATE_TOLERANCE = 0.1


@dataclass(frozen=True)
class Counts:
    """What can be said of a recording without knowing its geometry."""

    eye: Eye | None = None
    samples: int = 0
    lost: int = 0
    rate_hz: float | None = None


class IncompleteRecordingError(InputError):
    """A tracker file that was understood, but lacks samples, a rate or geometry."""

    counts = Counts()


@dataclass(frozen=True)
class Track:
    """What a reader hands over."""

    eyes: Mapping[Eye | None, Floats]
    """Positions of shape (2, samples), NaN where lost. None is an eye that is not named, or both combined."""
    times: Floats | None
    time_unit_ms: float | None
    rate_hz: float | None
    block_starts: Array
    geometries: Sequence[tuple[int, Geometry]]
    """Each holds from its sample on."""


def incomplete(path: Path, cause: str, counts: Counts | None = None) -> IncompleteRecordingError:
    error = IncompleteRecordingError(path, cause)
    error.counts = counts or Counts()
    return error


def to_recording(path: Path, track: Track, options: GazeOptions) -> Recording:
    """Choose the eye and block, and convert to degrees from the target."""
    eye, position = _chosen_eye(path, track, options.eye)
    time_ms, rate_hz = _clock(path, track, options.rate)
    starts = np.union1d(
        np.append(0, track.block_starts), [] if time_ms is None else timing.clock_breaks(time_ms)
    )
    edges = np.append(starts, position.shape[1]).astype(int)
    if options.block:
        if options.block > len(starts):
            raise InputError(path, f"has no block {options.block}: its last is {len(starts)}")
        edges = edges[options.block - 1 : options.block + 1]
    first, last = edges[0], edges[-1]
    try:
        if rate_hz is None:
            raise GeometryError("has no timestamps that increase, so its rate is not known; give --rate")
        stops = [start for start, _ in track.geometries[1:]]
        for (start, geometry), stop in zip(track.geometries, [*stops, last], strict=True):
            if (span := position[:, max(start, first) : min(stop, last)]).size:
                span[:] = geometry.overridden(options).to_degrees(span)
    except GeometryError as error:
        lost = int(np.isnan(position[:, first:last]).any(axis=0).sum())
        raise incomplete(path, str(error), Counts(eye, int(last - first), lost, rate_hz)) from None
    if options.target:
        position -= np.array(options.target)[:, None]
    return Recording.from_arrays(
        position[0, first:last],
        position[1, first:last],
        rate_hz=rate_hz,
        time_ms=None if time_ms is None else time_ms[first:last],
        block_starts=edges[:-1] - first,
        eye=eye,
        name=str(path),
    )


def _chosen_eye(path: Path, track: Track, asked: Eye | None) -> tuple[Eye | None, Floats]:
    if asked:
        if asked not in track.eyes and None not in track.eyes:
            raise InputError(path, f"does not hold the {asked} eye")
        eye = asked if asked in track.eyes else None
    else:
        order: tuple[Eye | None, ...] = ("left", "right", None)
        present = [name for name in order if name in track.eyes]
        eye = next((name for name in present if not np.isnan(track.eyes[name][0]).all()), present[0])
    return eye, track.eyes[eye]


def _clock(path: Path, track: Track, asked_hz: float | None) -> tuple[Floats | None, float | None]:
    """Timestamps in milliseconds, and the rate."""
    if track.times is None:
        return None, asked_hz or track.rate_hz
    if track.rate_hz and track.time_unit_ms and not asked_hz:
        return track.times * track.time_unit_ms, track.rate_hz
    stated_hz = asked_hz or track.rate_hz
    if (step := timing.mean_step(track.times)) is None:
        if track.times[-1] < track.times[0]:
            raise InputError(path, "its time runs backwards; sort the rows by time")
        return None, stated_hz
    unit_ms = track.time_unit_ms or timing.likely_unit_ms(step)
    measured_hz = timing.nominal_rate(step * unit_ms)
    if stated_hz and abs(measured_hz / stated_hz - 1) > _RATE_TOLERANCE:
        if track.time_unit_ms:
            raise InputError(path, f"its timestamps show {measured_hz:g} Hz, not --rate {stated_hz:g}")
        unit_ms = 1000 / stated_hz / step
    return track.times * unit_ms, stated_hz or measured_hz
