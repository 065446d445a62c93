"""Evidence of life that builds up over a clip, in constant memory.

No real attack clip was at hand, so the limits are set from what compression and noise make a still seem
to do, and not learned.
"""

import math
from collections import deque
from statistics import median

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from irispad.core.errors import NoResponseError
from irispad.learning.rolling import WorstQuantile
from irispad.video.clip import Frame
from irispad.video.motion import KeyFrame
from irispad.video.tracking import Sighting

_SECONDS_BETWEEN_COMPARISONS = 0.09
_KEY_FRAME_SECONDS = 3.0
_LEAST_SUPPORT = 0.65
_FEWEST_COMPARISONS = 6
_COMPARISONS_IN_A_STRETCH = 100
# Even odds where a fifth of the comparisons exceed these: iris radii, and a share of the pupil's size.
_LEAST_OWN_MOTION, _MOST_SLIP, _LEAST_PUPIL_CHANGE = 0.005, 0.03, 0.01
_SHARE = 0.2
_JITTERS_REMEMBERED, _JITTERS_DISCOUNTED = 15, 1.5
_LOG_ODDS_AN_E_FOLD = 3.5
_MOST_LOG_ODDS = 8.0
_JITTERS_IN_A_JUMP = 4.0
_LONGEST_GAP_SECONDS = 0.22
_MISFIT_OF_A_CUT, _RISE_AT_A_CUT = 0.003, 2.0
# A living eye can rest for a moment, so stillness counts in full only after this many comparisons.
_TELLING_COMPARISONS = 40


class Cues:
    """Each channel gives its log-odds of an attack, and what it would mean."""

    def __init__(self) -> None:
        self._key: KeyFrame | None = None
        self._compared_s = -math.inf
        self._misfit = math.inf
        self._growths: list[float] = []
        self._jitters: deque[float] = deque(maxlen=_JITTERS_REMEMBERED)
        self._still = WorstQuantile(_SHARE, _COMPARISONS_IN_A_STRETCH)
        self._frozen = WorstQuantile(_SHARE, _COMPARISONS_IN_A_STRETCH)
        self._slipping = WorstQuantile(1 - _SHARE, _COMPARISONS_IN_A_STRETCH)

    def update(self, frame: Frame, eye: Sighting) -> None:
        if eye.support < _LEAST_SUPPORT or frame.time_s - self._compared_s < _SECONDS_BETWEEN_COMPARISONS:
            return
        resumed, self._compared_s = frame.time_s - self._compared_s > _LONGEST_GAP_SECONDS, frame.time_s
        change = self._key and self._key.change_to(frame, eye)
        if change:
            is_cut = change.misfit > max(_MISFIT_OF_A_CUT, _RISE_AT_A_CUT * self._misfit)
            self._misfit = change.misfit
            # Across a gap or a cut, another photograph may have been put up.
            change = None if resumed or is_cut else change
        if change:
            self._still.add(-_log_odds_of_exceeding(change.own_motion, _LEAST_OWN_MOTION))
            self._add_growth(change.pupil_growth)
            self._slipping.add(_log_odds_of_exceeding(change.slip, _MOST_SLIP))
        if not (change and self._key and frame.time_s - self._key.time_s < _KEY_FRAME_SECONDS):
            self._key = KeyFrame(frame, eye)
            self._growths.clear()

    def _add_growth(self, growth: float) -> None:
        """A muscle changes the pupil smoothly. Noise makes it jitter, and a change of photograph jump."""
        self._growths.append(growth)
        if len(self._growths) >= 3:
            self._jitters.append(abs(growth - 2 * self._growths[-2] + self._growths[-3]))
        if self._jitters:
            jitter, steps = median(self._jitters), np.diff([0, 0, 0, *self._growths, growth, growth])
            sudden = steps[2:-2] - np.sort(sliding_window_view(steps, 5))[:, 2]
            gradual = min(
                abs(growth), abs(growth - sudden[np.abs(sudden) > _JITTERS_IN_A_JUMP * jitter].sum())
            )
            smooth = max(0.0, gradual - _JITTERS_DISCOUNTED * jitter)
            self._frozen.add(-_log_odds_of_exceeding(smooth, _LEAST_PUPIL_CHANGE))

    def movement(self) -> tuple[float, str]:
        return max(
            (self._tempered(self._still), "the picture moves as one sheet, and the eye not by itself"),
            (self._slipping.value, "the pupil moves without the iris, as behind a cut-out print"),
        )

    def pupil(self) -> tuple[float, str]:
        return self._tempered(self._frozen), "the pupil never changes its size"

    def _tempered(self, stillness: WorstQuantile) -> float:
        if stillness.count < _FEWEST_COMPARISONS:
            raise NoResponseError(
                "the open eye could be followed for too short a time: hold still for two seconds"
            )
        return min(stillness.value, stillness.value * min(1, stillness.count / _TELLING_COMPARISONS))


def _log_odds_of_exceeding(value: float, limit: float) -> float:
    return min(max(_LOG_ODDS_AN_E_FOLD * math.log((value + 1e-9) / limit), -_MOST_LOG_ODDS), _MOST_LOG_ODDS)
