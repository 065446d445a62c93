"""Where a batch's rows go: a table or JSON lines on standard output, and a CSV file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from irispad.cli.printing import print_json, print_row
from irispad.core.csv_output import csv_rows
from irispad.core.files import refuse_overwriting
from irispad.core.values import Entry

if TYPE_CHECKING:
    from irispad.api.inputs import Inputs

Emit = Callable[[Entry, Mapping[str, Any], Sequence[object]], None]
"""Takes an entry, its JSON object and its cells for people."""


@contextmanager
def batch_output(
    inputs: "Inputs", out: Path | None, as_json: bool, csv_columns: Sequence[str], headings: Mapping[str, int]
) -> Iterator[Emit]:
    """Give the function that sends out one row. `headings` map the table's columns to their widths.

    People get the table only when the rows go nowhere else.
    """
    refuse_overwriting(out, inputs.paths())
    widths = list(headings.values())
    headed = False
    with ExitStack() as stack:
        columns = list(dict.fromkeys([*inputs.columns, *csv_columns]))
        write = stack.enter_context(csv_rows(out, columns)) if out else None

        def emit(entry: Entry, found: Mapping[str, Any], cells: Sequence[object]) -> None:
            nonlocal headed
            if write:
                flat = _flattened(found)
                write(
                    {
                        "path": str(entry.path),
                        **entry.columns,
                        **{name: flat.get(name) for name in csv_columns},
                    }
                )
            if as_json:
                print_json({**found, **{k: v for k, v in entry.columns.items() if k not in found}})
            elif not write:
                if not headed:
                    print_row(list(headings), widths)
                    headed = True
                print_row(cells, widths)

        yield emit


def _flattened(found: Mapping[str, Any]) -> dict[str, Any]:
    """Nested keys as columns: features under their own names, others like `pupil_x`."""
    flat = {}
    for name, value in found.items():
        if isinstance(value, Mapping):
            flat.update({key if name == "features" else f"{name}_{key}": item for key, item in value.items()})
        else:
            flat[name] = value
    return flat
