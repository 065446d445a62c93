"""The one reader of table-like tracker files, driven by a `TableFormat`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import polars as pl

from irispad.core.arrays import Flags, Floats
from irispad.core.errors import InputError
from irispad.core.tables import (
    LINE,
    SEPARATORS_AND_SPACE,
    NoHeaderError,
    Table,
    find_table,
    numbers,
    open_headerless,
)
from irispad.gaze.formats import FORMATS, EyeColumns, Stated, TableFormat, named_format
from irispad.gaze.options import GazeOptions
from irispad.gaze.track import Track, incomplete

_MISSING = ("NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", ".", "-")
_FLAG_WORDS = {"valid": "1", "true": "1", "yes": "1", "invalid": "0", "false": "0", "no": "0"}
_TIME_UNITS_MS = {"s": 1e3, "sec": 1e3, "seconds": 1e3, "ms": 1.0, "us": 1e-3, "\u03bcs": 1e-3, "ns": 1e-6}
_NO_POSITION = ((0, 0), (-90, -90), (-1, -1))


def read_tabular(path: Path, content: bytes, options: GazeOptions) -> Track:
    """Read a known format, or the columns that `options` name (by number, if the table has no header)."""
    formats = [named_format(options.columns)] if options.columns else FORMATS
    named = list((options.columns or {}).values())
    if named and all(name.isdigit() for name in named):
        return read_format(open_headerless(path, content=content), formats[0], options)
    expected = (
        f"the columns {', '.join(named)}"
        if named
        else ("a known tracker's columns; name them with --columns time=T,x=X,y=Y (a manifest needs `path`)")
    )
    try:
        table = find_table(
            path, content, lambda names: bool(_matching(names, formats)), expected, SEPARATORS_AND_SPACE
        )
    except NoHeaderError as error:
        raise InputError(
            path, error.cause if named else f"is not a gaze recording: it {error.cause}"
        ) from None
    # Some exports keep columns that they never fill, so the first format with any position counts.
    for candidate in _matching(table.names, formats):
        track = read_format(table, candidate, options)
        if not all(np.isnan(position[0]).all() for position in track.eyes.values()):
            break
    return track


def _matching(names: Sequence[str], formats: Sequence[TableFormat]) -> list[TableFormat]:
    """The formats that a header fits."""
    lines = "\n".join(names)
    # One search spares most lines above the header a search for every format.
    if not _find(lines, "|".join(eye.x for candidate in formats for eye in candidate.eyes.values())):
        return []
    return [
        candidate
        for candidate in formats
        if all(_find(lines, pattern) for pattern in candidate.signature)
        and any(_find(lines, eye.x) and _find(lines, eye.y) for eye in candidate.eyes.values())
    ]


def _find(names: str, pattern: str) -> str:
    """The first of the names (one a line) that fits, or the empty string."""
    found = pattern and re.search(f"\n({pattern})\n", f"\n{names}\n")
    return found[1] if found else ""


def read_format(table: Table, layout: TableFormat, options: GazeOptions) -> Track:
    """Every sample row of `table`."""
    table = replace(table, missing=_MISSING)
    names = "\n".join(table.names)
    found = {
        eye: EyeColumns(*(_find(names, part) for part in astuple(it))) for eye, it in layout.eyes.items()
    }
    eyes = {eye: columns for eye, columns in found.items() if columns.x and columns.y}
    if not eyes or not all(_find(names, pattern) for pattern in layout.signature):
        raise InputError(table.path, f"lacks a column asked for; it has: {', '.join(table.header)}")
    if "left" in eyes and "right" in eyes:
        eyes.pop(None, None)
    clocks = [name for pattern in layout.time if (name := _find(names, pattern))]
    block, blink = _find(names, layout.block), _find(names, layout.lost_if_filled)
    extras = {role: name for role, pattern in layout.extras.items() if (name := _find(names, pattern))}
    marks = [(name, cell) for pattern, cell in layout.sample_rows if (name := _find(names, pattern))][:1]
    numeric = [*clocks, *extras.values(), *(name for it in eyes.values() for name in (it.x, it.y, it.depth))]
    texts = [block, blink, *(name for name, _ in marks)]
    (texts if layout.flag_is_word else numeric).extend(it.flag for it in eyes.values())
    # With no clock, an empty row is the only trace of a lost sample.
    rows = table.read(list(filter(None, numeric + texts)), set(numeric) - set(texts), keep_empty=not clocks)
    for name, cell in marks:
        rows = rows.filter(rows[name].fill_null("").str.contains(cell))
    if not clocks:
        filled = rows.filter(pl.any_horizontal(pl.exclude(LINE).is_not_null()))[LINE]
        rows = rows.filter(pl.col(LINE).is_between(filled.min(), filled.max()))
    if not rows.height:
        raise incomplete(table.path, "has no samples")

    blinking = rows[blink].is_not_null().to_numpy() if blink else False
    positions = {
        eye: _position(table, rows, layout, it, options.lost_flag, blinking) for eye, it in eyes.items()
    }
    stated = Stated(layout.geometry, None if clocks else layout.rate_hz)
    if layout.describe:
        stated = layout.describe(
            stated,
            table.preamble,
            {role: numbers(table, rows, name).to_numpy() for role, name in extras.items()},
        )
    times, unit_ms = _times(table, rows, clocks)
    starts = np.flatnonzero(rows[block].ne_missing(rows[block].shift())) if block else np.array([0])
    return Track(
        positions, times, layout.time_unit_ms or unit_ms, stated.rate_hz, starts, [(0, stated.geometry)]
    )


def _times(table: Table, rows: pl.DataFrame, clocks: Sequence[str]) -> tuple[Floats | None, float | None]:
    """The first clock that is filled in, and the milliseconds in its unit if its name gives one."""
    if not clocks:
        return None, None
    name = next((clock for clock in clocks if not rows[clock].has_nulls()), clocks[0])
    times = numbers(table, rows, name).to_numpy()
    if len(untimed := np.flatnonzero(~np.isfinite(times))):
        raise InputError(table.path, f"line {rows[LINE][int(untimed[0])]}: the sample has no {name}")
    return times, _TIME_UNITS_MS.get(re.split(r"[\W_]+", name.rstrip("])"))[-1])


def _position(
    table: Table,
    rows: pl.DataFrame,
    layout: TableFormat,
    columns: EyeColumns,
    lost_flag: str | None,
    blinking: Flags | bool,
) -> Floats:
    position = np.array([numbers(table, rows, name).to_numpy() for name in (columns.x, columns.y)])
    if columns.depth:
        with np.errstate(divide="ignore", invalid="ignore"):
            position = np.degrees(np.arctan(position / numbers(table, rows, columns.depth).to_numpy()))
    lost = _at_any(position, layout.lost_at) | blinking
    if columns.flag:
        flagged = _flagged(table, rows, columns.flag, layout, lost_flag)
        if layout.flag_is_doubtful and lost_flag is None:
            _refuse_contradiction(table, rows[columns.flag], flagged, position)
        lost |= flagged
    elif lost_flag is not None:
        lost |= (position == _as_number(lost_flag)).any(axis=0)
    position[:, lost] = np.nan
    return position


def _at_any(position: Floats, places: Iterable[tuple[float, float]]) -> Flags:
    """Samples with no position, or at one of the places that stand for none."""
    found: Flags = np.isnan(position[0]) | np.isnan(position[1])
    for x, y in places:
        found |= (position[0] == x) & (position[1] == y)
    return found


def _as_number(flag: str | float | None) -> float:
    try:
        return float(_FLAG_WORDS.get(str(flag).lower(), str(flag)).replace(",", "."))
    except ValueError:
        return np.nan


def _flagged(
    table: Table, rows: pl.DataFrame, name: str, layout: TableFormat, lost_flag: str | None
) -> Flags:
    """Which samples the flag calls lost. An empty flag vouches for nothing."""
    flags, lost_word = rows[name], (lost_flag or "").lower()
    if flags.dtype == pl.String:
        # Flags are few, so each is converted once.
        meanings = {flag: _as_number(flag) for flag in flags.drop_nulls().unique(maintain_order=True)}
        for flag, value in meanings.items():
            if np.isnan(value) and flag not in (*_MISSING, "nan", "NaN") and flag.lower() != lost_word:
                if not lost_word:
                    line = rows.filter(flags == flag)[LINE][0]
                    cause = f"line {line}: {name} is {flag!r}; give the value for lost with --lost-flag"
                    raise InputError(table.path, cause)
                meanings[flag] = np.inf
        flags = flags.replace_strict(meanings, default=None, return_dtype=pl.Float64)
    values = flags.to_numpy()
    if lost_flag is not None:
        return np.asarray(np.isnan(values) | (values == _as_number(lost_flag)))
    return ~np.asarray(layout.flag_is_good(values))


def _refuse_contradiction(table: Table, flags: pl.Series, flagged: Flags, position: Floats) -> None:
    """Refuse where the samples called lost move like gaze, and those called good do not."""

    def moving_share(rows: Flags) -> float:
        own = position[:, rows]
        moved = np.diff(own, append=own[:, :1]).any(axis=0)
        return float(np.mean(moved & ~_at_any(own, _NO_POSITION))) if own.size else 0.0

    if flagged.mean() > 0.5 and moving_share(flagged) > max(0.2, 4 * moving_share(~flagged)):
        other = _as_number(next(iter(flags.filter(~flagged).drop_nulls()), int(not _as_number(flags[0]))))
        raise InputError(
            table.path,
            f"the positions contradict {flags.name}: the samples that it calls lost hold the gaze; "
            f"if {other:g} means lost in this file, give --lost-flag {other:g}",
        )
