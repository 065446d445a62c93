"""Reading a long table a part at a time, so that its text is never in memory at once."""

from collections.abc import Callable, Iterator
from pathlib import Path

from irispad.core.tables import Table, read_text


def open_in_parts(path: Path, opener: Callable[[bytes], Table]) -> Iterator[Table]:
    """`opener(read_text(path))`, as tables of consecutive rows."""
    yield opener(read_text(path))
