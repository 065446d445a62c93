"""Verdicts."""

import math
import time
from collections.abc import Iterator
from functools import partial
from os import PathLike

from irispad.api.inputs import Inputs, Presentation, Source, kind_of, load
from irispad.core.batch import run_batch
from irispad.core.errors import InputError, NoResponseError, UsageError
from irispad.core.values import Entry, Result, Verdict
from irispad.detectors.builtin import builtin_model
from irispad.detectors.model import Model, load_model
from irispad.gaze.track import IncompleteRecordingError
from irispad.learning.thresholds import passes


def check(source: Source, model: Model | str | PathLike[str] | None = None) -> Result:
    """Judge one presentation: a file, a NumPy image (grey, RGB or RGBA) or a `Recording`.

    Without `model`, the built-in one is used; gaze has none.
    An unreadable input raises `IrispadError`. One that is readable but cannot be judged is `no_response`.
    """
    chosen = load_model(model) if isinstance(model, str | PathLike) else model
    started = time.perf_counter()
    try:
        presentation = load(source)
    except IncompleteRecordingError as error:
        if chosen is None and error.counts.samples:
            raise _no_gaze_model(error.source) from None
        raise
    return _judge(presentation, _model_for(presentation, chosen), started)


def check_entry(entry: Entry, model: Model | None) -> Result:
    """Like `check`, but an unreadable file gives a result, so that a batch goes on."""
    try:
        return check(entry, model)
    except InputError as error:
        threshold = model.threshold if model else None
        reason = f"file unreadable: {error.cause}"
        return Result(
            str(entry.path), kind_of(entry.path), "no_response", None, threshold, reason, unreadable=True
        )


def check_all(inputs: Inputs, model: Model | None, jobs: int | None = None) -> Iterator[Result]:
    """Results in input order, as they come."""
    return run_batch(partial(check_entry, model=model), inputs, len(inputs), jobs)


def _no_gaze_model(name: str) -> UsageError:
    return UsageError(
        f"{name!r} is gaze. A gaze model belongs to one tracker and stimulus, so none is built in.\n"
        "Put live recordings in one folder a person, then run:\n"
        "  irispad fit FOLDER --out gaze.irispad\n"
        "  irispad check RECORDING --model gaze.irispad"
    )


def _model_for(presentation: Presentation, model: Model | None) -> Model:
    if model is None:
        if presentation.kind == "gaze":
            raise _no_gaze_model(presentation.name)
        model = builtin_model()
    if model.kind != presentation.kind:
        raise InputError(
            presentation.name, f"its kind is {presentation.kind}, but the model's is {model.kind}"
        )
    return model


def _judge(presentation: Presentation, model: Model, started: float) -> Result:
    method, weights = model.method, model.weights
    verdict: Verdict = "no_response"
    score = reason = species = None
    try:
        vector = method.measure(presentation, weights)
        scores = method.score(vector[None], weights)
        if not math.isfinite(scores[0]):
            raise NoResponseError("the measurements are outside what this model can judge")
    except NoResponseError as refusal:
        reason = str(refusal)
    else:
        score = float(scores[0])
        verdict = "bona_fide" if passes(scores, model.threshold)[0] else "attack"
        if verdict == "attack":
            species = method.likely_species(vector, weights)
            reason = method.advice(vector, weights)
    elapsed_ms = 1000 * (time.perf_counter() - started)
    return Result(
        presentation.name, presentation.kind, verdict, score, model.threshold, reason, elapsed_ms, species
    )
