"""The table-like tracker formats, as data. Columns are patterns for names as `plain_word` gives them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from irispad.core.arrays import Floats
from irispad.gaze.geometry import Geometry
from irispad.gaze.options import Eye, Pair


@dataclass(frozen=True)
class EyeColumns:
    x: str
    y: str
    flag: str = ""
    depth: str = ""
    """With this, x and y are a point's coordinates in front of a camera."""


@dataclass(frozen=True)
class Stated:
    """What a file says about itself outside its samples."""

    geometry: Geometry
    rate_hz: float | None = None


@dataclass(frozen=True)
class TableFormat:
    """A format matches a header that has one eye's x and y, and every `signature` column."""

    name: str
    eyes: Mapping[Eye | None, EyeColumns]
    geometry: Geometry
    signature: Sequence[str] = ()
    time: Sequence[str] = ()
    """The first that is present counts."""
    time_unit_ms: float | None = None
    """None: from the column's name, or else the unit that gives a plausible rate."""
    rate_hz: float | None = None
    """For files with no time column."""
    flag_is_good: Callable[[Floats], object] = lambda flag: flag > 0
    flag_is_word: bool = False
    """Only spares a first attempt to read the flag as a number."""
    flag_is_doubtful: bool = False
    """Whether to refuse a file whose positions contradict `flag_is_good`."""
    lost_at: Sequence[Pair] = ()
    lost_if_filled: str = ""
    sample_rows: Sequence[tuple[str, str]] = ()
    """Columns, each with the pattern of its cell in a sample row. The first that is present counts."""
    block: str = ""
    extras: Mapping[str, str] = field(default_factory=dict)
    """Numeric columns for `describe`."""
    describe: Callable[[Stated, Sequence[str], Mapping[str, Floats]], Stated] | None = None
    """Adds what the lines above the header and the `extras` say."""


def _describe_smi(stated: Stated, preamble: Sequence[str], extras: Mapping[str, Floats]) -> Stated:
    def values(title: str) -> list[float]:
        text = next((line.partition(":")[2] for line in preamble if title in line), "")
        found = [float(number.replace(",", ".")) for number in re.findall(r"\d+(?:[.,]\d+)?", text)]
        return found if all(found) else []

    def pair(title: str) -> Pair | None:
        return (found[0], found[1]) if len(found := values(title)) == 2 else None

    geometry = replace(
        stated.geometry,
        screen_px=pair("Calibration Area"),
        screen_mm=pair("Stimulus Dimension [mm]"),
        distance_mm=next(iter(values("Head Distance [mm]")), None),
    )
    return Stated(geometry, next(iter(values("Sample Rate")), None))


def _describe_tobii(stated: Stated, preamble: Sequence[str], extras: Mapping[str, Floats]) -> Stated:
    """Gaze is given in pixels and in millimetres from the same corner, so their ratio is a pixel's size."""

    def median(*columns: Floats | None) -> float | None:
        values = np.concatenate([[], *(column for column in columns if column is not None)])
        values = values[np.isfinite(values) & (values > 0)]
        return float(np.median(values)) if len(values) else None

    with np.errstate(divide="ignore", invalid="ignore"):
        both = [eye for eye in ("left", "right") if {f"{eye}_mm", f"{eye}_px"} <= extras.keys()]
        pitch = median(*(extras[f"{eye}_mm"] / extras[f"{eye}_px"] for eye in both))
    width, height = median(extras.get("width")), median(extras.get("height"))
    geometry = replace(
        stated.geometry,
        screen_px=(width, height) if width and height else None,
        screen_mm=(width * pitch, height * pitch) if width and height and pitch else None,
        distance_mm=median(extras.get("left_z"), extras.get("right_z")),
    )
    return Stated(geometry)


def _each_eye(x: str, y: str, flag: str = "", both: EyeColumns | None = None) -> dict[Eye | None, EyeColumns]:
    """`{eye}` stands for `left` or `right`, and `{e}` for its initial."""
    names: tuple[Eye, Eye] = ("left", "right")
    eyes: dict[Eye | None, EyeColumns] = {
        eye: EyeColumns(*(pattern.format(eye=eye, e=eye[0]) for pattern in (x, y, flag))) for eye in names
    }
    return eyes | ({None: both} if both else {})


_DEGREES = Geometry("deg")
_PX = r"(_[\[(](dacs_?)?px[\])])?"
_MM = r"_[\[(]dacs_?mm[\])]"
_ANY_UNIT = r"(_[\[(].*[\])])?"
_PUPIL_CORE = TableFormat(
    "Pupil Core",
    {None: EyeColumns("gaze_point_3d_x", "gaze_point_3d_y", "confidence", depth="gaze_point_3d_z")},
    Geometry("deg", y_axis="down"),
    signature=["gaze_point_3d_z"],
    time=["(gaze_)?timestamp"],
    time_unit_ms=1000,
    flag_is_good=lambda confidence: confidence >= 0.6,  # The level that Pupil Labs' own tools use.
)

