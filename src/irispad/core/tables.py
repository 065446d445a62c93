"""The one reader of delimited tables, which takes them as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import polars as pl

from irispad.core.errors import InputError
from irispad.core.text_files import read_text, read_text_in_parts
from irispad.core.words import plain_word

LINE = "#line"
"""The column of `Table.read` that holds each row's line number in the file."""

SEPARATORS = ",;\t|"
SEPARATORS_AND_SPACE = SEPARATORS + " "
"""For tables of numbers, where a run of spaces cannot be part of a cell."""

_LINES_SEARCHED_FOR_HEADER = 200
_BYTES_PEEKED = 1 << 16
_BEYOND = "#beyond"
_DECIMAL_COMMA = re.compile(rb"\d,\d")
_DECIMAL_POINT = re.compile(
    rb"\.(?:(?<=[\t;|\n-]\d\.)|(?<=[\t;|\n-]\d\d\.)|(?<=[\t;|\n-]\d{3}\.))\d+(?![\d.])"
)


class NoHeaderError(InputError):
    """No row near the top of a file is the header that the caller wants."""


@dataclass(frozen=True)
class Table:
    """A table whose columns are known and whose rows are not yet parsed."""

    path: Path
    preamble: tuple[str, ...]
    header: tuple[str, ...]
    """Column names as typed, without surrounding spaces."""
    separator: str
    content: bytes = field(repr=False)
    headed: bool = True
    """Whether the header is a line of `content`."""
    open_ended: bool = False
    """Whether a row may go on past the named columns."""
    missing: tuple[str, ...] = ()
    """Cells that stand for no number, such as `n/a`."""
    lines: pl.Series | None = field(default=None, repr=False)
    """Each row's line number, where `content` was cut together from parts of the file."""
    lines_before: int = 0
    """Of the file, where `content` is a later part of it."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Column names as `plain_word` gives them."""
        return tuple(plain_word(name) for name in self.header)

    def read(
        self, names: Sequence[str] | None = None, numeric: Collection[str] = (), keep_empty: bool = False
    ) -> pl.DataFrame:
        """The named columns (all by default) as trimmed text, null where empty, without empty rows.

        `numeric` columns come as floats if every cell is plainly one, which is several times faster
        and smaller. Either way, take them out with `numbers`.
        """
        known = self.names
        wanted = [name for name in known if name] if names is None else list(dict.fromkeys(names))
        for name in wanted:
            if known.count(name) != 1:
                found = "is missing" if name not in known else "appears more than once"
                raise InputError(self.path, f"the column {name!r} {found}")
        try:
            rows = self._parsed({known.index(name): name for name in wanted}, numeric).select(
                *wanted, *([] if self.open_ended else [_BEYOND])
            )
        except pl.exceptions.PolarsError as error:
            if numeric:
                return self.read(wanted, keep_empty=keep_empty)
            raise InputError(self.path, self._malformed_row() or str(error).splitlines()[0]) from error
        if not self.open_ended and rows.drop_in_place(_BEYOND).str.strip_chars().str.len_bytes().sum():
            raise InputError(self.path, self._malformed_row() or "a row has more cells than the header")
        if texts := [name for name in wanted if name not in numeric]:
            rows = rows.with_columns(rows[name].str.strip_chars().replace("", None) for name in texts)
        if self.lines is None:
            rows = rows.with_row_index(LINE, offset=self.lines_before + self._skipped + 1)
        else:
            rows = rows.insert_column(0, self.lines.alias(LINE))
        if keep_empty or not all(rows[name].has_nulls() for name in wanted):
            return rows
        return rows.filter(pl.any_horizontal(pl.exclude(LINE).is_not_null()))

    def require_whole_last_row(self, names: Collection[str]) -> None:
        """Raise if the text stops, with no line end, before one of these columns."""
        last = self.content[self.content.rfind(b"\n") + 1 :].decode()
        cells = len(_splits(last, self.separator)[0][1])
        lacking = [name for name in self.names[cells:] if name in names]
        if lacking and last.strip() and last.count('"') % 2 == 0:
            line = self.lines_before + self.content.count(b"\n") + 1
            raise InputError(self.path, f"line {line} is cut off before its {lacking[0]}")

    @property
    def _skipped(self) -> int:
        return len(self.preamble) + self.headed

    def _parsed(self, wanted: dict[int, str], numeric: Collection[str]) -> pl.DataFrame:
        # One column past the header shows rows that are too long, which Polars would cut in silence.
        columns = wanted if self.open_ended else {**wanted, len(self.header): _BEYOND}
        names = [columns.get(index, f"#{index}") for index in range(max(columns) + 1)]
        top = self.content[:_BYTES_PEEKED] if numeric and self.separator != "," else b""
        # Polars would take a thousands point for a decimal one, so a file with both marks is read as text.
        commas = b"," in top and bool(_DECIMAL_COMMA.search(top)) and not _DECIMAL_POINT.search(self.content)
        return pl.read_csv(
            self.content,
            separator=self.separator,
            skip_lines=self._skipped,
            has_header=False,
            # A stray mark would join lines, and rows would lose their numbers.
            quote_char='"' if self.lines is None else None,
            schema={name: pl.Float64 if name in numeric else pl.String for name in names},
            columns=None if len(columns) == len(names) else sorted(columns),
            null_values=list(self.missing) if numeric and self.missing else None,
            decimal_comma=commas,
            extra_columns="ignore",
            missing_columns="insert",
            raise_if_empty=False,
        )

    def _malformed_row(self) -> str | None:
        lines = islice(_lines(self.content), len(self.preamble), None)
        rows = csv.reader(lines, delimiter=self.separator, strict=True)
        above = self.lines_before + len(self.preamble)
        try:
            width = next((len(row) for row in rows if "".join(row[len(self.header) :]).strip()), None)
        except csv.Error:
            return f"a quotation mark at or before line {above + rows.line_num} is not closed"
        if width is None:
            return None
        line = above + rows.line_num
        expected = "the header has" if self.headed else "the table should have"
        return f"line {line} has {width} cells, but {expected} {len(self.header)}"


