"""The one reader of delimited tables, which takes them as people and spreadsheets save them."""

import csv
import gzip
import io
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import charset_normalizer
import polars as pl

from irispad.core.errors import InputError, naming_file
from irispad.core.limits import MAX_TABLE_BYTES
from irispad.core.words import plain_word

LINE = "#line"
"""The column of `Table.read` that holds each row's line number in the file."""

_SEPARATORS = ",;\t|"
_LINES_SEARCHED_FOR_HEADER = 200


class NoHeaderError(InputError):
    """No row near the top of a file is the header that the caller wants."""


@dataclass(frozen=True)
class Table:
    """A table whose header is found and whose rows are not yet parsed."""

    path: Path
    preamble: tuple[str, ...]
    header: tuple[str, ...]
    """Column names as typed, without surrounding spaces."""
    separator: str
    content: bytes

    @property
    def names(self) -> tuple[str, ...]:
        """Column names as `plain_word` gives them."""
        return tuple(plain_word(name) for name in self.header)

    def read(self, names: Sequence[str] | None = None) -> pl.DataFrame:
        """The named columns (all by default) as trimmed text, null where empty, without empty rows."""
        wanted = [name for name in self.names if name] if names is None else list(names)
        for name in wanted:
            if self.names.count(name) != 1:
                found = "is missing" if name not in self.names else "appears more than once"
                raise InputError(self.path, f"the column {name!r} {found}")
        try:
            cells = pl.read_csv(
                self.content,
                separator=self.separator,
                skip_lines=len(self.preamble),
                has_header=False,
                infer_schema=False,
            )
        except pl.exceptions.PolarsError as error:
            raise InputError(self.path, self._malformed_row() or str(error).splitlines()[0]) from error
        columns = {
            name: pl.nth(self.names.index(name)).str.strip_chars().replace("", None) for name in wanted
        }
        return (
            cells.select(**columns)
            .with_row_index(LINE, offset=len(self.preamble) + 1)
            .slice(1)
            .filter(pl.any_horizontal(pl.exclude(LINE).is_not_null()))
        )

    def _malformed_row(self) -> str | None:
        lines = io.StringIO(self.content.decode(), newline=None)
        rows = csv.reader(islice(lines, len(self.preamble), None), delimiter=self.separator, strict=True)
        try:
            width = next((len(row) for row in rows if len(row) > len(self.header)), None)
        except csv.Error:
            return f"a quotation mark at or before line {len(self.preamble) + rows.line_num} is not closed"
        if width is None:
            return None
        line = len(self.preamble) + rows.line_num
        return f"line {line} has {width} cells, but the header has {len(self.header)}"


def read_bytes(path: Path) -> bytes:
    """A file's content, unzipped if its name ends in `.gz`."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with naming_file(path), opener(path, "rb") as stream:
            too_large = path.stat().st_size > MAX_TABLE_BYTES
            content: bytes = b"" if too_large else stream.read(MAX_TABLE_BYTES + 1)
    except (EOFError, zlib.error) as error:
        raise InputError(path, "the gzip data is cut off or damaged") from error
    if too_large or len(content) > MAX_TABLE_BYTES:
        raise InputError(path, f"holds more than the limit of {MAX_TABLE_BYTES >> 30} GiB")
    return content


def open_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Find the first row whose `plain_word` cells satisfy `is_header`; `expected` words it for errors."""
    decoded = charset_normalizer.from_bytes(
        read_bytes(path), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    ).best()
    if decoded is None:
        raise NoHeaderError(path, "is not text in UTF-8, UTF-16 or Windows-1252")
    content = str(decoded).encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = [line.decode().rstrip("\n") for line in islice(io.BytesIO(content), _LINES_SEARCHED_FOR_HEADER)]
    for index, line in enumerate(lines):
        splits = {separator: _cells(line, separator) for separator in _SEPARATORS}
        fitting = [sep for sep, cells in splits.items() if is_header([plain_word(cell) for cell in cells])]
        if fitting:
            separator = max(fitting, key=lambda sep: len(splits[sep]))
            return Table(path, tuple(lines[:index]), tuple(splits[separator]), separator, content)
    raise NoHeaderError(path, f"has no header row with {expected}" if content.strip() else "is empty")


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def numbers(table: Table, rows: pl.DataFrame, name: str) -> pl.Series:
    """A column of `table.read()` as floats, with a decimal point or comma, and null where empty."""
    values = rows[name].str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    wrong = rows.filter(values.is_null() & rows[name].is_not_null())
    if wrong.height:
        raise InputError(table.path, f"line {wrong[LINE][0]}: {name} is {wrong[name][0]!r}, not a number")
    return values
