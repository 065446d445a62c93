"""One eye's gaze over time, in degrees from the target."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from irispad.core.arrays import Array, Flags, Floats
from irispad.core.errors import InputError
from irispad.core.limits import MAX_GAZE_SAMPLES
from irispad.core.values import Kind
from irispad.gaze import timing
from irispad.gaze.options import Eye


@dataclass(frozen=True, eq=False)
class Recording:
    """Make one with `read_gaze` or `Recording.from_arrays`. It has one sample for each row read."""

    kind: ClassVar[Kind] = "gaze"

    name: str
    time_ms: Floats = field(repr=False)
    position: Floats = field(repr=False)
    """Shape (2, samples): degrees right of and above the target, both NaN where the sample is lost."""
    rate_hz: float
    block_starts: Array = field(repr=False)
    """The first sample of each stretch that was recorded without a pause, beginning with 0."""
    eye: Eye | None = None

    @classmethod
    def from_arrays(
        cls,
        x_deg: ArrayLike,
        y_deg: ArrayLike,
        *,
        rate_hz: float | None = None,
        time_ms: ArrayLike | None = None,
        block_starts: ArrayLike = (),
        eye: Eye | None = None,
        name: str = "<recording>",
    ) -> "Recording":
        """A recording from positions, NaN or masked where lost, and a rate or timestamps or both.

        A block also starts wherever the clock is reset or pauses for over a second.
        """
        try:
            position = np.array([np.ma.filled(np.ma.asarray(axis, float), np.nan) for axis in (x_deg, y_deg)])
            times = None if time_ms is None else np.array(time_ms, dtype=float)
            starts = np.asarray(block_starts, dtype=int).ravel()
        except (TypeError, ValueError) as error:
            raise InputError(name, "x, y and time must be rows of numbers of one length") from error
        if position.ndim != 2 or (times is not None and times.shape != position.shape[1:]):
            raise InputError(name, "x, y and time must be rows of numbers of one length")
        count = position.shape[1]
        if not 0 < count <= MAX_GAZE_SAMPLES:
            raise InputError(name, f"has over {MAX_GAZE_SAMPLES:,} samples" if count else "has no samples")
        if np.any((starts < 0) | (starts >= count)):
            raise InputError(name, "a block starts outside the recording")
        if times is not None and not np.isfinite(times).all():
            raise InputError(name, "a sample has no time")
        rate_hz = _checked_rate(name, rate_hz, times)
        times = np.arange(count) * (1000 / rate_hz) if times is None else times
        # No eye turns further than this; trackers write such values for a sample that they lost.
        usable = np.abs(position) <= 180
        position[:, np.flatnonzero(~(usable[0] & usable[1]))] = np.nan
        return cls(name, times, position, rate_hz, np.union1d([0, *starts], timing.clock_breaks(times)), eye)

    def __len__(self) -> int:
        return len(self.time_ms)

    @property
    def x_deg(self) -> Floats:
        return np.asarray(self.position[0])

    @property
    def y_deg(self) -> Floats:
        return np.asarray(self.position[1])

    @cached_property
    def lost(self) -> Flags:
        return np.asarray(np.isnan(self.position[0]))

    @property
    def seconds(self) -> float:
        """The time that the samples cover, without pauses between blocks."""
        return len(self) / self.rate_hz

    def blocks(self) -> list[slice]:
        return [slice(start, stop) for start, stop in pairwise([*self.block_starts.tolist(), len(self)])]

    def samples_in(self, milliseconds: float) -> int:
        """The nearest whole number of samples, at least one."""
        return max(1, round(milliseconds * self.rate_hz / 1000))

    def part(self, start: int, stop: int) -> "Recording":
        """The samples from `start` up to `stop`."""
        inside = self.block_starts[(self.block_starts > start) & (self.block_starts < stop)]
        return replace(
            self,
            time_ms=self.time_ms[start:stop],
            position=self.position[:, start:stop],
            block_starts=np.append(0, inside - start),
        )

    def windows(self, seconds: float) -> list["Recording"]:
        """Consecutive parts of this length; a shorter rest is left out."""
        size = self.samples_in(1000 * seconds)
        return [self.part(start, start + size) for start in range(0, len(self) - size + 1, size)]

    def with_position(self, position: Floats) -> "Recording":
        """The same clock with other positions."""
        return replace(self, position=position)

    def resampled(self, rate_hz: float | None = None) -> "Recording":
        """The recording at even steps, at its own rate by default. Rows missing from it become lost samples.

        Each step takes the nearest sample and nothing is averaged, so positions and their noise stay raw.
        """
        rate_hz = rate_hz or self.rate_hz
        own_period, period = 1000 / self.rate_hz, 1000 / rate_hz
        steps = np.diff(self.time_ms)
        steps[self.block_starts[1:] - 1] = own_period
        even = not len(steps) or (steps.min() > 0.49 * own_period and steps.max() < 1.51 * own_period)
        if even and rate_hz == self.rate_hz:
            return self
        reach = 0.75 * max(own_period, timing.long_step(steps))
        # Timestamps with gaps all along would make a small file into a huge grid.
        if np.maximum(steps, 0).sum() / period > min(MAX_GAZE_SAMPLES, 20 * len(self) + 100_000):
            raise InputError(self.name, f"its timestamps are far too sparse for {self.rate_hz:g} Hz")
        times = timing.spread_repeats(self.time_ms, own_period)
        grids, positions = [], []
        for block in self.blocks():
            own = np.maximum.accumulate(times[block])
            grid = own[0] + period * np.arange(int((own[-1] - own[0] + own_period / 4) / period) + 1)
            nearest = np.searchsorted((own[1:] + own[:-1]) / 2, grid)
            grids.append(grid)
            positions.append(
                np.where(abs(own[nearest] - grid) <= reach, self.position[:, block][:, nearest], np.nan)
            )
        starts = np.cumsum([0, *map(len, grids[:-1])])
        return Recording(self.name, np.concatenate(grids), np.hstack(positions), rate_hz, starts, self.eye)


def _checked_rate(name: str, rate_hz: float | None, time_ms: Floats | None) -> float:
    if rate_hz is None:
        if time_ms is None or (step := timing.mean_step(time_ms)) is None:
            raise InputError(name, "needs a sampling rate, or timestamps that increase")
        rate_hz = timing.nominal_rate(step)
    if not timing.LOWEST_RATE_HZ <= rate_hz <= timing.HIGHEST_RATE_HZ:
        raise InputError(name, f"a rate of {rate_hz:g} Hz is no eye tracker's; check the unit of time")
    return float(rate_hz)
