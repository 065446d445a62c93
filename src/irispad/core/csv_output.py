"""CSV files that a spreadsheet opens without running anything in them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from irispad.core.files import atomic_write

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBERS = re.compile(r"[+-]?[\d.]+([eE][+-]?\d+)?(,[+-]?[\d.]+)*")


def as_text(value: object) -> object:
    """Put the spreadsheets' apostrophe before text that they would take for a formula."""
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBERS.fullmatch(value):
        return "'" + value
    return value


@contextmanager
def csv_rows(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Mapping[str, object]], object]]:
    """Give a function that writes one row. The file takes its place when the block ends without error."""
    with atomic_write(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", errors="backslashreplace", newline="", write_through=True)
        writer = csv.writer(text)
        writer.writerow(map(as_text, columns))
        yield lambda row: writer.writerow(as_text(row.get(column)) for column in columns)
        text.detach()