FORMATS = (
    TableFormat(
        "plain gaze", {None: EyeColumns("x_deg", "y_deg")}, _DEGREES, time=["time_(m|u)?s"], block="block"
    ),
    TableFormat(
        "ETPAD",
        {None: EyeColumns("x_degree", "y_degree", "data_is_valid")},
        _DEGREES,
        rate_hz=1000,
        flag_is_good=lambda flag: flag == 0,
        flag_is_doubtful=True,
        lost_at=[(-90, -90)],
    ),
    TableFormat(
        "GazeBase",
        {"left": EyeColumns("x", "y", "val")},
        _DEGREES,
        signature=["n", "val", "xt", "yt"],
        time=["n"],
        time_unit_ms=1,
        flag_is_good=lambda flag: flag == 0,
    ),
    TableFormat(
        "Texas State",
        _each_eye("x_position_degree_{eye}_eye", "y_position_degree_{eye}_eye", "validity_{eye}_eye"),
        _DEGREES,
        time=["timestamp"],
        flag_is_good=lambda flag: flag == 0,
        lost_at=[(-90, -90)],
    ),
    TableFormat(
        "Tobii Pro Lab",
        _each_eye(
            "gaze_point_{eye}_x" + _PX,
            "gaze_point_{eye}_y" + _PX,
            "validity_{eye}",
            both=EyeColumns("gaze_point_x" + _PX, "gaze_point_y" + _PX),
        ),
        Geometry("px"),
        time=[f"{clock}_timestamp{_ANY_UNIT}" for clock in ("eyetracker", "recording", "computer")],
        flag_is_word=True,
        sample_rows=[
            ("sensor", "(?i)^eye ?tracker$"),
            ("validity_left", "."),
            ("validity_right", "."),
            ("eyetracker_timestamp" + _ANY_UNIT, "."),
            ("event", "^$"),
        ],
        extras={
            "width": "recording_resolution_width" + _ANY_UNIT,
            "height": "recording_resolution_height" + _ANY_UNIT,
            **{f"{eye}_px": f"gaze_point_{eye}_x{_PX}" for eye in ("left", "right")},
            **{f"{eye}_mm": f"gaze_point_{eye}_x{_MM}" for eye in ("left", "right")},
            **{f"{eye}_z": f"eye_position_{eye}_z{_MM}" for eye in ("left", "right")},
        },
        describe=_describe_tobii,
    ),
    TableFormat(
        "SMI",
        _each_eye("{e}_por_x" + _PX, "{e}_por_y" + _PX, both=EyeColumns("b_por_x" + _PX, "b_por_y" + _PX)),
        Geometry("px"),
        time=["time"],
        lost_at=[(0, 0)],
        sample_rows=[("type", "^SMP$")],
        block="trial",
        describe=_describe_smi,
    ),
    TableFormat(
        "Gazepoint",
        _each_eye("{e}pogx", "{e}pogy", "{e}pogv", both=EyeColumns("bpogx", "bpogy", "bpogv")),
        Geometry("norm"),
        time=[r"time(\(.*\))?"],
        time_unit_ms=1000,
        block="media_id",
    ),
    _PUPIL_CORE,
    replace(
        _PUPIL_CORE,
        eyes={None: EyeColumns("norm_pos_x", "norm_pos_y", "confidence")},
        geometry=Geometry("norm", origin="bottom-left"),
        signature=["base_data"],
    ),
    TableFormat(
        "Pupil Neon",
        {None: EyeColumns(r"azimuth_\[deg\]", r"elevation_\[deg\]", "worn")},
        _DEGREES,
        signature=[r"timestamp_\[ns\]"],
        time=[r"timestamp_\[ns\]"],
        lost_if_filled="blink_id",
        block="section_id",
    ),
    TableFormat(
        "ETDQualitizer",
        _each_eye("{eye}_x", "{eye}_y"),
        Geometry("px", origin="centre"),
        signature=["target_id", "tar_x", "tar_y"],
        time=["timestamp"],
    ),
)


def named_format(columns: Mapping[str, str], eye: Eye | None = None) -> TableFormat:
    """The format of a table whose columns the user named, by role."""
    patterns = {role: re.escape(name) for role, name in columns.items()}
    unit = re.search(r"(?<![a-z])(deg|px|norm)(rees?)?\W*$", columns["x"])
    return TableFormat(
        "--columns",
        {eye: EyeColumns(patterns["x"], patterns["y"], patterns.get("valid", ""))},
        Geometry(unit[1] if unit else None),
        signature=list(patterns.values()),
        time=[patterns.get("time", "")],
        flag_is_doubtful=True,
        block=patterns.get("block", ""),
    )
