"""`irispad measure`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from irispad.cli import options
from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.printing import inert

if TYPE_CHECKING:
    from irispad.api.measure import MeasuredRow
    from irispad.cli.rows import Row


@click.command()
@options.inputs
@click.option(
    "--segmenter",
    type=click.Choice(["network", "hough"]),
    default="network",
    show_default=True,
    help="How the circles are found.",
)
@click.option("--masks", type=options.PATH, metavar="DIR", help="Write each visible iris as a PNG.")
@click.option("--plot", type=options.PATH, metavar="DIR", help="Draw what was found in each input.")
@options.rows_out
@options.resume
@options.as_json
@options.jobs
@options.scheduler
@with_gaze_options
def measure(
    paths: Sequence[Path],
    segmenter: str,
    masks: Path | None,
    plot: Path | None,
    out: Path | None,
    resume: bool,
    as_json: bool,
    jobs: int | None,
    scheduler: str | None,
    gaze: dict[str, str],
) -> None:
    """Report what is found: geometry, features and quality.

    An INPUT is a file, a folder or a manifest. --json and --out give every value.
    """
    from irispad.api.inputs import find_inputs
    from irispad.api.measure import columns_for, measure_batch, measuring_tasks
    from irispad.cli.rows import UNREADABLE, BatchOutput
    from irispad.core.files import refuse_overwriting

    inputs, chosen = find_inputs(paths, gaze=gaze), options.workers(jobs, scheduler)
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
            list(map(_row, rows)) for rows in measure_batch(tasks, total, segmenter, chosen)
        ),
    )
    if out and not as_json:
        print(inert(f"Written to {out}"))
    sys.exit(2 if UNREADABLE in outcomes else 0)


def _row(measured: "MeasuredRow") -> "Row":
    from irispad.cli.rows import UNREADABLE, Row

    name, remark = measured.found["input"], measured.found["reason"] or measured.found.get("advice")
    if measured.unreadable:
        return Row(measured.found, (measured.summary, name), UNREADABLE)
    return Row(measured.found, (measured.summary, f"{name}  ({remark})" if remark else name), "measured")
