"""Iris presentation attack detection: tell a living eye from a print, lens, screen or replica."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irispad.api.check import check as check
    from irispad.api.check import check_all as check_all
    from irispad.api.check import check_together as check_together
    from irispad.api.fit import fit as fit
    from irispad.api.measure import measure as measure
    from irispad.api.stream import Stream as Stream
    from irispad.core.errors import IrispadError as IrispadError
    from irispad.core.values import Result as Result
    from irispad.detectors.builtin import builtin_model as builtin_model
    from irispad.detectors.model import Model as Model
    from irispad.detectors.model import load_model as load_model
    from irispad.evaluation.evaluate import evaluate as evaluate
    from irispad.evaluation.evaluate import evaluate_all as evaluate_all
    from irispad.evaluation.scores import Scores as Scores
    from irispad.gaze.reading import read_gaze as read_gaze
    from irispad.gaze.recording import Recording as Recording
    from irispad.image.reading import read_image as read_image
    from irispad.image.reading import read_images as read_images
    from irispad.video.clip import Clip as Clip
    from irispad.video.files import read_clip as read_clip

__version__ = "0.1.0"

# Loaded on first use, so that `irispad --help` pays for no numerical library.
_HOMES = {
    "Clip": "video.clip",
    "IrispadError": "core.errors",
    "Model": "detectors.model",
    "Recording": "gaze.recording",
    "Result": "core.values",
    "Scores": "evaluation.scores",
    "Stream": "api.stream",
    "builtin_model": "detectors.builtin",
    "check": "api.check",
    "check_all": "api.check",
    "check_together": "api.check",
    "evaluate": "evaluation.evaluate",
    "evaluate_all": "evaluation.evaluate",
    "fit": "api.fit",
    "load_model": "detectors.model",
    "measure": "api.measure",
    "read_clip": "video.files",
    "read_gaze": "gaze.reading",
    "read_image": "image.reading",
    "read_images": "image.reading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'irispad' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"irispad.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
