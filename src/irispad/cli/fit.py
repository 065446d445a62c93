"""`irispad fit` and `irispad info`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.options import AsJson, DatasetPath, Jobs, MethodName, Params, Seed, parse_params, parse_rate
from irispad.cli.printing import inert, print_facts, print_json, progress_bar

if TYPE_CHECKING:
    from irispad.detectors.model import Model


def _rate(help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(parser=parse_rate, metavar="RATE", help=help_text)
    return option


@with_gaze_options
def fit(
    dataset_path: DatasetPath,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The model file to write.")],
    method: MethodName = None,
    bpcer: Annotated[float | None, _rate("Share of new people that may fail to pass; 1% by default.")] = None,
    apcer: Annotated[float | None, _rate("Set the threshold from the attacks instead.")] = None,
    max_apcer: Annotated[float, _rate("Save nothing if a species passes more often than this.")] = 0.25,
    params: Params = None,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Train both networks anew (the train extra).")
    ] = False,
    segmentation: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="True circles and masks for --retrain.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: AsJson = False,
    gaze: dict[str, str] | None = None,
) -> None:
    """Fit a model for your sensor, from live captures alone or with attacks."""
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
    model = fit_model(
        dataset,
        method=method,
        bpcer=bpcer,
        apcer=apcer,
        max_apcer=max_apcer,
        params=parse_params(params),
        gaze=gaze,
        retrain=retrain,
        segmentation=segmentation,
        seed=seed,
        jobs=jobs,
        progress=progress_bar,
    )
    model.save(out)
    print_model(model, as_json)
    if not as_json:
        print(inert(f"Saved {out}"))


def info(
    model_path: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="By default, the built-in model.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a model's method, data, threshold, measured rates and the species that it covers."""
    from irispad.detectors.builtin import builtin_model
    from irispad.detectors.model import load_model

    print_model(load_model(model_path) if model_path else builtin_model(), as_json)


def print_model(model: "Model", as_json: bool) -> None:
    from irispad.detectors.summary import summary_dict, summary_lines

    if as_json:
        print_json(summary_dict(model))
    else:
        print_facts(summary_lines(model))
