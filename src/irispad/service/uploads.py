"""Uploaded bytes as presentations. The sender's file name is only ever a label and a hint of the format."""

import io
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from irispad.api.check import check, one_verdict, unreadable_result
from irispad.api.inputs import Presentation
from irispad.api.measure import measure
from irispad.api.models import Models
from irispad.core.errors import InputError, UsageError
from irispad.core.values import Kind, Result
from irispad.datasets.folders import kind_by_name
from irispad.gaze.reading import read_gaze
from irispad.image.reading import images_in
from irispad.video.files import clip_in

_VIDEO = re.compile(rb"....ftyp|RIFF....AVI |\x1a\x45\xdf\xa3", re.DOTALL)
_GAZE_ENDING = re.compile(r"\.[a-z]{3}(\.gz)?$")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)

    @property
    def kind(self) -> Kind:
        return "video" if _VIDEO.match(self.content) else kind_by_name(Path(self.name)) or "image"

    def verdict(self, models: Models, gaze: dict[str, str]) -> Result:
        started = time.perf_counter()
        try:
            result = one_verdict([check(presentation, models) for presentation in self._presentations(gaze)])
        except InputError as error:
            result = unreadable_result(self.name, self.kind, error)
        except UsageError:
            cause = InputError(
                self.name, "it is gaze, and the service has no gaze model, or lacks gaze options"
            )
            result = unreadable_result(self.name, self.kind, cause)
        return replace(result, elapsed_ms=1000 * (time.perf_counter() - started))

    def picture(self, gaze: dict[str, str]) -> bytes | None:
        return measure(self._presentations(gaze)[0]).png()

    def _presentations(self, gaze: dict[str, str]) -> Sequence[Presentation]:
        if self.kind == "video":
            return [clip_in(lambda: io.BytesIO(self.content), self.name)]
        ending = _GAZE_ENDING.search(self.name.lower())
        if self.kind == "image" or not ending:
            return images_in(io.BytesIO(self.content), self.name)
        # The trackers' readers take files. This folder is private, and gone once the file is read.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "upload" + ending[0])
            path.write_bytes(self.content)
            return [replace(read_gaze(path, **gaze), name=self.name)]
