"""A report's content, apart from how it is shown. Every string in it is plain text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ABSENT = "-"


@dataclass(frozen=True)
class Cell:
    """A figure with a smaller line beneath it, where there is room."""

    text: str
    detail: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    note: str = ""
    words: int = 1
    """How many leading columns hold words; the others hold numbers."""
    brief: bool = True
    """Whether the terminal shows it too."""


@dataclass(frozen=True)
class Chart:
    """Drawn only if a page is made."""

    title: str
    draw: Callable[["Figure"], None]
    note: str = ""
    inches: tuple[float, float] = (4.6, 4.0)


@dataclass(frozen=True)
class Pictures:
    """Eye images with their captions. A page holds them only on request."""

    files: Sequence[tuple[str, Path]]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Table | Chart | Pictures]
    notes: Sequence[str] = ()
    brief: bool = True

    def brief_tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table) and block.brief]


@dataclass(frozen=True)
class Report:
    title: str
    warnings: Sequence[str]
    """What a reader must know before quoting any figure."""
    summary: Sequence[str]
    sections: Sequence[Section]
    facts: Sequence[tuple[str, str]] = ()
    """About the data."""
