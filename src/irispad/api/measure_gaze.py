"""What is found in a gaze recording: its samples, its I-VT units and the paper's 18 features."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from irispad.api.plotting import Plotted
from irispad.core.errors import NoResponseError
from irispad.core.values import Kind
from irispad.core.words import counted
from irispad.gaze.features import FEATURE_NAMES, unit_features
from irispad.gaze.options import Eye
from irispad.gaze.recording import Recording
from irispad.gaze.track import IncompleteRecordingError
from irispad.gaze.units import find_units

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMNS = ("eye", "samples", "lost", "rate_hz", "units", *FEATURE_NAMES)


@dataclass(frozen=True, eq=False)
class GazeMeasurement(Plotted):
    """Without features, `reason` says why."""

    kind: ClassVar[Kind] = "gaze"
    input: str
    eye: Eye | None
    samples: int
    lost: int
    rate_hz: float | None
    units: int | None = None
    """The number of I-VT units."""
    features: dict[str, float] | None = None
    reason: str | None = None
    recording: Recording | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The keys of `irispad measure --json`."""
        keys = ("input", "kind", "eye", "samples", "lost", "rate_hz", "units", "features", "reason")
        return {key: getattr(self, key) for key in keys}

    def summary(self) -> str:
        """One line for people."""
        parts = [
            self.eye and f"{self.eye} eye",
            f"{counted(self.samples, 'sample')} ({self.lost:,} lost)",
            self.rate_hz and f"{self.rate_hz:g} Hz",
            self.units and counted(self.units, "unit"),
        ]
        return ", ".join(str(part) for part in parts if part)

    def figure(self) -> "Figure | None":
        """The traces with units, lost samples and the target. Nothing is drawn without degrees."""
        from irispad.gaze.plot import recording_figure

        return recording_figure(self.recording.resampled()) if self.recording else None


def measure_gaze(recording: Recording) -> GazeMeasurement:
    even = recording.resampled()
    units, features, reason = find_units(even), None, None
    try:
        features = dict(zip(FEATURE_NAMES, unit_features(even, units).tolist(), strict=True))
    except NoResponseError as refusal:
        reason = str(refusal)
    counts = recording.eye, len(recording), int(recording.lost.sum()), recording.rate_hz
    return GazeMeasurement(recording.name, *counts, len(units), features, reason, recording)


def measure_incomplete(error: IncompleteRecordingError) -> GazeMeasurement:
    """What can be said of a file that lacks samples, a rate or geometry."""
    counts = error.counts
    return GazeMeasurement(
        error.source, counts.eye, counts.samples, counts.lost, counts.rate_hz, reason=error.cause
    )
