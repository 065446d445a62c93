"""Measurements, one at a time or for a batch with masks and plots."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from irispad.api import measure_clip, measure_gaze, measure_image
from irispad.api.check import unreadable_result
from irispad.api.inputs import Inputs, Presentation, Source, kind_of, load, load_all, stem_of
from irispad.api.measure_clip import ClipMeasurement
from irispad.api.measure_gaze import GazeMeasurement
from irispad.api.measure_image import ImageMeasurement
from irispad.core.batch import Workers, run_batch
from irispad.core.errors import InputError, UsageError
from irispad.core.files import OutputNames, write_file
from irispad.core.values import Entry, Kind
from irispad.gaze.recording import Recording
from irispad.gaze.track import IncompleteRecordingError
from irispad.image.writing import has_comment, write_mask
from irispad.video.clip import Clip

Measurement: TypeAlias = ImageMeasurement | GazeMeasurement | ClipMeasurement

_COLUMNS = {"image": measure_image.COLUMNS, "gaze": measure_gaze.COLUMNS, "video": measure_clip.COLUMNS}


def measure(source: Source, segmenter: str = "network") -> Measurement:
    """What is found in one presentation. `segmenter`, for images, is `network` or `hough`."""
    try:
        return _measured(load(source), segmenter)
    except IncompleteRecordingError as error:
        return measure_gaze.measure_incomplete(error)


def _measured(presentation: Presentation, segmenter: str) -> Measurement:
    if isinstance(presentation, Recording):
        return measure_gaze.measure_gaze(presentation)
    if isinstance(presentation, Clip):
        return measure_clip.measure_clip(presentation)
    return measure_image.measure_image(presentation, segmenter)


def columns_for(kinds: Collection[Kind]) -> list[str]:
    """The columns of `measure --out`."""
    return ["kind", *(name for kind, names in _COLUMNS.items() if kind in kinds for name in names), "reason"]


class Task(NamedTuple):
    entry: Entry
    mask: Path | None
    plot: Path | None
    signature: str
    """Marks a picture as made from this input, so that a second run replaces it and nothing else."""


@dataclass(frozen=True)
class MeasuredRow:
    """A measurement without its pixels or samples, small enough to pass between processes."""

    found: dict[str, Any]
    summary: str
    unreadable: bool = False


def measuring_tasks(inputs: Inputs, masks: Path | None, plots: Path | None) -> Iterator[Task]:
    """Masks and plots are named after their inputs."""
    if masks and plots and masks.resolve() == plots.resolve():
        raise UsageError("--masks and --plot need different folders, since both name files after the inputs")
    if not (masks or plots):
        return (Task(entry, None, None, "") for entry in inputs)
    inputs = inputs.listed()
    folders = [OutputNames(folder, inputs.paths()) if folder else None for folder in (masks, plots)]
    return (_with_pictures(entry, folders) for entry in inputs)


def measure_batch(
    tasks: Iterable[Task], total: int, segmenter: str, jobs: Workers
) -> Iterator[Sequence[MeasuredRow]]:
    """For each task its row, or one for each image of a record."""
    return run_batch(
        partial(_measure_entry, segmenter, Path.cwd() if isinstance(jobs, str) else Path()),
        tasks,
        total,
        jobs,
    )


def _with_pictures(entry: Entry, folders: Sequence[OutputNames | None]) -> Task:
    source = ascii((entry.path.resolve().parts, entry.part)).encode()
    signature = f"irispad {hashlib.sha256(source).hexdigest()}"
    is_stale = partial(has_comment, comment=signature)
    mask, plot = (names.claim(stem_of(entry), ".png", is_stale) if names else None for names in folders)
    return Task(entry, mask, plot, signature)


def _measure_entry(segmenter: str, base: Path, task: Task) -> list[MeasuredRow]:
    name, entry = str(task.entry.path), replace(task.entry, path=base / task.entry.path)
    try:
        measurements = [_measured(presentation, segmenter) for presentation in load_all(entry)]
    except IncompleteRecordingError as error:
        measurements = [measure_gaze.measure_incomplete(error)]
    except InputError as error:
        failed = unreadable_result(name, kind_of(entry.path), error)
        return [
            MeasuredRow(
                {"input": name, "kind": failed.kind, "features": None, "reason": failed.reason}, "-", True
            )
        ]
    if task.mask and isinstance(measurements[0], ImageMeasurement):
        write_mask(base / task.mask, measurements[0].mask, task.signature)
    if task.plot and (picture := measurements[0].png(task.signature)):
        write_file(base / task.plot, picture)
    return [MeasuredRow({**found.to_dict(), "input": name}, found.summary()) for found in measurements]
