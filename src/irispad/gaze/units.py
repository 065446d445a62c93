"""Elementary units: the drifts between microsaccades (Rigas and Komogortsev 2015, section 3.1, Eq. 6)."""

from dataclasses import dataclass

import numpy as np

from irispad.core.arrays import Array
from irispad.gaze.recording import Recording
from irispad.gaze.signals import joined, runs, velocity


@dataclass(frozen=True)
class Ivt:
    """Velocity-threshold identification. The threshold is the paper's; it leaves the rest open."""

    threshold_deg_s: float = 5.0
    window_ms: float = 31.0
    shortest_ms: float = 20.0
    merge_ms: float = 0.0
    merge_deg: float = 0.0


IVT_PRESETS = {
    "smooth": Ivt(),
    "lab": Ivt(window_ms=0, shortest_ms=100, merge_ms=75, merge_deg=0.5),
    "two_point": Ivt(window_ms=0, shortest_ms=0),
}
"""`smooth` is ours; `lab` is the I-VT practice that the authors' laboratory has published."""


@dataclass(frozen=True)
class Units:
    """Sample indices: each unit runs from its start up to its stop, inside one block."""

    starts: Array
    stops: Array

    def __len__(self) -> int:
        return len(self.starts)


def find_units(recording: Recording, ivt: Ivt = IVT_PRESETS["smooth"]) -> Units:
    """The units of an evenly sampled recording."""
    squares = velocity(recording, ivt.window_ms)
    squares *= squares
    starts, stops = runs(squares[0] + squares[1] < ivt.threshold_deg_s**2)
    samples_per_ms = recording.rate_hz / 1000
    if ivt.merge_ms:
        jump = np.hypot(*(recording.position[:, starts[1:]] - recording.position[:, stops[:-1] - 1]))
        apart = (
            (starts[1:] - stops[:-1] > ivt.merge_ms * samples_per_ms)
            | (jump > ivt.merge_deg)
            | (np.diff(np.searchsorted(recording.block_starts, starts, side="right")) > 0)
        )
        starts, stops = joined(starts, stops, apart)
    long_enough = stops - starts >= ivt.shortest_ms * samples_per_ms
    return Units(starts[long_enough], stops[long_enough])


def whole_blocks(recording: Recording) -> Units:
    """Each block with a valid sample as one unit, for signals too noisy to have any other."""
    stops = np.append(recording.block_starts[1:], len(recording))
    seen = np.logical_or.reduceat(~recording.lost, recording.block_starts)
    return Units(recording.block_starts[seen], stops[seen])
