"""`irispad reproduce`."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from irispad.cli import options
from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.printing import print_facts, print_json, progress_bar
from irispad.cli.reports import save_report, show_report

if TYPE_CHECKING:
    from irispad.evaluation.score_formats import NonResponse


@click.command()
@click.argument("paper", type=click.Choice(["galbally2012", "rigas2015"]))
@options.dataset
@options.params
@click.option(
    "--repeats",
    type=options.POSITIVE,
    metavar="N",
    help="Random splits: 20 for galbally2012, 100 for rigas2015.",
)
@click.option(
    "--default-method/--no-default-method",
    default=True,
    help="Also run irispad's default method under the same protocol, as by default.",
)
@options.non_response
@options.report
@options.images
@options.seed
@options.jobs
@options.as_json
@with_gaze_options
def reproduce(
    paper: str,
    dataset_path: Path,
    params: dict[str, str],
    repeats: int | None,
    default_method: bool,
    non_response: "NonResponse",
    report_path: Path | None,
    images: bool,
    seed: int,
    jobs: int | None,
    as_json: bool,
    gaze: dict[str, str],
) -> None:
    """Run a paper's experiments on a dataset, beside the published figures.

    If the dataset has no attacks, they are simulated from its bona fide captures.
    """
    from irispad.core.files import refuse_overwriting
    from irispad.datasets.contents import contents
    from irispad.datasets.dataset import load_dataset, with_gaze_options
    from irispad.detectors.registry import method_class
    from irispad.evaluation.papers.experiment import Settings

    settings = Settings(params, repeats, default_method, non_response, seed, jobs, progress_bar)
    dataset = with_gaze_options(load_dataset(dataset_path, method_class(paper).kind), gaze)
    refuse_overwriting(report_path, dataset.paths())
    if not as_json:
        print_facts(contents(dataset))
    findings = import_module(f"irispad.evaluation.papers.{paper}").reproduce(dataset, settings)
    report = import_module(f"irispad.evaluation.papers.{paper}_report").report(findings)
    if as_json:
        print_json(findings.to_dict())
    show_report(report, as_json)
    if report_path:
        save_report(report_path, report, seed, images, quiet=as_json)
