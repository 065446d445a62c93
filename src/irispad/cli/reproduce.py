"""`irispad reproduce`."""

from enum import StrEnum
from importlib import import_module
from typing import Annotated

import typer

from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.options import AsJson, DatasetPath, Jobs, Params, Seed, parse_params
from irispad.cli.printing import print_facts, print_json, progress_bar
from irispad.cli.reports import NonResponseRule, ReportPath, WithImages, save_report, show_report


class Paper(StrEnum):
    galbally2012 = "galbally2012"
    rigas2015 = "rigas2015"


@with_gaze_options
def reproduce(
    context: typer.Context,
    paper: Annotated[Paper, typer.Argument(metavar="galbally2012|rigas2015", help="The paper.")],
    dataset_path: DatasetPath,
    params: Params = None,
    repeats: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Random splits: 20 for galbally2012, 100 for rigas2015."),
    ] = None,
    default_method: Annotated[
        bool, typer.Option(help="Also run irispad's default method under the same protocol.")
    ] = True,
    non_response: NonResponseRule = "attack",
    report_path: ReportPath = None,
    images: WithImages = False,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: AsJson = False,
    gaze: dict[str, str] | None = None,
) -> None:
    """Run a paper's experiments on a dataset, beside the published figures.

    If the dataset has no attacks, they are simulated from its bona fide captures.
    """
    from typing import cast

    from irispad.core.files import refuse_overwriting
    from irispad.datasets.contents import contents
    from irispad.datasets.dataset import load_dataset, with_gaze_options
    from irispad.detectors.registry import method_class
    from irispad.evaluation.papers.experiment import Settings
    from irispad.evaluation.score_formats import NonResponse

    rule = cast(NonResponse, non_response)
    settings = Settings(parse_params(params), repeats, default_method, rule, seed, jobs, progress_bar)
    dataset = with_gaze_options(load_dataset(dataset_path, method_class(paper).kind), gaze or {})
    refuse_overwriting(report_path, dataset.paths())
    if not as_json:
        print_facts(contents(dataset))
    findings = import_module(f"irispad.evaluation.papers.{paper}").reproduce(dataset, settings)
    report = import_module(f"irispad.evaluation.papers.{paper}_report").report(findings)
    if as_json:
        print_json(findings.to_dict())
    show_report(report, as_json)
    if report_path:
        save_report(context, report_path, report, seed, images, quiet=as_json)
