"""Where a batch's rows go: a table or JSON lines on standard output, and a CSV or Parquet file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from irispad.cli.printing import inert, print_error, print_json, print_row, progress_bar
from irispad.core.errors import UsageError
from irispad.core.values import Entry

Task = TypeVar("Task", bound=Sequence[Any])
"""Begins with its `Entry`."""

UNREADABLE = "unreadable"
_TEXT_COLUMNS = {"kind", "verdict", "reason", "likely_species", "advice", "eye"}


class Row(NamedTuple):
    found: Mapping[str, Any]
    """Its JSON object."""
    cells: Sequence[object]
    """For people."""
    outcome: str
    """What it is counted as; `UNREADABLE` also reports it on standard error."""


@dataclass(frozen=True)
class BatchOutput:
    """People get the table only when the rows go nowhere else."""

    title: str
    headings: Mapping[str, int]
    """The table's columns and their widths."""
    carried: Sequence[str]
    """The file's columns that come from the entries."""
    own: Sequence[str]
    """The file's columns that come from the rows."""
    out: Path | None
    as_json: bool
    resume: bool
    settings: str
    """Whatever decides the rows besides the inputs."""

    def run(
        self,
        tasks: Iterable[Task],
        total: int,
        work: Callable[[Iterable[Task], int], Iterable[Sequence[Row]]],
    ) -> Counter[str]:
        """Send out the rows that `work` gives for each task, and count their outcomes."""
        remaining, file = iter(tasks), None
        if self.out:
            from irispad.core.row_file import RowFile

            columns = list(dict.fromkeys([*self.carried, *self.own]))
            file = RowFile(self.out, columns, set(self.own) - _TEXT_COLUMNS, self.settings)
            if self.resume:
                file.skip_done(_key(task[0]) for task in remaining)
        elif self.resume:
            raise UsageError("--resume goes on with a file, so it needs --out")
        outcomes, left = (file.outcomes, total - file.done) if file else (Counter(), total)
        ahead, behind = tee(remaining)
        with file.writing() if file else nullcontext():
            for task, rows in zip(behind, progress_bar(work(ahead, left), left, self.title), strict=True):
                for row in rows:
                    self._print(task[0], row, first=not outcomes)
                    outcomes[row.outcome] += 1
                if file:
                    file.add(_key(task[0]), (self._for_file(task[0], row) for row in rows))
        return outcomes

    def _print(self, entry: Entry, row: Row, first: bool) -> None:
        if row.outcome == UNREADABLE:
            print_error(inert(f"{row.found['input']}: {row.found['reason']}"))
        if self.as_json:
            print_json({**row.found, **{k: v for k, v in entry.columns.items() if k not in row.found}})
        elif not self.out:
            for cells in [list(self.headings)] * first + [list(row.cells)]:
                print_row(cells, list(self.headings.values()))

    def _for_file(self, entry: Entry, row: Row) -> dict[str, object]:
        flat = dict(_flattened(row.found))
        own = {name: flat.get(name) for name in self.own if name != "eye" or flat.get(name)}
        return {"path": str(entry.path), **entry.columns, **own}


def _key(entry: Entry) -> str:
    return f"{entry.path}\0{entry.part}"


def _flattened(found: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested keys as columns: features under their own names, others like `pupil_x` and `image_score`."""
    for name, value in found.items():
        if isinstance(value, dict):
            yield from _flattened(value, "" if name in ("features", "channels") else f"{name}_")
        else:
            yield prefix + name, value
