"""`irispad evaluate`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from irispad.cli import options
from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.printing import inert, print_facts, print_json, progress_bar
from irispad.cli.reports import save_report, show_report
from irispad.core.errors import UsageError


def _column(name: str, role: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    text = f"Any table: the column of the {role}, by name or, with no header, by number."
    return click.option(f"--{name}-column", metavar="COLUMN", help=text)


@click.command()
@click.argument("paths", metavar="SCORES...|DATASET", type=options.PATH, nargs=-1, required=True)
@click.option("--model", "model_path", type=options.PATH, metavar="FILE", help="A model from `irispad fit`.")
@click.option("--format", "format_name", metavar="NAME", help="irispad, livdet2025 or bob.")
@click.option("--threshold", type=float, metavar="T", help="On the scores' own scale.")
@click.option(
    "--threshold-from",
    type=options.PATH,
    metavar="SCORES",
    help="Choose the threshold on this set: at its EER, or by --bpcer or --apcer.",
)
@click.option("--bpcer", type=options.parse_rate, metavar="RATE", help="Choose the threshold for this BPCER.")
@click.option("--apcer", type=options.parse_rate, metavar="RATE", help="Choose it for this worst APCER.")
@options.non_response
@click.option("--by", metavar="COLUMN", help="Break the results down, by sensor for example.")
@click.option("--split", metavar="NAME", help="One split, or all. A dataset's test splits by default.")
@click.option(
    "--protocol",
    metavar="NAME",
    help="Fit and test: split (the dataset's own), subjects, or leave out each species or sensor.",
)
@options.method
@options.params
@click.option(
    "--repeats",
    type=options.POSITIVE,
    default=10,
    metavar="N",
    help="Random splits of --protocol subjects; 10 by default.",
)
@_column("score", "score")
@_column("label", "class")
@_column("species", "species")
@_column("subject", "subject")
@_column("instrument", "attack instrument")
@_column("name", "file name")
@click.option("--higher", metavar="attack|bona_fide", help="Any table: the class that scores higher.")
@click.option("--attack-label", metavar="VALUE", help="Any table: the label of attacks, such as 1.")
@click.option("--bona-fide-label", metavar="VALUE", help="Any table: the label of the other class.")
@click.option("--failure", type=float, metavar="SCORE", help="Any table: the score of a non-response.")
@click.option("--one-class", is_flag=True, help="Accept data with one class only.")
@click.option("--intervals/--no-intervals", default=True, help="Compute the 95 % intervals, as by default.")
@options.report
@options.images
@click.option("--out", type=options.OUTPUT, metavar="FILE.csv", help="Write the rates to a CSV file.")
@options.seed
@options.jobs
@options.as_json
@with_gaze_options
def evaluate(
    paths: Sequence[Path],
    model_path: Path | None,
    format_name: str | None,
    threshold_from: Path | None,
    score_column: str | None,
    label_column: str | None,
    species_column: str | None,
    subject_column: str | None,
    instrument_column: str | None,
    name_column: str | None,
    higher: str | None,
    attack_label: str | None,
    bona_fide_label: str | None,
    failure: float | None,
    report_path: Path | None,
    images: bool,
    out: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Error rates by the definitions of ISO/IEC 30107-3, with counts and intervals.

    Takes score files, or a labelled dataset.
    """
    from dataclasses import replace

    from irispad.core.csv_output import csv_rows
    from irispad.core.files import refuse_overwriting
    from irispad.datasets.contents import contents
    from irispad.datasets.dataset import Dataset
    from irispad.detectors.model import load_model
    from irispad.evaluation.evaluate import Evaluator
    from irispad.evaluation.report.evaluations import evaluation_report
    from irispad.evaluation.result import CSV_COLUMNS
    from irispad.evaluation.score_formats import score_format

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
        threshold_from=threshold_from,
        progress=progress_bar,
        **settings,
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
    report = evaluation_report(
        evaluations, facts, repeated=evaluator.protocol == "subjects" and len(paths) == 1
    )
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
        save_report(report_path, report, evaluator.seed, images, quiet=as_json)
