"""Verdicts on whatever a user gives."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path

from irispad.api.inputs import Presentation, Source, find_inputs, kind_of, load_all
from irispad.api.models import Models, ModelSource
from irispad.api.verdicts import fuse, judge
from irispad.core.batch import Workers, run_batch
from irispad.core.errors import InputError, UsageError
from irispad.core.values import Entry, Kind, Result
from irispad.datasets.folders import named_path
from irispad.gaze.track import IncompleteRecordingError
from irispad.video.clip import Clip


def check(source: Source, model: ModelSource = None) -> Result:
    """Judge one presentation: a file, a NumPy image (grey, RGB or RGBA), frames, or a `Recording`.

    Without `model`, the built-in one is used; gaze has none. A clip can use an image and a gaze model.
    A record of two eyes passes only if both do, and `channels` has each.
    An unreadable input raises `IrispadError`. One that is readable but cannot be judged is `no_response`.
    """
    return one_verdict(_check_each(source, Models.of(model)))


def check_together(*sources: Source, model: ModelSource) -> Result:
    """One verdict on an image and an eye tracker's recording that were taken at the same time."""
    models, started = Models.of(model), time.perf_counter()
    presentations = [presentation for source in sources for presentation in _loaded(source, models)]
    if not presentations:
        raise UsageError("check_together needs an image and a recording")
    results = [_judged(presentation, models, paired=True) for presentation in presentations]
    return _timed(_together(presentations[0].name, results, models), started)


def check_all(
    inputs: Iterable[str | PathLike[str]], model: ModelSource = None, jobs: Workers = None
) -> Iterator[Result]:
    """Results for files, folders and manifests, in order, as they come. An unreadable file is `no_response`.

    `jobs` is a number of processes, or the address of a Dask scheduler.
    """
    models = Models.of(model)
    found = find_inputs(
        map(named_path, [inputs] if isinstance(inputs, str | PathLike) else inputs), models.folder_kind
    )
    return chain.from_iterable(check_batch(found.presentations(), len(found), models, jobs))


def check_batch(
    presentations: Iterable[Sequence[Entry]], total: int, models: Models, jobs: Workers
) -> Iterator[Sequence[Result]]:
    """For each presentation its result, or one for each image of a record."""
    # A cluster's workers have their own working folder.
    base = Path.cwd() if isinstance(jobs, str) else None
    return run_batch(partial(_check_entries, models, base), presentations, total, jobs)


def one_verdict(results: Sequence[Result]) -> Result:
    """The results for the images of one file as one."""
    if len(results) == 1:
        return results[0]
    fused = fuse(results[0].input, "image", _named(results, lambda result: result.eye or "image"))
    return replace(fused, elapsed_ms=sum(result.elapsed_ms for result in results))


def _check_entries(models: Models, base: Path | None, entries: Sequence[Entry]) -> Sequence[Result]:
    paired, started = bool(entries[0].columns.get("presentation")), time.perf_counter()
    # A presentation of one channel has the whole false-reject rate to itself.
    shared = paired and len(entries) > 1
    results: list[Result] = []
    for entry in entries:
        name = str(entry.path)
        try:
            found = _check_each(replace(entry, path=base / entry.path) if base else entry, models, shared)
            results += [replace(result, input=name) for result in found] if base else found
        except InputError as error:
            results.append(unreadable_result(name, kind_of(entry.path), error))
    if not paired or (len(results) == 1 and not models.gaze):
        return results
    return [_timed(_together(results[0].input, results, models), started)]


def unreadable_result(name: str, kind: Kind, error: InputError) -> Result:
    return Result(name, kind, "no_response", None, None, f"file unreadable: {error.cause}", unreadable=True)


def _check_each(source: Source, models: Models, paired: bool = False) -> list[Result]:
    started, results = time.perf_counter(), []
    for presentation in _loaded(source, models):
        results.append(_timed(_judged(presentation, models, paired), started))
        started = time.perf_counter()
    return results


def _loaded(source: Source, models: Models) -> Sequence[Presentation]:
    try:
        return load_all(source)
    except IncompleteRecordingError as error:
        if error.counts.samples:
            models.require_fit_for(error.source, "gaze")
        raise


def _judged(presentation: Presentation, models: Models, paired: bool) -> Result:
    # Beside a recording, the built-in model stands in for the image model that was not given.
    if not (paired and presentation.kind == "image"):
        models.require_fit_for(presentation.name, presentation.kind)
    if isinstance(presentation, Clip):
        from irispad.api.watch import Watch

        return Watch.over(presentation, models).result()
    model = models.gaze if presentation.kind == "gaze" and models.gaze else models.image
    return judge(presentation, model, model.paired_threshold if paired else model.threshold)


def _together(name: str, results: Sequence[Result], models: Models) -> Result:
    channels = _named(results, lambda result: result.kind)
    if models.gaze and models.gaze.method.source == "gaze":
        for kind in ("image", "gaze"):
            channels.setdefault(
                kind, Result(name, kind, "no_response", None, None, "missing from this presentation")
            )
    return fuse(name, results[0].kind, channels)


def _named(results: Sequence[Result], name_of: Callable[[Result], str]) -> dict[str, Result]:
    named: dict[str, Result] = {}
    for number, result in enumerate(results, 1):
        name = name_of(result)
        named[f"{name} {number}" if name in named else name] = result
    return named


def _timed(result: Result, started: float) -> Result:
    return replace(result, elapsed_ms=1000 * (time.perf_counter() - started))
