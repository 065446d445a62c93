"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from irispad.core.errors import UsageError


def parse_rate(text: str | float) -> float:
    """A fraction, or a percentage with its sign."""
    typed = str(text).strip().replace(",", ".")
    try:
        return float(typed[:-1]) / 100 if typed.endswith("%") else float(typed)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a rate; write 0.01 or 1%") from None


def parse_params(pairs: list[str] | None) -> dict[str, str]:
    """`NAME=VALUE` pairs as a dictionary."""
    for pair in pairs or []:
        if "=" not in pair:
            raise UsageError(f"--param takes NAME=VALUE, not {pair!r}")
    return {name.strip(): value for name, value in (pair.split("=", 1) for pair in pairs or [])}


def workers(jobs: int | None, scheduler: str | None) -> int | str | None:
    if jobs and scheduler:
        raise UsageError("give either --jobs or --scheduler")
    return scheduler or jobs


InputPaths = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files, folders or manifests.")]
DatasetPath = Annotated[
    Path, typer.Argument(metavar="DATASET", help="A manifest, or a folder with one subfolder a class.")
]
ModelPath = Annotated[
    Path | None, typer.Option("--model", metavar="FILE", help="A model from `irispad fit`.")
]
CsvPath = Annotated[
    Path | None, typer.Option("--out", metavar="FILE.csv", help="Write the rows to a CSV file.")
]
ModelPaths = Annotated[
    list[Path] | None,
    typer.Option(
        "--model", metavar="FILE", help="A model from `irispad fit`; twice for images and for gaze."
    ),
]
RowsPath = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Write the rows as CSV, or as Parquet to a .parquet."),
]
Resume = Annotated[bool, typer.Option("--resume", help="Go on with an interrupted --out.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster that sees the same files.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, and nothing else.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Processes. By default all cores, if the batch is long."),
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Seed of everything random.")]
MethodName = Annotated[str | None, typer.Option("--method", metavar="NAME", help="The detection method.")]
Params = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=VALUE", help="A parameter of the method; repeatable."),
]
