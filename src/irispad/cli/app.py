"""The `irispad` command. Each subcommand imports the library only when it runs, to keep start-up short."""

import io
import shlex
import sys
from typing import Annotated

import typer

import irispad
from irispad.cli import check, demo, evaluate, fit, measure, reproduce, serve, simulate
from irispad.cli.printing import inert, print_error
from irispad.core.errors import InputError, IrispadError

# Typer's own tracebacks would print local variables, which hold eye images and gaze.
app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, no_args_is_help=True
)
for command in (
    check.check,
    measure.measure,
    fit.fit,
    evaluate.evaluate,
    reproduce.reproduce,
    fit.info,
    simulate.simulate,
    demo.demo,
    serve.serve,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"irispad {irispad.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Tell a living eye from a print, a patterned lens, a screen or a replica."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. It always ends in `SystemExit`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        typed = sys.argv[1:] if arguments is None else arguments
        app(arguments, prog_name="irispad", obj=shlex.join(["irispad", *typed]))
    except IrispadError as error:
        print_error(inert(error) if isinstance(error, InputError) else error)
        sys.exit(2)
