"""`irispad fit` and `irispad info`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from irispad.cli import options
from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.printing import inert, print_facts, print_json, progress_bar

if TYPE_CHECKING:
    from irispad.detectors.model import Model


@click.command()
@options.dataset
@click.option("--out", type=options.OUTPUT, required=True, metavar="FILE", help="The model file to write.")
@options.method
@click.option(
    "--bpcer",
    type=options.parse_rate,
    metavar="RATE",
    help="Share of new people that may fail to pass; 1% by default.",
)
@click.option(
    "--apcer", type=options.parse_rate, metavar="RATE", help="Set the threshold from the attacks instead."
)
@click.option(
    "--max-apcer",
    type=options.parse_rate,
    default=0.25,
    show_default=True,
    metavar="RATE",
    help="Save nothing if a species passes more often than this.",
)
@options.params
@click.option("--retrain", is_flag=True, help="Train both networks anew (the train extra).")
@click.option(
    "--segmentation", type=options.PATH, metavar="FILE.csv", help="True circles and masks for --retrain."
)
@options.seed
@options.jobs
@options.as_json
@with_gaze_options
def fit(
    dataset_path: Path,
    out: Path,
    method: str | None,
    segmentation: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Fit a model for your sensor, from live captures alone or with attacks.

    DATASET is a manifest, or a folder with one subfolder a class.
    """
    from irispad.api.fit import fit as fit_model
    from irispad.core.files import refuse_overwriting, require_plain_file
    from irispad.datasets.contents import contents
    from irispad.datasets.dataset import load_dataset
    from irispad.detectors.registry import method_class

    dataset = load_dataset(dataset_path, method_class(method).kind if method else None)
    require_plain_file(out)
    refuse_overwriting(out, [segmentation or dataset_path, *dataset.paths()])
    if not as_json:
        print_facts(contents(dataset))
        print()
    model = fit_model(dataset, method=method, segmentation=segmentation, progress=progress_bar, **settings)
    model.save(out)
    print_model(model, as_json)
    if not as_json:
        print(inert(f"Saved {out}"))


@click.command()
@click.argument("model_path", metavar="[FILE]", type=options.PATH, required=False)
@options.as_json
def info(model_path: Path | None, as_json: bool) -> None:
    """Show a model's method, data, threshold, measured rates and the species that it covers.

    Without a FILE, the built-in model's.
    """
    from irispad.detectors.builtin import builtin_model
    from irispad.detectors.model import load_model

    print_model(load_model(model_path) if model_path else builtin_model(), as_json)


def print_model(model: "Model", as_json: bool) -> None:
    from irispad.detectors.summary import summary_dict, summary_lines

    if as_json:
        print_json(summary_dict(model))
    else:
        print_facts(summary_lines(model))
