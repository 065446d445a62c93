"""Judging frames or gaze samples as they arrive."""

import math
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from irispad.api.models import Models, ModelSource
from irispad.api.verdicts import judge
from irispad.api.watch import Watch
from irispad.core.arrays import Array
from irispad.core.errors import InputError, UsageError
from irispad.core.values import Kind, Result
from irispad.detectors.gaze_method import GazeMethod
from irispad.gaze.recording import Recording
from irispad.learning.calibration import log_odds
from irispad.video.clip import DEFAULT_RATE_HZ, frame_of, require_frame_rate

_CLIP_SECONDS = 5.0
_WAIT_FOR_AN_EYE_S = 15.0
# Shares of the full time, after which an early decision is allowed. Gaze needs half its time for any answer.
_EARLY_LOOKS = {"video": (0.3, 0.5, 0.7), "gaze": (0.55, 0.7, 0.85)}


class Stream:
    """One presentation, decided as soon as the evidence allows, and at the latest after `seconds`.

    It takes gaze samples if `model` was fitted on a tracker's recordings, and frames otherwise.
    There are three early looks. One decides only at odds of 3 / `error_rate` beyond the threshold, which
    a calibrated score reaches wrongly at most `error_rate` / 3 of the time. So stopping early adds at most
    `error_rate` to each error rate of `check` on the full time.
    """

    def __init__(
        self,
        model: ModelSource = None,
        rate_hz: float | None = None,
        error_rate: float = 0.05,
        name: str = "<stream>",
    ) -> None:
        if not 0 <= error_rate < 1:
            raise UsageError(
                f"error_rate must be a fraction under 1, or 0 for no early decision, not {error_rate}"
            )
        self._name, self._models = name, Models.of(model)
        method = self._models.gaze.method if self._models.gaze else None
        gaze_s, gaze_hz = (method.seconds, method.rate_hz) if isinstance(method, GazeMethod) else (0.0, None)
        self._takes_gaze = method is not None and method.source == "gaze"
        if self._takes_gaze and len(self._models.given) > 1:
            raise UsageError("a stream takes frames or a tracker's samples; for both, use check_together")
        self.rate_hz = (gaze_hz or DEFAULT_RATE_HZ) if rate_hz is None else rate_hz
        require_frame_rate(self.rate_hz)
        self.seconds = gaze_s if self._takes_gaze else max(_CLIP_SECONDS, gaze_s)
        self._looks = [
            share * self.seconds for share in _EARLY_LOOKS["gaze" if self._takes_gaze else "video"]
        ]
        self._margin = math.log(len(self._looks) / error_rate) if error_rate else math.inf
        self._watch = None if self._takes_gaze else Watch(name, self.rate_hz, self._models)
        self._gaze = np.empty((2, 0))
        self._first_s: float | None = None
        self._last_s, self._spent_s = -math.inf, 0.0
        self.result: Result | None = None

    def push(self, frame: Array, time_s: float | None = None) -> Result | None:
        """Take the next frame; None until it is decided. Without `time_s`, frames come at `rate_hz`."""
        started, watch = self._undecided(), self._watch
        if watch is None:
            raise UsageError("this model judges an eye tracker's samples: call push_gaze")
        time_s = watch.frames / self.rate_hz if time_s is None else time_s
        if not self._last_s < time_s < math.inf:
            raise InputError(self._name, "each frame's time must be later than the one before")
        self._first_s, self._last_s = time_s if self._first_s is None else self._first_s, time_s
        watch.add(frame_of(frame, time_s - self._first_s, self._name))
        if watch.first_seen_s is None:
            return self._decided(started, self.seconds if time_s - self._first_s >= _WAIT_FOR_AN_EYE_S else 0)
        return self._decided(started, time_s - self._first_s - watch.first_seen_s)

    def push_gaze(self, x_deg: ArrayLike, y_deg: ArrayLike) -> Result | None:
        """Take the next sample or several, at `rate_hz` and NaN where lost; None until it is decided."""
        started = self._undecided()
        if self._watch:
            raise UsageError("gaze samples need a model fitted on that tracker's recordings")
        x, y = np.atleast_1d(x_deg, y_deg)
        if x.shape != y.shape or x.ndim != 1 or {x.dtype.kind, y.dtype.kind} - set("uif"):
            raise InputError(self._name, "x and y must be numbers, or rows of numbers of one length")
        room = math.ceil(self.seconds * self.rate_hz) - self._gaze.shape[1]
        self._gaze = np.hstack([self._gaze, [x[:room], y[:room]]])
        return self._decided(started, self._gaze.shape[1] / self.rate_hz + 1e-9)

    def finish(self) -> Result:
        """The verdict on what has come, if the source ends before one was given."""
        if self.result is None:
            self.result = self._verdict()
        return self.result

    def _undecided(self) -> float:
        # Repeating an earlier pass would let in whoever comes next.
        if self.result is not None:
            raise UsageError("this stream is decided; make a new one for the next presentation")
        return time.perf_counter()

    def _decided(self, started: float, seconds: float) -> Result | None:
        due = [look for look in self._looks if look <= seconds]
        self._looks = self._looks[len(due) :]
        self._spent_s += time.perf_counter() - started
        if due or seconds >= self.seconds:
            result = self._verdict()
            sure = (
                result.score is not None
                and abs(log_odds(result.score) - log_odds(result.threshold or 0)) > self._margin
            )
            self.result = result if sure or seconds >= self.seconds else None
        return self.result

    def _verdict(self) -> Result:
        started, model = time.perf_counter(), self._models.gaze
        if self._watch and self._watch.frames:
            result = self._watch.result()
        elif model and self._gaze.size:
            recording = Recording.from_arrays(*self._gaze, rate_hz=self.rate_hz, name=self._name)
            result = judge(recording, model, model.threshold)
        else:
            kind: Kind = "gaze" if self._takes_gaze else "video"
            result = Result(self._name, kind, "no_response", None, None, "nothing was shown")
        self._spent_s += time.perf_counter() - started
        return replace(result, elapsed_ms=1000 * self._spent_s)


def check_camera(number: int, model: ModelSource = None) -> Result:
    """Watch a camera of this machine until there is a verdict."""
    from irispad.video.camera import camera_frames

    stream = Stream(model, name=f"camera {number}")
    with closing(camera_frames(number)) as frames:
        return next(result for frame, time_s in frames if (result := stream.push(frame, time_s)) is not None)
