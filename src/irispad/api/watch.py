"""Watching a clip frame by frame, in constant memory, and judging it on all its channels."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from irispad.api.models import Models
from irispad.api.verdicts import fuse, judge, judge_with_vector
from irispad.core.errors import NoResponseError
from irispad.core.values import Result
from irispad.detectors.builtin import builtin_model
from irispad.detectors.network import find_eye
from irispad.image.reading import IrisImage
from irispad.learning.calibration import probability
from irispad.learning.fusion import EVEN
from irispad.learning.rolling import WorstQuantile
from irispad.learning.thresholds import passes
from irispad.video.clip import Clip, Frame
from irispad.video.cues import Cues
from irispad.video.trace import Trace
from irispad.video.tracking import Sighting, Tracker, centre

_SECONDS_A_PICK = 0.3
# Three seconds: an attack shown that long is not hidden by a living eye in the rest of the clip.
_PICKS_IN_A_STRETCH = 10
_FEWEST_PICKS = 3
_LEAST_SHARE_SEEN = 1 / 3
_LEAST_SHARE_JUDGED = 1 / 4
_MOVEMENT_SCORE_THAT_NO_PRINT_GETS = 0.05
_MOST_SHARE_WITH_STRAY_GLINT = 0.1


class Pick(NamedTuple):
    clarity: float
    image: IrisImage
    has_glint: bool


class Watch:
    """The image model judges the steadiest open frame of every 0.3 s.

    With no glint, one frame of a living eye can look just like a smooth print. So if movement is sure
    that there is no print, such a clip's frames are asked only about the species that can move like an eye.
    """

    def __init__(self, name: str, rate_hz: float, models: Models) -> None:
        self._name, self._image_model = name, models.image
        self._gaze_model = models.gaze if models.gaze and models.gaze.method.source == "video" else None
        has_segmenter = self._image_model.method.segmenter == "network"
        weights = (self._image_model if has_segmenter else builtin_model()).weights
        self._tracker, self._cues = Tracker(partial(find_eye, weights=weights)), Cues()
        self._scores = WorstQuantile(0.5, _PICKS_IN_A_STRETCH)
        self._scores_if_moving = WorstQuantile(0.5, _PICKS_IN_A_STRETCH)
        self._refused = WorstQuantile(_LEAST_SHARE_JUDGED, _PICKS_IN_A_STRETCH)
        self._refusals: Counter[str | None] = Counter()
        self._species: Counter[str | None] = Counter()
        self._pick: Pick | None = None
        self._picked_s = self._untracked_s = -math.inf
        self._previous: Sighting | None = None
        self._frames_since_first_seen = self._picks_with_glint = 0
        self.trace = Trace(name, rate_hz)
        self.frames = self.frames_seen = 0
        self.first_seen_s: float | None = None
        self.clearest: Pick | None = None

    @classmethod
    def over(cls, clip: Clip, models: Models) -> "Watch":
        watch = cls(clip.name, clip.rate_hz, models)
        for frame in clip:
            watch.add(frame)
        return watch

    def add(self, frame: Frame) -> None:
        eye = self._tracker.update(frame)
        self.trace.add(frame.time_s, eye)
        self.frames += 1
        if eye:
            self.frames_seen += 1
            if self.first_seen_s is None:
                self.first_seen_s = self._picked_s = frame.time_s
            self._cues.update(frame, eye)
            # A moving eye is smeared, and one that was just found may be half shut.
            speed = (
                abs(centre(eye.pupil) - centre(self._previous.pupil)) / eye.iris.r if self._previous else 0.1
            )
            if self._pick is None or eye.support - 5 * speed > self._pick.clarity:
                self._pick = Pick(eye.support - 5 * speed, frame.image, eye.glint is not None)
        self._previous = eye
        self._frames_since_first_seen += self.first_seen_s is not None
        if self._pick and frame.time_s - self._picked_s >= _SECONDS_A_PICK:
            self._score(self._pick)
            self.clearest = max(self._pick, self.clearest or self._pick, key=lambda pick: pick.clarity)
            self._pick, self._picked_s = None, frame.time_s
        elif not eye and frame.time_s - max(self._picked_s, self._untracked_s) >= _SECONDS_A_PICK:
            self._score_untracked(frame.image)
            self._untracked_s = frame.time_s

    def _score_untracked(self, image: IrisImage) -> None:
        """A print's pupil can be too ragged to follow, and a matcher may still take that frame."""
        result = judge(image, self._image_model, self._image_model.paired_threshold)
        if result.score is not None:
            self._note(result, result.score, result.score)

    def _score(self, pick: Pick) -> None:
        model = self._image_model
        self._picks_with_glint += pick.has_glint
        result, vector = judge_with_vector(pick.image, model, model.paired_threshold)
        self._refused.add(result.score is None)
        if result.score is None or vector is None:
            self._refusals[result.reason] += 1
            return
        if_moving = result.score
        if not pick.has_glint and result.verdict == "attack":
            if_moving = float(model.method.score(vector[None], model.method.for_moving_eye(model.weights))[0])
        self._note(result, result.score, if_moving)

    def _note(self, result: Result, score: float, score_if_moving: float) -> None:
        self._scores.add(score)
        self._scores_if_moving.add(score_if_moving)
        self._species[result.likely_species] += result.verdict == "attack"

    def result(self) -> Result:
        """The verdict on all frames so far."""
        movement = self._channel(lambda: _scored(*self._cues.movement()))
        no_print = (movement.score or 1) < _MOVEMENT_SCORE_THAT_NO_PRINT_GETS
        # Under a lamp that gives glints, a stretch without one is itself a sign of a print.
        unlit = self._picks_with_glint <= _MOST_SHARE_WITH_STRAY_GLINT * self._scores.count
        scores = self._scores_if_moving if no_print and unlit else self._scores
        image = self._channel(partial(self._image, scores), self._image_model.paired_threshold)
        if image.verdict == "attack":
            image = replace(image, likely_species=self._species.most_common(1)[0][0])
        channels = {
            "image": image,
            "movement": movement,
            "pupil": self._channel(lambda: _scored(*self._cues.pupil())),
        }
        if not self._gaze_model:
            return fuse(self._name, "video", channels)
        # Its threshold was set with the other channels' refusals counted, so it needs no loosening.
        if recording := self.trace.recording():
            gaze = judge(recording, self._gaze_model, self._gaze_model.threshold)
            return fuse(self._name, "video", {**channels, "gaze": gaze})
        silent = Result(self._name, "gaze", "no_response", None, self._gaze_model.threshold, "no glint")
        return fuse(self._name, "video", {**channels, "gaze": silent}, optional=["gaze"])

    def _image(self, scores: WorstQuantile) -> tuple[float, str]:
        if scores.count < _FEWEST_PICKS or not self._refused.count or self._refused.value:
            reason = self._refusals.most_common(1)[0][0] if self._refusals else None
            raise NoResponseError(reason or "clip too short: the open eye must show for a second")
        return scores.value, "the frames look like an attack"

    def _channel(self, scored: Callable[[], tuple[float, str]], threshold: float = EVEN) -> Result:
        try:
            if self.frames_seen <= _LEAST_SHARE_SEEN * self._frames_since_first_seen:
                raise NoResponseError(self._tracker.refusal)
            score, meaning = scored()
        except NoResponseError as refusal:
            return Result(self._name, "video", "no_response", None, threshold, str(refusal))
        if passes(np.array(score), threshold):
            return Result(self._name, "video", "bona_fide", score, threshold)
        return Result(self._name, "video", "attack", score, threshold, meaning)


def _scored(log_odds: float, meaning: str) -> tuple[float, str]:
    return float(probability(log_odds)), meaning
