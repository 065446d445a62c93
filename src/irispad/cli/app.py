"""The `irispad` command. Each subcommand imports the library only when it runs, to keep start-up short."""

import atexit
import gc
import io
import os
import shlex
import sys

# Not Typer: it imports Pydantic, which takes longer than loading the model and judging an image.
import click

import irispad
from irispad.cli import check, demo, evaluate, fit, measure, reproduce, serve, simulate
from irispad.cli.printing import inert, print_error
from irispad.core.errors import InputError, IrispadError

_INTERRUPTED = 130


@click.group(
    commands=[
        check.check,
        demo.demo,
        evaluate.evaluate,
        fit.fit,
        fit.info,
        measure.measure,
        reproduce.reproduce,
        serve.serve,
        simulate.simulate,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(irispad.__version__, message="irispad %(version)s")
def app() -> None:
    """Tell a living eye from a print, a patterned lens, a screen or a replica."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. It always ends in `SystemExit`."""
    # Looking for garbage among all the imported modules at exit is a twentieth of a short run.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # OpenCV would add lines of its own to the one that names a damaged file.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    try:
        typed = sys.argv[1:] if arguments is None else arguments
        command = shlex.join(["irispad", *typed])
        # Left to itself, Click ends Ctrl-C with 1, which means "not bona fide".
        sys.exit(app(arguments, prog_name="irispad", obj=command, standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except OSError as error:  # Such as a full disk behind standard output.
        print_error(inert(error))
        sys.stdout = None  # Or Python would fail again in flushing it, and exit with 120.
        sys.exit(2)
    except IrispadError as error:
        print_error(inert(error) if isinstance(error, InputError) else error)
        sys.exit(2)