def open_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Find the first row whose `plain_word` cells satisfy `is_header`; `expected` words it for errors."""
    return find_table(path, read_text(path), is_header, expected)


def open_in_parts(path: Path, opener: Callable[[bytes], Table]) -> Iterator[Table]:
    """`opener(read_text(path))` as tables of consecutive rows, so that the text is never held whole."""
    parts = read_text_in_parts(path)
    yield (table := opener(next(parts)))
    for part in parts:
        before, content = table.lines_before + table.content.count(b"\n"), _tidied(part, table.separator)
        yield (table := replace(table, preamble=(), content=content, headed=False, lines_before=before))


def find_table(
    path: Path,
    content: bytes,
    is_header: Callable[[list[str]], bool],
    expected: str,
    separators: str = SEPARATORS,
) -> Table:
    """`open_table` on what `read_text` gave."""
    preamble: list[str] = []
    for line in islice(_lines(content), _LINES_SEARCHED_FOR_HEADER):
        for separator, cells in _splits(line, separators):
            if is_header([plain_word(cell) for cell in cells]):
                return Table(path, tuple(preamble), tuple(cells), separator, _tidied(content, separator))
        preamble.append(line.rstrip("\n"))
    raise NoHeaderError(path, _not_a_table(content) or f"has no header row with {expected}")


def open_headerless(path: Path, names: Sequence[str] | None = None, content: bytes | None = None) -> Table:
    """A table with no header row, its cells parted by a separator or by spaces.

    The columns are called `names`, or else `1`, `2` and so on. Lines of `#` comments may come first.
    """
    content = read_text(path) if content is None else content
    if cause := _not_a_table(content):
        raise InputError(path, cause)
    preamble: list[str] = []
    for line in _lines(content):
        if line.strip(SEPARATORS_AND_SPACE + "\n") and not line.startswith("#"):
            break
        preamble.append(line.rstrip("\n"))
    splits = _splits(line, SEPARATORS_AND_SPACE)
    header = tuple(names or map(str, range(1, len(splits[0][1]) + 1)))
    for separator, cells in splits:
        if len(cells) >= len(header) and not any(cells[len(header) :]):
            return Table(path, tuple(preamble), header, separator, _tidied(content, separator), headed=False)
    raise InputError(
        path, f"line {len(preamble) + 1} has {len(splits[0][1])} cells, but should have: {', '.join(header)}"
    )


def _not_a_table(content: bytes) -> str | None:
    if b"\0" in content[:_BYTES_PEEKED]:
        return "is not text in UTF-8, UTF-16 or Windows-1252"
    return None if content and not content.isspace() else "is empty"


def _lines(content: bytes) -> Iterator[str]:
    return (line.decode() for line in io.BytesIO(content))


def _splits(line: str, separators: str) -> list[tuple[str, list[str]]]:
    """The line's cells under each separator, likeliest first: commas and spaces also occur inside cells."""
    line = line[: csv.field_size_limit()].strip(" \n")
    present = [separator for separator in "\t;|, " if separator in separators and separator in line]
    return [
        (sep, [cell.strip() for cell in next(csv.reader([line], delimiter=sep, skipinitialspace=True), [])])
        for sep in dict.fromkeys([*present, ","])
    ]


def _tidied(content: bytes, separator: str) -> bytes:
    if separator == " " and (b"  " in content or b"\n " in content or content.startswith(b" ")):
        return re.sub(rb"(?m)^ +|(?<= ) +", b"", content)
    return content


def numbers(table: Table, rows: pl.DataFrame, name: str) -> pl.Series:
    """A column of `table.read()` as floats, with a decimal point or comma, and null where empty."""
    cells = rows[name]
    if cells.dtype == pl.Float64:
        return cells
    _refuse_thousands(table, rows, name)
    plain = cells.str.replace_many([",", "\N{MINUS SIGN}"], [".", "-"])
    values = plain.cast(pl.Float64, strict=False)
    absent = cells.is_null() | cells.is_in([cell.strip() for cell in table.missing])
    wrong = rows.filter(values.is_null() & ~absent)
    if wrong.height:
        raise InputError(table.path, f"line {wrong[LINE][0]}: {name} is {wrong[name][0]!r}, not a number")
    return values


def _refuse_thousands(table: Table, rows: pl.DataFrame, name: str) -> None:
    """`1,002` is a thousand and two if other cells have decimal points, and `1.002` likewise."""
    for mark, other in ((",", "."), (".", ",")):
        marked = rows[name].str.contains(mark, literal=True)
        grouped = rf"^-?[1-9]\d{{0,2}}[{mark}]\d{{3}}$"
        if marked.any() and rows[name].filter(marked).str.contains(grouped).all():
            decimal = pl.col(pl.String).str.contains(rf"^-?\d*[{other}]\d+$")
            if rows.select(pl.any_horizontal(decimal).any()).item():
                row = rows.filter(marked)
                raise InputError(
                    table.path,
                    f"line {row[LINE][0]}: {name} is {row[name][0]!r}, but other numbers have a decimal "
                    f"{other!r}; save the file without thousands separators",
                )
