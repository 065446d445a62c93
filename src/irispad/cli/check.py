"""`irispad check`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from irispad.cli import options
from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.printing import inert
from irispad.core.errors import UsageError

if TYPE_CHECKING:
    from irispad.api.inputs import Inputs
    from irispad.cli.rows import Row
    from irispad.core.values import Result

_COLUMNS = ("score", "threshold", "verdict", "reason", "likely_species", "eye", "elapsed_ms")
_CHANNEL_COLUMNS = ("image_score", "movement_score", "pupil_score", "gaze_score")
_HEADINGS = {"verdict": 11, "score": 6, "input": 0}


@click.command()
@click.argument("paths", metavar="[INPUT]...", type=options.PATH, nargs=-1)
@options.models
@click.option(
    "--camera", type=click.IntRange(min=0), metavar="N", help="Watch this camera until there is a verdict."
)
@options.rows_out
@options.resume
@click.option(
    "--format",
    "submission",
    type=click.Choice(["livdet2025"]),
    help="Read a competition's list, and write its scores to --out.",
)
@options.as_json
@options.jobs
@options.scheduler
@with_gaze_options
def check(
    paths: Sequence[Path],
    model_paths: Sequence[Path],
    camera: int | None,
    out: Path | None,
    resume: bool,
    submission: str | None,
    as_json: bool,
    jobs: int | None,
    scheduler: str | None,
    gaze: dict[str, str],
) -> None:
    """Give a verdict for each presentation.

    An INPUT is an image, a clip, a recording, a folder or a manifest. Exits with 0 only if every
    presentation is bona fide, 1 if any is not, and 2 for wrong usage or an unreadable file.
    """
    from irispad.api.check import check_batch
    from irispad.api.inputs import find_inputs
    from irispad.api.models import Models
    from irispad.cli.rows import UNREADABLE, BatchOutput
    from irispad.core.files import refuse_overwriting
    from irispad.core.values import Entry

    if bool(paths) == (camera is not None):
        raise UsageError("give either something to check, or --camera N")
    if submission and not (out and paths and len(paths) == 1):
        raise UsageError("--format takes one list, and needs --out")
    models = Models.of(model_paths)
    inputs = _livdet_inputs(paths[0]) if submission else find_inputs(paths, models.folder_kind, gaze)
    refuse_overwriting(out, model_paths)
    refuse_overwriting(out, inputs.paths())
    fused = "video" in inputs.kinds or "presentation" in inputs.columns or camera is not None
    columns = (
        (("index", "filename"), ("score",))
        if submission
        else (inputs.columns, _COLUMNS + fused * _CHANNEL_COLUMNS)
    )
    settings = repr((models.digest(), gaze)) if out else ""
    output = BatchOutput("Checking", _HEADINGS, *columns, out, as_json, resume, settings)
    if camera is None:
        rows_of, chosen = _submission_rows if submission else _rows, options.workers(jobs, scheduler)
        outcomes = output.run(
            inputs.presentations(),
            len(inputs),
            lambda tasks, total: map(rows_of, check_batch(tasks, total, models, chosen)),
        )
    else:
        from irispad.api.stream import check_camera

        tasks = [(Entry(Path(f"camera {camera}")),)]
        outcomes = output.run(tasks, 1, lambda *_: [_rows([check_camera(camera, models)])])
    if not as_json and (out or outcomes.total() > 1):
        tally = ", ".join(f"{count:,} {verdict}" for verdict, count in outcomes.most_common())
        print(inert(f"{tally}; written to {out}" if out else tally))
    sys.exit(2 if UNREADABLE in outcomes else 0 if set(outcomes) == {"bona_fide"} else 1)


def _rows(results: Sequence["Result"]) -> list["Row"]:
    from irispad.cli.rows import UNREADABLE, Row

    rows = []
    for result in results:
        remarks = [
            result.eye and f"{result.eye} eye",
            result.likely_species and f"likely {result.likely_species}",
        ]
        remark = "; ".join(filter(None, [*remarks, None if result.unreadable else result.reason]))
        score = None if result.score is None else f"{result.score:.4f}"
        cells = result.verdict, score, f"{result.input}  ({remark})" if remark else result.input
        rows.append(Row(result.to_dict(), cells, UNREADABLE if result.unreadable else result.verdict))
    return rows


def _livdet_inputs(path: Path) -> "Inputs":
    from irispad.api.inputs import Inputs
    from irispad.core.manifest import read_livdet_list

    return Inputs([path], [read_livdet_list(path)], ["path"], frozenset({"image"}))


def _submission_rows(results: Sequence["Result"]) -> list["Row"]:
    """The competition's threshold is 0.5, and its validator takes no missing score."""
    from irispad.api.check import one_verdict
    from irispad.learning.fusion import EVEN, aligned

    result = one_verdict(results)
    score = 1.0 if result.score is None else float(aligned(result.score, result.threshold or 0))
    return [row._replace(found={**row.found, "score": score, "threshold": EVEN}) for row in _rows([result])]
