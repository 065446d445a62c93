"""EyeLink ASC text, as `edf2asc` writes it (EyeLink 1000 user manual, section 4.9).

A sample is a line that starts with a digit: time, then x, y and pupil size for each eye. Whatever follows
those (velocity, resolution, input, status, head target) differs from file to file and is not needed.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import polars as pl

from irispad.core.arrays import Array, Flags, Floats
from irispad.core.errors import InputError
from irispad.core.tables import Table, numbers
from irispad.gaze.geometry import Geometry
from irispad.gaze.options import Eye, Pair
from irispad.gaze.track import Track, incomplete

SIGNATURE = re.compile(rb"(?m)^(\*\* (CONVERTED FROM|DATE:|TYPE: EDF)|(MSG|START)[ \t]+\d)")
_TABBED_SAMPLE = re.compile(rb"[\d.,]+ *\t")
_SPACED_SAMPLE = re.compile(rb"[\d.,]+([ \t]+(-?[\d.,]+(e[+-]?\d+)?|nan)){2}", re.IGNORECASE)
_CONTROL = re.compile(rb"(START|END|SAMPLES|PRESCALER)\s|MSG[-\d.,\t ]+(?:!\w+ +)?(GAZE|DISPLAY)_COORDS\b")
_CONTROL_OPENINGS = [int.from_bytes(opening) for opening in (b"ST", b"EN", b"SA", b"PR", b"MS")]
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_UNITS = {"GAZE": "px", "HREF": "href", "PUPIL": "raw"}
_MISSING = ("   .",)
_NO_DATA = 1e7  # The EDF library's mark for a missing value is 1e8.
_BYTES_AT_ONCE = 1 << 24
_ROWS_AT_ONCE = 1 << 18


@dataclass
class _Block:
    line: int
    """The index of its first line."""
    geometry: Geometry
    eyes: tuple[Eye | None, ...] = ()
    rate_hz: float | None = None
    prescaler: float = 1.0
    rows: slice = field(default_factory=lambda: slice(0))


def read_asc(path: Path, content: bytes) -> Track:
    """The samples of `content`, which has Unix line ends."""
    bounds = _line_bounds(content)
    data = np.frombuffer(content, np.uint8)
    is_sample = data[bounds[:-1]] - np.uint8(ord("0")) < 10
    _unmark_message_text(content, bounds, is_sample)
    others, sample_lines = np.flatnonzero(~is_sample), np.flatnonzero(is_sample)
    if not len(sample_lines):
        if not SIGNATURE.search(content):
            raise InputError(path, "is not a gaze recording: it has neither EyeLink samples nor events")
        raise incomplete(path, "has no samples, only events; convert the EDF file again with its samples")
    openings = data[bounds[others]].astype(int) << 8 | data.take(bounds[others] + 1, mode="clip")
    blocks = _blocks(content, bounds, others[np.isin(openings, _CONTROL_OPENINGS)])
    edges = np.searchsorted(sample_lines, [*(block.line for block in blocks), len(is_sample)]).tolist()
    for block, (start, stop) in zip(blocks, pairwise(edges), strict=True):
        block.rows = slice(start, stop)
        if stop > start and not block.eyes:
            block.eyes = _eyes_by_shape(_line(content, bounds, sample_lines[start]))
    blocks = [block for block in blocks if block.rows.stop > block.rows.start]
    times, eyes = _samples(path, content, bounds, sample_lines, blocks)
    rates = {block.rate_hz for block in blocks} - {None}
    starts = np.array([block.rows.start for block in blocks])
    geometries = list(zip(starts.tolist(), _completed([block.geometry for block in blocks]), strict=True))
    # Faster blocks are thinned to the slowest one's rate when the recording is put on even steps.
    return Track(eyes, times, 1.0, min(filter(None, rates), default=None), starts, geometries)


def _line_bounds(content: bytes) -> Array:
    """Where each line starts, and where the last one ends."""
    data = np.frombuffer(content, np.uint8)
    after_newlines = [
        np.flatnonzero(data[start : start + _BYTES_AT_ONCE] == ord("\n")) + (start + 1)
        for start in range(0, len(data), _BYTES_AT_ONCE)
    ]
    unfinished = [] if content[-1:] in (b"\n", b"") else [[len(content)]]
    return np.concatenate([[0], *after_newlines, *unfinished])


def _line(content: bytes, bounds: Array, index: int) -> bytes:
    return content[bounds[index] : bounds[index + 1]]


def _unmark_message_text(content: bytes, bounds: Array, is_sample: Flags) -> None:
    """A message of several lines may go on with a digit; such a line is text, not a damaged sample."""
    after_text = np.flatnonzero(is_sample[1:] & ~is_sample[:-1]) + 1
    sample = _TABBED_SAMPLE if re.search(rb"\n[\d.,]+\t", content) else _SPACED_SAMPLE
    # The parser's own events (SFIX, EBLINK and so on) have one line.
    previous = np.frombuffer(content, np.uint8)[bounds[after_text - 1]]
    for index in after_text[(previous != ord("S")) & (previous != ord("E"))].tolist():
        while index < len(is_sample) and is_sample[index] and not sample.match(content, bounds[index]):
            is_sample[index] = False
            index += 1


def _blocks(content: bytes, bounds: Array, candidates: Array) -> list[_Block]:
    """Stretches between START and END lines, and those outside them, which mostly hold no sample."""
    screen = Geometry("px")
    has_gaze_coords = False
    blocks = [_Block(0, screen)]
    for index, start in zip(candidates.tolist(), bounds[candidates].tolist(), strict=True):
        if not (match := _CONTROL.match(content, start)):
            continue
        text = content[match.end() : bounds[index + 1]].decode(errors="replace")
        words, block = text.split(), blocks[-1]
        if match[1] == b"START":
            blocks.append(_Block(index, screen, _eyes_named(words)))
        elif match[1] == b"SAMPLES":
            block.eyes = _eyes_named(words) or block.eyes
            block.rate_hz = next(iter(_numbers(text.partition("RATE")[2])), None)
            block.geometry = replace(block.geometry, units=next(filter(None, map(_UNITS.get, words)), "px"))
        elif match[1] == b"PRESCALER":
            block.prescaler = next(iter(_numbers(text)), 1.0) or 1.0
        elif match[1] == b"END":
            if (
                len(found := _numbers(text.partition("RES")[2])) == 2
                and 0 < min(found) <= max(found) < _NO_DATA
            ):
                resolution = (found[0] / block.prescaler, found[1] / block.prescaler)
                block.geometry = replace(block.geometry, px_per_deg=resolution)
            blocks.append(replace(block, line=index))
        elif len(corners := _numbers(text)) == 4 and (match[2] == b"GAZE" or not has_gaze_coords):
            # Gaze is in the tracker's GAZE_COORDS; DISPLAY_COORDS is only what the experiment announced.
            has_gaze_coords = match[2] == b"GAZE"
            screen = _screen(*corners)
    first_known = next((b.geometry for b in blocks if b.geometry.screen_px), screen)
    for block in blocks:
        if not block.geometry.screen_px:
            block.geometry = replace(
                first_known, units=block.geometry.units, px_per_deg=block.geometry.px_per_deg
            )
    return blocks


def _numbers(text: str) -> list[float]:
    return [float(number.replace(",", ".")) for number in _NUMBER.findall(text)]


def _screen(left: float, top: float, right: float, bottom: float) -> Geometry:
    return Geometry(
        "px",
        y_axis="down" if bottom >= top else "up",
        screen_px=(abs(right - left) + 1, abs(bottom - top) + 1),
        corner_px=(min(left, right), min(top, bottom)),
    )


def _eyes_named(words: list[str]) -> tuple[Eye | None, ...]:
    both: tuple[Eye, Eye] = ("left", "right")
    return tuple(eye for eye in both if eye.upper() in words)


def _eyes_by_shape(sample: bytes) -> tuple[Eye | None, ...]:
    """Without a header: the status has three marks for one eye and five for two; else count the cells."""
    cells = sample.split()
    status = next((cell for cell in cells if re.fullmatch(rb"[.A-Z]{3}|[.A-Z]{5}", cell)), None)
    return ("left", "right") if (len(status) == 5 if status else len(cells) >= 7) else (None,)


def _completed(geometries: list[Geometry]) -> list[Geometry]:
    """A block that was cut off before its END line takes the resolution of the one before it."""
    known: Pair | None = next((geometry.px_per_deg for geometry in geometries if geometry.px_per_deg), None)
    return [replace(geometry, px_per_deg=(known := geometry.px_per_deg or known)) for geometry in geometries]


def _samples(
    path: Path, content: bytes, bounds: Array, sample_lines: Array, blocks: list[_Block]
) -> tuple[Floats, dict[Eye | None, Floats]]:
    times = np.empty(len(sample_lines))
    eyes = {eye: np.full((2, len(times)), np.nan) for eye in {eye for block in blocks for eye in block.eyes}}
    for (names, prescaler), group in groupby(blocks, lambda block: (block.eyes, block.prescaler)):
        alike = list(group)
        for start in range(alike[0].rows.start, alike[-1].rows.stop, _ROWS_AT_ONCE):
            rows = slice(start, min(start + _ROWS_AT_ONCE, alike[-1].rows.stop))
            times[rows], *axes = _columns(path, content, bounds, sample_lines[rows], len(names))
            for index, values in enumerate(axes):
                np.divide(
                    values, prescaler, out=eyes[names[index // 2]][index % 2, rows], where=values < _NO_DATA
                )
    return times, eyes


def _columns(path: Path, content: bytes, bounds: Array, lines: Array, eye_count: int) -> list[Floats]:
    """Time, then x and y of each eye."""
    breaks = np.flatnonzero(np.diff(lines) > 1)
    starts, stops = bounds[lines[np.append(0, breaks + 1)]], bounds[lines[np.append(breaks, -1)] + 1]
    view = memoryview(content)
    text = b"".join([view[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)])
    if b"\t" not in _line(content, bounds, lines[0]):
        text = re.sub(rb" +", b"\t", text)
    header = ("time", "x", "y", "pupil", "second_x", "second_y")[: 3 * eye_count]
    wanted = [name for name in header if name != "pupil"]
    table = Table(
        path,
        (),
        header,
        "\t",
        text,
        headed=False,
        open_ended=True,
        missing=_MISSING,
        lines=pl.Series(lines + 1),
    )
    rows = table.read(wanted, numeric=wanted, keep_empty=True)
    return [numbers(table, rows, name).to_numpy() for name in wanted]
