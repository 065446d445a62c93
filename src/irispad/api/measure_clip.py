"""What is found in a clip: the eye's trace, and its gaze features where there is a glint."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from irispad.api.measure_gaze import GazeMeasurement, measure_gaze
from irispad.api.models import Models
from irispad.api.plotting import Plotted
from irispad.api.watch import Watch
from irispad.core.values import Kind
from irispad.core.words import counted
from irispad.gaze.features import FEATURE_NAMES
from irispad.gaze.recording import Recording
from irispad.image.geometry import NO_EYE
from irispad.video.clip import Clip

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMNS = ("frames", "frames_with_eye", "rate_hz", *FEATURE_NAMES)


@dataclass(frozen=True, eq=False)
class ClipMeasurement(Plotted):
    """`recording` and `features` are of the clip's last minute. Without them, `reason` says why."""

    kind: ClassVar[Kind] = "video"
    input: str
    rate_hz: float
    watch: Watch = field(repr=False)
    gaze: GazeMeasurement | None = field(repr=False)

    @property
    def recording(self) -> Recording | None:
        """The pupil-glint signal."""
        return self.gaze.recording if self.gaze else None

    @property
    def features(self) -> dict[str, float] | None:
        return self.gaze.features if self.gaze else None

    @property
    def reason(self) -> str | None:
        return self.gaze.reason if self.gaze else "no glint" if self.watch.frames_seen else NO_EYE

    def to_dict(self) -> dict[str, Any]:
        """The keys of `irispad measure --json`."""
        counts = {
            "frames": self.watch.frames,
            "frames_with_eye": self.watch.frames_seen,
            "rate_hz": self.rate_hz,
        }
        return {
            "input": self.input,
            "kind": self.kind,
            **counts,
            "features": self.features,
            "reason": self.reason,
        }

    def summary(self) -> str:
        """One line for people."""
        frames = counted(self.watch.frames, "frame")
        return f"{frames} at {self.rate_hz:.4g} Hz, {self.watch.frames_seen:,} with an open eye"

    def figure(self) -> "Figure":
        """The clearest frame, the traces and the built-in channels' scores."""
        from irispad.api.plot_clip import clip_figure

        return clip_figure(self.watch)


def measure_clip(clip: Clip) -> ClipMeasurement:
    watch = Watch.over(clip, Models())
    recording = watch.trace.recording()
    return ClipMeasurement(clip.name, clip.rate_hz, watch, measure_gaze(recording) if recording else None)
