"""Iris presentation attack detection: tell a living eye from a print, lens, screen or replica."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irispad.api.check import check as check
    from irispad.api.fit import fit as fit
    from irispad.api.measure import measure as measure
    from irispad.core.errors import IrispadError as IrispadError
    from irispad.core.values import Result as Result
    from irispad.detectors.builtin import builtin_model as builtin_model
    from irispad.detectors.model import Model as Model
    from irispad.detectors.model import load_model as load_model
    from irispad.gaze.reading import read_gaze as read_gaze
    from irispad.gaze.recording import Recording as Recording
    from irispad.image.reading import read_image as read_image

__version__ = "0.1.0"

# Loaded on first use, so that `irispad --help` pays for no numerical library.
_HOMES = {
    "IrispadError": "core.errors",
    "Model": "detectors.model",
    "Recording": "gaze.recording",
    "Result": "core.values",
    "builtin_model": "detectors.builtin",
    "check": "api.check",
    "fit": "api.fit",
    "load_model": "detectors.model",
    "measure": "api.measure",
    "read_gaze": "gaze.reading",
    "read_image": "image.reading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'irispad' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"irispad.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
