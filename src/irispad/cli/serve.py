"""`irispad serve`."""

from collections.abc import Sequence
from pathlib import Path

import click

from irispad.cli import options
from irispad.cli.gaze_options import with_gaze_options
from irispad.core.errors import needing_extra


@click.command()
@options.models
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Any but loopback needs a token.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="0 takes a free one.",
)
@click.option(
    "--token",
    envvar="IRISPAD_TOKEN",
    show_envvar=True,
    help="Other users can see a command line, so prefer the variable.",
)
@click.option("--jobs", type=options.POSITIVE, metavar="N", help="Verdicts at a time; by default one a core.")
@with_gaze_options
def serve(
    model_paths: Sequence[Path],
    host: str,
    port: int,
    token: str | None,
    jobs: int | None,
    gaze: dict[str, str],
) -> None:
    """Serve verdicts over HTTP, with a page to try them on."""
    from irispad.api.models import Models

    with needing_extra("serve"):
        import python_multipart  # noqa: F401 - FastAPI would only miss it later, with advice of its own

        from irispad.service import server

    server.serve(
        Models.of(model_paths),
        host,
        port,
        token,
        jobs,
        gaze,
        lambda address: print(f"Serving at {address}", flush=True),
    )
