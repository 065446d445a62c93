"""A report on the terminal, or as a page."""

import shutil
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from irispad.cli.printing import inert, print_error, print_facts

if TYPE_CHECKING:
    from irispad.evaluation.report.document import Report, Table


def show_report(report: "Report", as_json: bool) -> None:
    """The brief parts for people. Beside JSON, only the warnings, on standard error."""
    if as_json:
        for warning in report.warnings:
            print_error(inert(warning))
        return
    for section in (section for section in report.sections if section.brief):
        print(f"\n{inert(section.title)}\n{'=' * min(len(section.title), 100)}")
        for table in section.brief_tables():
            _print_table(table)
        for note in section.notes:
            _print_wrapped(f"Note: {note}")
    print()
    for paragraph in [*report.summary, *(f"Warning: {warning}" for warning in report.warnings)]:
        _print_wrapped(paragraph)


def save_report(path: Path, report: "Report", seed: int, images: bool, quiet: bool) -> None:
    """Write the page. The context's `obj` is the command as typed."""
    from irispad.evaluation.report.page import write_page

    write_page(path, report, click.get_current_context().obj, seed, images)
    if not quiet:
        print(inert(f"Report written to {path}"))


def _print_table(table: "Table") -> None:
    if table.title:
        print(inert(table.title))
    if table.header:
        lines = [[inert(cell) for cell in row] for row in (table.header, *table.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for line in lines:
            cells = (
                cell.ljust(width) if index < table.words else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(line, widths, strict=True))
            )
            print("  ".join(cells).rstrip())
    else:
        print_facts([(str(heading), str(text)) for heading, text in table.rows])
    if table.note:
        _print_wrapped(table.note)
    print()


def _print_wrapped(text: str) -> None:
    print(
        textwrap.fill(
            inert(text), min(shutil.get_terminal_size((120, 24)).columns, 120), break_on_hyphens=False
        )
    )
