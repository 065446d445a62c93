"""The last minute of pupil and glint, and the same as an ordinary `Recording`."""

from collections import deque

import numpy as np

from irispad.core.arrays import Floats
from irispad.gaze.recording import Recording
from irispad.gaze.timing import HIGHEST_RATE_HZ, LOWEST_RATE_HZ
from irispad.video.tracking import Sighting, centre

_SECONDS_KEPT = 60
# The iris's radius over the distance from the pupil to the centre of the cornea's curve, in millimetres.
_SINE_AN_IRIS_RADIUS = 5.85 / 4.75
_LEAST_SHARE_WITH_GLINT = 0.5


class Trace:
    def __init__(self, name: str, rate_hz: float) -> None:
        self._name, self._rate_hz = name, rate_hz
        self._rows: deque[tuple[float, ...]] = deque(
            maxlen=int(_SECONDS_KEPT * min(rate_hz, HIGHEST_RATE_HZ)) + 1
        )

    def add(self, time_s: float, eye: Sighting | None) -> None:
        vector = (
            complex(np.nan, np.nan) if eye is None or eye.glint is None else centre(eye.pupil) - eye.glint
        )
        radii = (eye.pupil.r, eye.iris.r) if eye else (np.nan, np.nan)
        self._rows.append((time_s, vector.real, vector.imag, *radii))

    def columns(self) -> Floats:
        """Seconds, then in pixels: pupil minus glint (right, down) and both radii. NaN where unseen."""
        return np.array(self._rows).T

    def recording(self) -> Recording | None:
        """Degrees from the lamp, for an eye of average size. None without a glint or a usable rate."""
        time_s, right, down, _, iris = self.columns()
        seen, with_glint = np.isfinite(iris), np.isfinite(right)
        if (
            with_glint.sum() <= _LEAST_SHARE_WITH_GLINT * seen.sum()
            or not LOWEST_RATE_HZ <= self._rate_hz <= HIGHEST_RATE_HZ
        ):
            return None
        sines = np.array([right, -down]) * _SINE_AN_IRIS_RADIUS / np.median(iris[seen])
        x_deg, y_deg = np.degrees(np.arcsin(np.clip(sines, -1, 1)))
        return Recording.from_arrays(
            x_deg, y_deg, rate_hz=self._rate_hz, time_ms=1000 * time_s, name=self._name
        )
