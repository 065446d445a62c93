"""The values that pass between reading, judging and printing."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

Kind: TypeAlias = Literal["image", "gaze", "video"]
Label: TypeAlias = Literal["bona_fide", "attack"]
Verdict: TypeAlias = Literal["bona_fide", "attack", "no_response"]


@dataclass(frozen=True, slots=True)
class Entry:
    """One file of a batch or dataset, with whatever is known about it."""

    path: Path
    label: Label | None = None
    species: str | None = None
    subject: str | None = None
    instrument: str | None = None
    split: str | None = None
    simulated: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """The manifest's row, carried through to the output."""
    gaze: Mapping[str, object] = field(default_factory=dict)
    """Gaze options given for the whole batch. Those in `columns` override them."""
    part: int | None = None
    """Which image of a file that holds several."""


@dataclass(frozen=True, slots=True)
class Result:
    """The verdict on one presentation. It is truthy only when the verdict is `bona_fide`."""

    input: str
    kind: Kind
    verdict: Verdict
    score: float | None
    threshold: float | None
    reason: str | None = None
    elapsed_ms: float = 0.0
    likely_species: str | None = None
    unreadable: bool = False
    eye: str | None = None
    """`left` or `right`, where the file says."""
    channels: Mapping[str, "Result"] | None = None
    """What a fused verdict was made from."""

    def __bool__(self) -> bool:
        return self.verdict == "bona_fide"

    def to_dict(self) -> dict[str, Any]:
        """The keys of `irispad check --json`."""
        found = {
            "input": self.input,
            "kind": self.kind,
            "verdict": self.verdict,
            "score": self.score,
            "threshold": self.threshold,
            "reason": self.reason,
            "elapsed_ms": round(self.elapsed_ms, 3),
            "likely_species": self.likely_species,
        }
        return found | ({"eye": self.eye} if self.eye else {}) | self._channels()

    def _channels(self) -> dict[str, Any]:
        keys = "verdict", "score", "threshold", "reason"
        shown = {name: {key: getattr(it, key) for key in keys} for name, it in (self.channels or {}).items()}
        return {"channels": shown} if shown else {}
