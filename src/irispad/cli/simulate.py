"""`irispad simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.options import AsJson, InputPaths, Jobs, Seed
from irispad.cli.printing import inert, print_error, print_json, progress_bar
from irispad.core.words import counted


@with_gaze_options
def simulate(
    paths: InputPaths,
    species: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Images: print, textured_lens, display, artificial_eye. Clips: still, print, display. "
            "Gaze: print_sas1, print_sas2, artificial_eye.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the attacks and their manifest go.")],
    calibration_maps: Annotated[
        Path | None,
        typer.Option(metavar="FILE.png", help="Also draw calibration maps of bare eyes and prints."),
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: AsJson = False,
    gaze: dict[str, str] | None = None,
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
    raise typer.Exit(2 if any_unreadable or not written else 0)
