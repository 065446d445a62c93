"""What the gaze methods share: the tracker's rate, the recording's length, I-VT, and training variants."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from irispad.core.errors import UsageError
from irispad.core.values import Kind
from irispad.detectors.method import BONA_FIDE, Method, Weights
from irispad.gaze.features import DEVIATION_FLOOR_DEG
from irispad.gaze.recording import Recording
from irispad.gaze.screening import screened
from irispad.gaze.units import IVT_PRESETS, Units, find_units

_LONGEST_SECONDS = 15.0
_SHORTEST_SHARE = 0.5


@dataclass(frozen=True)
class GazeMethod(Method[Recording]):
    """A rate or length of 0 is set from the bona fide recordings in fitting."""

    kind: ClassVar[Kind] = "gaze"

    rate_hz: float = 0.0
    seconds: float = 0.0
    """The usual length of a recording, up to 15 s. One under half as long gets no response."""
    ivt: str = "smooth"
    threshold_deg_s: float = IVT_PRESETS["smooth"].threshold_deg_s
    floor_deg: float = DEVIATION_FLOOR_DEG
    blinks: bool = True
    """Whether fitting adds blinks to both classes."""
    copies: int = 4
    """Simulated attacks of each species, for each bona fide recording."""
    from_video: bool = False
    """Whether its recordings are the pupil-glint signal of clips. Fitting sets it."""

    @property
    def source(self) -> Kind:
        return "video" if self.from_video else "gaze"

    def __post_init__(self) -> None:
        if self.ivt not in IVT_PRESETS:
            raise UsageError(f"the parameter ivt must be one of {', '.join(IVT_PRESETS)}, not {self.ivt!r}")
        for name in ("rate_hz", "seconds", "copies", "threshold_deg_s", "floor_deg"):
            value = getattr(self, name)
            if not 0 <= value < 1e6 or (value == 0 and name in ("threshold_deg_s", "floor_deg")):
                raise UsageError(f"the parameter {name} must be above 0 and under a million, not {value}")

    def prepared(self, examples: Sequence[Recording]) -> tuple[Self, Weights]:
        rates, lengths = np.quantile(
            [(it.rate_hz, it.seconds) for it in examples], 0.5, axis=0, method="lower"
        )
        seconds = self.seconds or min(round(float(lengths), 2), _LONGEST_SECONDS)
        return replace(self, rate_hz=self.rate_hz or float(rates), seconds=seconds), Weights()

    def screened(self, recording: Recording) -> Recording:
        """The recording at the model's rate, or `NoResponseError`."""
        return screened(recording, self.rate_hz or recording.rate_hz, _SHORTEST_SHARE * self.seconds)

    def units(self, recording: Recording) -> Units:
        return find_units(recording, replace(IVT_PRESETS[self.ivt], threshold_deg_s=self.threshold_deg_s))

    def attack_variants(self, presentation: Recording, rng: np.random.Generator) -> Iterator[Recording]:
        from irispad.simulate.blinks import with_blinks

        if self.blinks:
            yield with_blinks(presentation.resampled(self.rate_hz), rng)

    def simulated(
        self, live: Recording, species: Iterable[str], rng: np.random.Generator
    ) -> Iterator[tuple[str, Recording]]:
        """`copies` of each species, every second one with blinks. `BONA_FIDE` gives the recording itself."""
        from irispad.simulate.blinks import with_blinks
        from irispad.simulate.gaze_attacks import GAZE_ATTACKS

        live = live.resampled(self.rate_hz)
        size = min(live.samples_in(1000 * self.seconds), len(live)) if self.seconds else len(live)
        for name in species:
            for copy in range(self.copies):
                start = int(rng.integers(len(live) - size + 1))
                part = live.part(start, start + size)
                if part.lost.mean() < 0.5:
                    variant = self.varied(part, rng) if name == BONA_FIDE else GAZE_ATTACKS[name](part, rng)
                    yield name, with_blinks(variant, rng) if self.blinks and copy % 2 == 0 else variant

    def varied(self, live: Recording, rng: np.random.Generator) -> Recording:
        """Another recording that the same living eye might have given."""
        return live

    def describe(self, weights: Weights) -> dict[str, str]:
        shortest = _SHORTEST_SHARE * self.seconds
        facts = {"Recordings": f"{self.rate_hz:g} Hz or faster, {shortest:g} s or longer"}
        video = "judges clips, beside the built-in channels. No real attack clip has been tried"
        return facts | ({"Video": video} if self.from_video else {})
