"""The 18 features of Rigas and Komogortsev 2015 (sections 3.2 and 3.3)."""

import numpy as np

from irispad.core.arrays import Flags, Floats
from irispad.core.errors import NoResponseError
from irispad.gaze.recording import Recording
from irispad.gaze.units import Units

STATISTICS = (*((name, f"_{axis}") for name in ("LUC", "LUP", "LUV", "LUS") for axis in "xy"), ("LUI", ""))
FEATURE_NAMES = tuple(f"{name}_{summary}{axis}" for summary in ("avg", "std") for name, axis in STATISTICS)
DEVIATION_FLOOR_DEG = 0.003
"""Ours: about one position step of an EyeLink, so that Eq. 10 never divides by zero."""


def unit_statistics(
    recording: Recording, units: Units, floor_deg: float = DEVIATION_FLOOR_DEG, invalid: Flags | None = None
) -> Floats:
    """Eqs. 7 to 11 on raw positions, one row for each of `STATISTICS` and one column a unit.

    LUC is in degrees, LUP and LUV in square degrees; LUS is a ratio and LUI a share. LUI counts the lost
    (or the `invalid`) samples from a unit's start to the next unit or the block's end.
    """
    lost = np.flatnonzero(recording.lost)
    padded = np.zeros((2, len(recording) + 1))
    padded[:, :-1] = recording.position
    padded[:, lost] = 0
    edges = np.column_stack([units.starts, units.stops]).ravel()
    valid = units.stops - units.starts - np.diff(np.searchsorted(lost, edges))[::2]
    centroid = np.add.reduceat(padded, edges, axis=1)[:, ::2] / valid
    power = np.add.reduceat(np.square(padded, out=padded), edges, axis=1)[:, ::2] / valid
    variance = np.maximum(power - centroid**2, 0)
    signal_to_noise = centroid / np.maximum(np.sqrt(variance), floor_deg)

    block_stops = np.append(recording.block_starts[1:], len(recording))
    reach = np.minimum(
        np.append(units.starts[1:], len(recording)),
        block_stops[np.searchsorted(block_stops, units.starts, side="right")],
    )
    counted = lost if invalid is None else np.flatnonzero(invalid)
    attached = np.searchsorted(counted, reach) - np.searchsorted(counted, units.starts)
    return np.vstack([centroid, power, variance, signal_to_noise, attached / (valid + attached)])


def unit_features(
    recording: Recording, units: Units, floor_deg: float = DEVIATION_FLOOR_DEG, invalid: Flags | None = None
) -> Floats:
    """Eqs. 12 to 14, in the order of `FEATURE_NAMES`: means over units, then deviations (divisor N - 1)."""
    if not len(units):
        raise NoResponseError("no steady fixation found: the recording is too short, noisy or broken up")
    statistics = unit_statistics(recording, units, floor_deg, invalid)
    return np.concatenate([statistics.mean(axis=1), statistics.std(axis=1, ddof=min(1, len(units) - 1))])
