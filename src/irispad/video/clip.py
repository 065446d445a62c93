"""A clip, whose frames are read as they are needed and never held together."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import InputError, UsageError
from irispad.core.limits import MAX_FRAMES
from irispad.core.values import Kind
from irispad.image.reading import IrisImage, image_from_array

DEFAULT_RATE_HZ = 30.0


class Frame(NamedTuple):
    time_s: float
    image: IrisImage


@dataclass(frozen=True, eq=False)
class Clip:
    """Make one with `read_clip` or `Clip.from_frames`."""

    kind: ClassVar[Kind] = "video"
    name: str
    rate_hz: float
    read: Callable[[], Iterable[Frame]] = field(repr=False)

    @classmethod
    def from_frames(
        cls, frames: Iterable[Array], rate_hz: float = DEFAULT_RATE_HZ, name: str = "<frames>"
    ) -> "Clip":
        """A clip of NumPy images at even steps. A generator can be judged only once."""
        require_frame_rate(rate_hz)
        return cls(
            name,
            rate_hz,
            lambda: (frame_of(pixels, index / rate_hz, name) for index, pixels in enumerate(frames)),
        )

    def __iter__(self) -> Iterator[Frame]:
        count = 0
        for count, frame in enumerate(self.read(), 1):
            require_frame_count(self.name, count)
            yield frame
        if not count:
            raise InputError(self.name, "has no frames")


def frame_of(pixels: Array, time_s: float, name: str) -> Frame:
    if not isinstance(pixels, np.ndarray):
        raise InputError(name, f"a frame must be a NumPy image, not {type(pixels).__name__}")
    return Frame(time_s, image_from_array(pixels, name))


def require_frame_rate(rate_hz: float) -> None:
    if not 0 < rate_hz < math.inf:
        raise UsageError(f"the frame rate must be a positive number, not {rate_hz}")


def require_frame_count(name: str, count: float) -> None:
    if count > MAX_FRAMES:
        raise InputError(name, f"has more than the limit of {MAX_FRAMES:,} frames")
