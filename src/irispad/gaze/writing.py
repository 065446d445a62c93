"""Saving a recording as plain gaze."""

from pathlib import Path

import numpy as np
import polars as pl

from irispad.core.arrays import Array
from irispad.core.files import atomic_write
from irispad.gaze.recording import Recording


def write_gaze(path: Path, recording: Recording) -> None:
    """Write `time_ms,x_deg,y_deg`, with empty cells for lost samples, and `block` if there are several."""
    columns: dict[str, Array] = {
        "time_ms": recording.time_ms,
        "x_deg": recording.x_deg,
        "y_deg": recording.y_deg,
    }
    if len(recording.block_starts) > 1:
        columns["block"] = np.searchsorted(recording.block_starts, np.arange(len(recording)), side="right")
    with atomic_write(path) as stream:
        pl.DataFrame(columns, nan_to_null=True).write_csv(stream, float_precision=5)
