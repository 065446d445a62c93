"""The picture of `irispad measure --plot` for a recording."""

import numpy as np
from matplotlib.figure import Figure

from irispad.gaze.blinks import blink_samples
from irispad.gaze.recording import Recording
from irispad.gaze.signals import runs, within
from irispad.gaze.units import find_units

_UNIT, _BETWEEN, _LOST, _TARGET = "#0072b2", "#e69f00", "#c8c8c8", "#d62728"
_MOST_POINTS = 200_000


def recording_figure(recording: Recording) -> Figure:
    """Both traces against time, and gaze around the target. The recording is evenly sampled."""
    units = find_units(recording)
    position = recording.position.copy()
    position[:, recording.block_starts[1:]] = np.nan
    in_units = np.where(within(units.starts, units.stops, len(recording)), position, np.nan)
    shown = slice(None, None, len(recording) // _MOST_POINTS + 1)
    position, in_units = position[:, shown], in_units[:, shown]
    time_s = np.arange(len(recording))[shown] / recording.rate_hz
    starts, stops = (edges / recording.rate_hz for edges in runs(recording.lost))
    # The lid's excursions would squeeze the fixation into a line.
    steady = np.column_stack([recording.position[:, ~(recording.lost | blink_samples(recording))], [0, 0]])
    margin = 0.05 * np.ptp(steady, axis=1) + 0.1
    limits = np.column_stack([steady.min(axis=1) - margin, steady.max(axis=1) + margin])

    figure = Figure(figsize=(14, 5.4), layout="constrained")
    panels = figure.subplot_mosaic("xs;ys", width_ratios=[2.3, 1])
    for axis, (name, label) in enumerate((("x", "right (deg)"), ("y", "up (deg)"))):
        panel = panels[name]
        panel.plot(time_s, position[axis], color=_BETWEEN, lw=0.8, label="between units")
        panel.plot(time_s, in_units[axis], color=_UNIT, lw=0.8, label="I-VT units")
        spans = list(zip(starts, stops - starts, strict=True))
        panel.broken_barh(spans, (limits[axis, 0], np.ptp(limits[axis])), color=_LOST, label="lost samples")
        panel.axhline(0, color=_TARGET, lw=1, label="target")
        if len(edges := recording.block_starts[1:] / recording.rate_hz):
            panel.vlines(edges, *limits[axis], color="black", ls=":", label="new block")
        panel.set(ylabel=label, xlim=(0, recording.seconds), ylim=limits[axis])
    panels["y"].set_xlabel("recorded time (s)")
    figure.legend(
        *panels["y"].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False
    )
    panels["s"].plot(*position, color=_BETWEEN, lw=0.5)
    panels["s"].plot(*in_units, color=_UNIT, lw=0.5)
    panels["s"].plot(0, 0, "+", color=_TARGET, ms=14, mew=2)
    half = np.ptp(limits, axis=1).max() / 2
    (left, bottom), (right, top) = limits.mean(axis=1) - half, limits.mean(axis=1) + half
    panels["s"].set(xlabel="right (deg)", ylabel="up (deg)", xlim=(left, right), ylim=(bottom, top), aspect=1)
    return figure
