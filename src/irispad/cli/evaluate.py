"""`irispad evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.options import (
    AsJson,
    CsvPath,
    Jobs,
    MethodName,
    ModelPath,
    Params,
    Seed,
    parse_params,
    parse_rate,
)
from irispad.cli.printing import inert, print_facts, print_json, progress_bar
from irispad.cli.reports import NonResponseRule, ReportPath, WithImages, save_report, show_report
from irispad.core.errors import UsageError


def _option(metavar: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **more)


def _column(role: str) -> Any:
    return _option("COLUMN", f"Any table: the column of the {role}, by name or, with no header, by number.")


@with_gaze_options
def evaluate(
    context: typer.Context,
    paths: Annotated[
        list[Path], typer.Argument(metavar="SCORES...|DATASET", help="Score files, or a labelled dataset.")
    ],
    model_path: ModelPath = None,
    format_name: Annotated[str | None, _option("NAME", "irispad, livdet2025 or bob.", "--format")] = None,
    threshold: Annotated[float | None, _option("T", "On the scores' own scale.")] = None,
    threshold_from: Annotated[
        Path | None,
        _option("SCORES", "Choose the threshold on this set: at its EER, or by --bpcer or --apcer."),
    ] = None,
    bpcer: Annotated[
        float | None, _option("RATE", "Choose the threshold for this BPCER.", parser=parse_rate)
    ] = None,
    apcer: Annotated[
        float | None, _option("RATE", "Choose it for this worst APCER.", parser=parse_rate)
    ] = None,
    non_response: NonResponseRule = "attack",
    by: Annotated[str | None, _option("COLUMN", "Break the results down, by sensor for example.")] = None,
    split: Annotated[
        str | None, _option("NAME", "One split, or all. A dataset's test splits by default.")
    ] = None,
    protocol: Annotated[
        str | None,
        _option(
            "NAME", "Fit and test: split (the dataset's own), subjects, or leave out each species or sensor."
        ),
    ] = None,
    method: MethodName = None,
    params: Params = None,
    repeats: Annotated[int, _option("N", "Random splits of --protocol subjects.", min=1)] = 10,
    score_column: Annotated[str | None, _column("score")] = None,
    label_column: Annotated[str | None, _column("class")] = None,
    species_column: Annotated[str | None, _column("species")] = None,
    subject_column: Annotated[str | None, _column("subject")] = None,
    instrument_column: Annotated[str | None, _column("attack instrument")] = None,
    name_column: Annotated[str | None, _column("file name")] = None,
    higher: Annotated[
        str | None, _option("attack|bona_fide", "Any table: the class that scores higher.")
    ] = None,
    attack_label: Annotated[
        str | None, _option("VALUE", "Any table: the label of attacks, such as 1.")
    ] = None,
    bona_fide_label: Annotated[
        str | None, _option("VALUE", "Any table: the label of the other class.")
    ] = None,
    failure: Annotated[float | None, _option("SCORE", "Any table: the score of a non-response.")] = None,
    one_class: Annotated[bool, typer.Option("--one-class", help="Accept data with one class only.")] = False,
    intervals: Annotated[bool, typer.Option(help="Compute the 95 % intervals.")] = True,
    report_path: ReportPath = None,
    images: WithImages = False,
    out: CsvPath = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: AsJson = False,
    gaze: dict[str, str] | None = None,
) -> None:
    """Error rates by the definitions of ISO/IEC 30107-3, with counts and intervals."""
    from dataclasses import replace
    from typing import cast

    from irispad.core.csv_output import csv_rows
    from irispad.core.files import refuse_overwriting
    from irispad.datasets.contents import contents
    from irispad.datasets.dataset import Dataset
    from irispad.detectors.model import load_model
    from irispad.evaluation.evaluate import Evaluator
    from irispad.evaluation.report.evaluations import evaluation_report
    from irispad.evaluation.result import CSV_COLUMNS
    from irispad.evaluation.score_formats import NonResponse, score_format

    if out and report_path and out.resolve() == report_path.resolve():
        raise UsageError("--out and --report name the same file")
    evaluator = Evaluator(
        model=load_model(model_path) if model_path else None,
        format=score_format(
            format_name,
            higher=higher,
            attack_label=attack_label,
            bona_fide_label=bona_fide_label,
            failure=failure,
            score=score_column,
            label=label_column,
            species=species_column,
            subject=subject_column,
            instrument=instrument_column,
            file=name_column,
        ),
        threshold=threshold,
        threshold_from=threshold_from,
        bpcer=bpcer,
        apcer=apcer,
        non_response=cast(NonResponse, non_response),
        by=by,
        split=split,
        protocol=protocol,
        method=method,
        params=parse_params(params),
        repeats=repeats,
        gaze=gaze or {},
        one_class=one_class,
        intervals=intervals,
        seed=seed,
        jobs=jobs,
        progress=progress_bar,
    )
    sources = [evaluator.open(path) for path in paths]
    development = evaluator.open_development()
    datasets = [source for source in (*sources, development) if isinstance(source, Dataset)]
    read = [*paths, *filter(None, [model_path, threshold_from])]
    for output in out, report_path:
        refuse_overwriting(output, [*read, *(path for dataset in datasets for path in dataset.paths())])
    facts = [fact for dataset in datasets for fact in contents(dataset)]
    if facts and not as_json:
        print_facts(facts)

    evaluations = replace(evaluator, threshold_from=development).run(sources)
    report = evaluation_report(evaluations, facts, repeated=protocol == "subjects" and len(paths) == 1)
    for found in evaluations if as_json else ():
        print_json(found.to_dict())
    show_report(report, as_json)
    if out:
        with csv_rows(out, CSV_COLUMNS) as write:
            for row in (row for found in evaluations for row in found.csv_rows()):
                write(row)
        if not as_json:
            print(inert(f"Rates written to {out}"))
    if report_path:
        save_report(context, report_path, report, seed, images, quiet=as_json)
