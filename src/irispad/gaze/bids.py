"""BIDS eye tracking: a `_physio.tsv.gz` with no header, described by JSON files beside and above it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from irispad.core.errors import InputError
from irispad.core.tables import open_headerless
from irispad.core.text_files import read_text
from irispad.core.words import plain_word
from irispad.gaze.formats import named_format
from irispad.gaze.geometry import Geometry
from irispad.gaze.options import Eye, GazeOptions
from irispad.gaze.tabular import read_format
from irispad.gaze.track import Track

_UNITS = {"pixel": "px", "px": "px", "deg": "deg", "degree": "deg", "°": "deg"}
_TIME_UNITS_MS = {"s": 1e3, "ms": 1.0, "us": 1e-3}
_ORIGINS = {("top", "left"): "top-left", ("bottom", "left"): "bottom-left", ("center", "center"): "centre"}
_EYES: dict[str, Eye] = {"left": "left", "right": "right"}
_LEVELS_BELOW_ROOT = 3  # sub-*/ses-*/datatype


def is_bids(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith("_physio.tsv")


def read_bids(path: Path, options: GazeOptions) -> Track:
    physio = _metadata(path, "physio")
    if "Columns" not in physio:
        raise InputError(path, "needs the `_physio.json` file that names its columns, and none is beside it")
    try:
        names = [str(name) for name in physio["Columns"]]
        roles = {"time": "timestamp", "x": "x_coordinate", "y": "y_coordinate"}
        columns = options.columns or {
            role: name for role, name in roles.items() if name in map(plain_word, names)
        }
        if not {"x", "y"} <= columns.keys():
            raise InputError(path, "is not a gaze recording: it has no x_coordinate and y_coordinate")
        screen = {
            **physio.get("StimulusPresentation", {}),
            **_metadata(path, "events").get("StimulusPresentation", {}),
        }
        layout = replace(
            named_format(columns, _EYES.get(physio.get("RecordedEye", ""))),
            geometry=_geometry(path, screen, physio.get("x_coordinate", {}).get("Units", ""), options),
            time_unit_ms=_TIME_UNITS_MS.get(physio.get("timestamp", {}).get("Units")),
        )
        rate_hz = float(physio.get("SamplingFrequency", 0)) or None
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(path, f"its JSON description does not follow BIDS: {error}") from error
    return replace(read_format(open_headerless(path, names), layout, options), rate_hz=rate_hz)


def _geometry(path: Path, screen: dict[str, Any], units: str, options: GazeOptions) -> Geometry:
    known = {name: value for name, value in screen.items() if value != "n/a"}
    origin = _ORIGINS.get(tuple(known.get("ScreenOrigin", ("top", "left"))), options.origin)
    if origin is None:
        raise InputError(path, f"its ScreenOrigin {known['ScreenOrigin']} is not supported")
    width_px, height_px = map(float, known.get("ScreenResolution", (0, 0)))
    width_m, height_m = map(float, known.get("ScreenSize", (0, 0)))
    distance = known.get("ScreenDistance", 0)
    return Geometry(
        _UNITS.get(units.lower().removesuffix("s")),
        origin,
        screen_px=(width_px, height_px) if min(width_px, height_px) > 0 else None,
        screen_mm=(1000 * width_m, 1000 * height_m) if min(width_m, height_m) > 0 else None,
        # Three numbers place the eye, the last being its distance from the screen.
        distance_mm=1000 * abs(float(distance[-1] if isinstance(distance, list) else distance)) or None,
    )


def _metadata(path: Path, suffix: str) -> dict[str, Any]:
    """A JSON file applies if its name's entities are among the data file's; the nearest wins."""
    entities = set(path.name.split("_")[:-1])
    folders = [path.absolute().parent, *path.absolute().parents[1 : _LEVELS_BELOW_ROOT + 1]]
    roots = [depth for depth, folder in enumerate(folders) if (folder / "dataset_description.json").exists()]
    merged: dict[str, Any] = {}
    for folder in reversed(folders[: min(roots, default=0) + 1]):
        for file in sorted(folder.glob(f"*{suffix}.json"), key=lambda file: len(file.name)):
            if set(file.name.split("_")[:-1]) <= entities:
                try:
                    merged.update(json.loads(read_text(file)))
                except (TypeError, ValueError, RecursionError) as error:
                    raise InputError(path, f"{file.name} is not a JSON object: {error}") from error
    return merged
