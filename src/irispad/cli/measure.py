"""`irispad measure`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.options import AsJson, InputPaths, Jobs, Resume, RowsPath, Scheduler, workers
from irispad.cli.printing import inert

if TYPE_CHECKING:
    from irispad.api.measure import MeasuredRow
    from irispad.cli.rows import Row


class Segmenter(StrEnum):
    network = "network"
    hough = "hough"


@with_gaze_options
def measure(
    paths: InputPaths,
    segmenter: Annotated[Segmenter, typer.Option(help="How the circles are found.")] = Segmenter.network,
    masks: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each visible iris as a PNG.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw what was found in each input.")
    ] = None,
    out: RowsPath = None,
    resume: Resume = False,
    as_json: AsJson = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    gaze: dict[str, str] | None = None,
) -> None:
    """Report what is found: geometry, features and quality. --json and --out give every value."""
    from irispad.api.inputs import find_inputs
    from irispad.api.measure import columns_for, measure_batch, measuring_tasks
    from irispad.cli.rows import UNREADABLE, BatchOutput
    from irispad.core.files import refuse_overwriting

    inputs, chosen = find_inputs(paths, gaze=gaze), workers(jobs, scheduler)
    refuse_overwriting(out, inputs.paths())
    columns = columns_for(inputs.kinds | {"gaze"} if gaze else inputs.kinds)
    settings = repr((segmenter, masks, plot, gaze))
    output = BatchOutput(
        "Measuring", {"found": 68, "input": 0}, inputs.columns, columns, out, as_json, resume, settings
    )
    outcomes = output.run(
        measuring_tasks(inputs, masks, plot),
        len(inputs),
        lambda tasks, total: (
            list(map(_row, rows)) for rows in measure_batch(tasks, total, segmenter.value, chosen)
        ),
    )
    if out and not as_json:
        print(inert(f"Written to {out}"))
    raise typer.Exit(2 if UNREADABLE in outcomes else 0)


def _row(measured: "MeasuredRow") -> "Row":
    from irispad.cli.rows import UNREADABLE, Row

    name, remark = measured.found["input"], measured.found["reason"] or measured.found.get("advice")
    if measured.unreadable:
        return Row(measured.found, (measured.summary, name), UNREADABLE)
    return Row(measured.found, (measured.summary, f"{name}  ({remark})" if remark else name), "measured")
