"""`irispad measure`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.options import AsJson, CsvPath, InputPaths, Jobs
from irispad.cli.printing import inert, print_error, progress_bar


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
    out: CsvPath = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    gaze: dict[str, str] | None = None,
) -> None:
    """Report what is found: geometry, features and quality. --json and --out give every value."""
    from irispad.api import measure_gaze, measure_image
    from irispad.api.inputs import find_inputs, kind_of
    from irispad.api.measure import measure_all
    from irispad.cli.rows import batch_output

    inputs = find_inputs(paths, gaze=gaze)
    kinds = {kind_of(entry.path) for entry in inputs}
    columns = [
        *(measure_image.CSV_COLUMNS if "image" in kinds else ()),
        *(measure_gaze.CSV_COLUMNS if "gaze" in kinds or gaze else ()),
    ]
    any_unreadable = False
    with batch_output(inputs, out, as_json, ("kind", *columns, "reason"), {"found": 68, "input": 0}) as emit:
        rows = progress_bar(measure_all(inputs, segmenter.value, masks, plot, jobs), len(inputs), "Measuring")
        for entry, row in zip(inputs, rows, strict=True):
            remark = row.found["reason"] or row.found.get("advice")
            if row.unreadable:
                any_unreadable = True
                print_error(inert(f"{entry.path}: {remark}"))
            remark = f"  ({remark})" if remark and not row.unreadable else ""
            emit(entry, row.found, (row.summary, f"{entry.path}{remark}"))
    if out and not as_json:
        print(inert(f"Written to {out}"))
    raise typer.Exit(2 if any_unreadable else 0)
