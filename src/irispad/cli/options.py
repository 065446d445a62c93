"""Options that several commands share."""

from typing import Any

import click

from irispad.core.errors import UsageError

_NOT_WRITTEN = (".gz", ".tsv", ".json", ".xls", ".xlsx", ".asc", ".edf")


class _Path(click.Path):
    """`output` is for a file that is no capture: `--out *.png` must not overwrite the first of them."""

    def __init__(self, output: bool = False) -> None:
        # The library reports unreadable files itself, one by one, and goes on with the rest.
        super().__init__(readable=False)
        self._output = output

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from irispad.datasets.folders import kind_by_name, named_path

        path = named_path(value)
        if self._output and (kind_by_name(path) in ("image", "video") or path.suffix.lower() in _NOT_WRITTEN):
            self.fail(f"{value!r} ends in {path.suffix}, which is not what this writes", param, ctx)
        return path


PATH, OUTPUT = _Path(), _Path(output=True)
POSITIVE = click.IntRange(min=1)


def parse_rate(text: str | float) -> float:
    """A fraction, or a percentage with its sign."""
    typed = str(text).strip().replace(",", ".")
    try:
        return float(typed[:-1]) / 100 if typed.endswith("%") else float(typed)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a rate; write 0.01 or 1%") from None


def _parse_params(_context: object, _option: object, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise UsageError(f"--param takes NAME=VALUE, not {pair!r}")
    return {name.strip(): value for name, value in (pair.split("=", 1) for pair in pairs)}


def workers(jobs: int | None, scheduler: str | None) -> int | str | None:
    if jobs and scheduler:
        raise UsageError("give either --jobs or --scheduler")
    return scheduler or jobs


inputs = click.argument("paths", metavar="INPUT...", type=PATH, nargs=-1, required=True)
dataset = click.argument("dataset_path", metavar="DATASET", type=PATH)
models = click.option(
    "--model",
    "model_paths",
    type=PATH,
    metavar="FILE",
    multiple=True,
    help="A model from `irispad fit`; twice for images and for gaze.",
)
rows_out = click.option(
    "--out", type=OUTPUT, metavar="FILE", help="Write the rows as CSV, or as Parquet to a .parquet."
)
resume = click.option("--resume", is_flag=True, help="Go on with an interrupted --out.")
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on a Dask cluster that sees the same files."
)
as_json = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object a line, and nothing else."
)
jobs = click.option(
    "--jobs", type=POSITIVE, metavar="N", help="Processes. By default all cores, if the batch is long."
)
seed = click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Seed of everything random."
)
method = click.option("--method", metavar="NAME", help="The detection method.")
params = click.option(
    "--param",
    "params",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_parse_params,
    help="A parameter of the method; repeatable.",
)
report = click.option(
    "--report", "report_path", type=OUTPUT, metavar="FILE.html", help="Write a self-contained HTML report."
)
images = click.option("--images", is_flag=True, help="Put the eye images of the worst errors in the report.")
non_response = click.option(
    "--non-response",
    type=click.Choice(["attack", "exclude"]),
    default="attack",
    show_default=True,
    help="How a non-response is counted.",
)
