"""`irispad simulate`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from irispad.cli import options
from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.printing import inert, print_error, print_json, progress_bar
from irispad.core.words import counted


@click.command()
@options.inputs
@click.option(
    "--species",
    required=True,
    metavar="NAME",
    help="Images: print, textured_lens, display, artificial_eye. Clips: still, print, display. "
    "Gaze: print_sas1, print_sas2, artificial_eye.",
)
@click.option(
    "--out", type=options.PATH, required=True, metavar="DIR", help="Where the attacks and their manifest go."
)
@click.option(
    "--calibration-maps",
    type=options.PATH,
    metavar="FILE.png",
    help="Also draw calibration maps of bare eyes and prints.",
)
@options.seed
@options.jobs
@options.as_json
@with_gaze_options
def simulate(
    paths: Sequence[Path],
    species: str,
    out: Path,
    calibration_maps: Path | None,
    seed: int,
    jobs: int | None,
    as_json: bool,
    gaze: dict[str, str],
) -> None:
    """Make simulated attacks from bona fide captures."""
    from irispad.api.inputs import find_inputs
    from irispad.api.simulate import simulate_all
    from irispad.core.files import refuse_overwriting
    from irispad.datasets.folders import MANIFEST_NAME

    inputs = find_inputs(paths, gaze=gaze).listed()
    refuse_overwriting(calibration_maps, inputs.paths())
    written, any_unreadable = 0, False
    for outcome in progress_bar(simulate_all(inputs, species, out, seed, jobs), len(inputs), "Simulating"):
        written += outcome.written is not None
        any_unreadable |= outcome.unreadable
        if outcome.reason:
            print_error(inert(f"{outcome.source}: skipped: {outcome.reason}"))
        if as_json:
            path = outcome.written and str(outcome.written)
            print_json({"input": str(outcome.source), "output": path, "reason": outcome.reason})
    if calibration_maps:
        from irispad.simulate.calibration_maps import plot_calibration_maps

        plot_calibration_maps(calibration_maps, seed)
    if not as_json:
        print(inert(f"{counted(written, 'simulated attack')}, listed in {out / MANIFEST_NAME}"))
    sys.exit(2 if any_unreadable or not written else 0)
