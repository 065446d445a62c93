"""What commands print: tables for people, JSON lines for programs, progress on standard error."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_FEWEST_ITEMS_FOR_A_BAR = 20


def inert(text: object) -> str:
    """Text with its control characters spelled out, so that a file's name cannot forge a line."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], str(text))


def print_error(message: object) -> None:
    print(f"irispad: {message}", file=sys.stderr)


def print_json(row: Mapping[str, Any]) -> None:
    print(json.dumps(row, allow_nan=False), flush=True)


def print_row(cells: Sequence[object], widths: Sequence[int]) -> None:
    """One line of a table of fixed widths, so that a long batch prints as it goes."""
    padded = (
        inert("-" if cell is None else cell).ljust(width) for cell, width in zip(cells, widths, strict=True)
    )
    print("  ".join(padded).rstrip(), flush=True)


def print_facts(facts: Sequence[tuple[str, str]]) -> None:
    """Headings with their text beside them."""
    indent = max(len(inert(heading)) for heading, _ in facts) + 2
    width = max(shutil.get_terminal_size((120, 24)).columns, indent + 40)
    for heading, text in facts:
        lead = inert(heading).ljust(indent)
        print(textwrap.fill(inert(text), width, initial_indent=lead, subsequent_indent=" " * indent))


def progress_bar(items: Iterable[Any], total: int, title: str) -> Iterable[Any]:
    """A `Progress` on standard error, when that is a terminal."""
    if total < _FEWEST_ITEMS_FOR_A_BAR or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    # Rows bound for the same terminal scroll above the bar; rows bound for a pipe must stay in it.
    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        yield from bar.track(items, total=total, description=title)
