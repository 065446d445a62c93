"""From a tracker's coordinates to degrees right of and above the screen's centre."""

from dataclasses import dataclass, fields, replace

import numpy as np

from irispad.core.arrays import Floats
from irispad.gaze.options import GazeOptions, Pair, flag

_HREF_DISTANCE = 15_000.0  # EyeLink's head-referenced plane, in its own units.


class GeometryError(Exception):
    """Neither the file nor the options say enough. The message names the options needed."""


@dataclass(frozen=True)
class Geometry:
    """What a file says about its coordinates."""

    units: str | None = None
    """`deg`, `px`, `norm`, EyeLink's `href`, or `raw` for uncalibrated camera coordinates."""
    origin: str = "top-left"
    y_axis: str | None = None
    """By default up for degrees and for a bottom-left origin, else down."""
    screen_px: Pair | None = None
    screen_mm: Pair | None = None
    distance_mm: float | None = None
    corner_px: Pair = (0.0, 0.0)
    px_per_deg: Pair | None = None

    def overridden(self, options: GazeOptions) -> "Geometry":
        """This geometry with whatever the user gave in its place."""
        given = {part.name: value for part in fields(self) if (value := getattr(options, part.name, None))}
        if options.screen_mm or options.distance_mm:
            given["px_per_deg"] = None
        return replace(self, **given)

    def to_degrees(self, position: Floats) -> Floats:
        """Convert an array of shape (2, samples).

        Each axis is the arctangent of its distance on the screen over the viewing distance; with a stated
        resolution and no screen size, it is pixels over pixels per degree.
        """
        self._require_enough()
        upward = self.y_axis == "up" if self.y_axis else self.units == "deg" or self.origin == "bottom-left"
        sign = _column((1.0, 1.0 if upward else -1.0))
        if self.units == "deg":
            return position * sign
        if self.units == "href":
            return np.asarray(np.degrees(np.arctan(position * (sign / _HREF_DISTANCE))))
        extent = _column(self.screen_px if self.units == "px" else (1.0, 1.0))
        middle = (extent - 1) / 2 + _column(self.corner_px) if self.units == "px" else extent / 2
        centred = position - (0.0 if self.origin == "centre" else middle)
        if self.units == "px" and self.px_per_deg:
            centred *= sign / _column(self.px_per_deg)
            return centred
        centred *= sign * _column(self.screen_mm) / extent / np.float64(self.distance_mm)
        return np.asarray(np.degrees(np.arctan(centred, out=centred), out=centred))

    def _require_enough(self) -> None:
        if self.units is None:
            raise GeometryError("the unit of the positions is not known; give --units deg, px or norm")
        if self.units == "raw":
            raise GeometryError("holds uncalibrated pupil positions; export it again with gaze positions")
        needed = {"px": ["screen_px", "screen_mm", "distance_mm"], "norm": ["screen_mm", "distance_mm"]}
        if self.px_per_deg:
            needed["px"] = [] if self.origin == "centre" else ["screen_px"]
        if missing := [flag(name) for name in needed.get(self.units, []) if not getattr(self, name)]:
            raise GeometryError(f"the screen's geometry is not in the file; give {', '.join(missing)}")


def _column(pair: Pair | None) -> Floats:
    return np.array(pair or (np.nan, np.nan), dtype=float)[:, None]
