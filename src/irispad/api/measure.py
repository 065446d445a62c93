"""Measurements, one at a time or for a batch with masks and plots."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from irispad.api.inputs import Inputs, Source, kind_of, load, stem_of
from irispad.api.measure_gaze import GazeMeasurement, measure_gaze, measure_incomplete
from irispad.api.measure_image import ImageMeasurement, measure_image
from irispad.core.batch import run_batch
from irispad.core.errors import InputError, UsageError
from irispad.core.files import OutputNames
from irispad.core.values import Entry
from irispad.gaze.recording import Recording
from irispad.gaze.track import IncompleteRecordingError
from irispad.image.writing import write_png

Measurement: TypeAlias = ImageMeasurement | GazeMeasurement


def measure(source: Source, segmenter: str = "network") -> Measurement:
    """What is found in one presentation. `segmenter`, for images, is `network` or `hough`."""
    try:
        presentation = load(source)
    except IncompleteRecordingError as error:
        return measure_incomplete(error)
    if isinstance(presentation, Recording):
        return measure_gaze(presentation)
    return measure_image(presentation, segmenter)


@dataclass(frozen=True)
class MeasuredRow:
    """A measurement without its pixels or samples, small enough to pass between processes."""

    found: dict[str, Any]
    summary: str
    unreadable: bool = False


def measure_all(
    inputs: Inputs,
    segmenter: str,
    masks: Path | None = None,
    plots: Path | None = None,
    jobs: int | None = None,
) -> Iterator[MeasuredRow]:
    """Rows in input order. Masks and plots are named after their inputs."""
    if masks and plots and masks.resolve() == plots.resolve():
        raise UsageError("--masks and --plot need different folders, since both name files after the inputs")
    mask_for, plot_for = _namer(masks, inputs), _namer(plots, inputs)
    tasks = ((entry, mask_for(entry), plot_for(entry)) for entry in inputs)
    return run_batch(partial(_measure_entry, segmenter), tasks, len(inputs), jobs)


def _namer(folder: Path | None, inputs: Inputs) -> Callable[[Entry], Path | None]:
    names = OutputNames(folder, inputs.paths()) if folder else None
    return lambda entry: names.claim(stem_of(entry.path), ".png") if names else None


def _measure_entry(segmenter: str, task: tuple[Entry, Path | None, Path | None]) -> MeasuredRow:
    entry, mask_path, plot_path = task
    try:
        found = measure(entry, segmenter)
    except InputError as error:
        row = {
            "input": str(entry.path),
            "kind": kind_of(entry.path),
            "features": None,
            "reason": f"file unreadable: {error.cause}",
        }
        return MeasuredRow(row, "-", unreadable=True)
    if mask_path and isinstance(found, ImageMeasurement):
        write_png(mask_path, found.mask.astype(np.uint8) * 255)
    if plot_path:
        found.plot(plot_path)
    return MeasuredRow(found.to_dict(), found.summary())
