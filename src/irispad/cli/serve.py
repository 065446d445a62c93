"""`irispad serve`."""

from typing import Annotated

import typer

from irispad.cli.gaze_options import with_gaze_options
from irispad.cli.options import ModelPaths
from irispad.core.errors import needing_extra


@with_gaze_options
def serve(
    model_paths: ModelPaths = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="IRISPAD_TOKEN",
            metavar="TEXT",
            help="Other users can see a command line, so prefer the variable.",
        ),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Verdicts at a time; by default one a core.")
    ] = None,
    gaze: dict[str, str] | None = None,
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
