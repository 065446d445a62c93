"""Every error that irispad raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager


class IrispadError(Exception):
    """Base of all errors caused by input or usage, as opposed to faults in irispad."""


class InputError(IrispadError):
    """A file or array that cannot be used. The message names it and the cause."""

    def __init__(self, source: object, cause: str) -> None:
        super().__init__(str(source), cause)
        self.source = str(source)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class UsageError(IrispadError):
    """Options or arguments that do not make sense."""


class FitError(IrispadError):
    """The data cannot give a model that is safe to use."""


class NoResponseError(IrispadError):
    """A readable presentation that cannot be judged. The message is the verdict's `reason`."""


@contextmanager
def naming_file(path: object) -> Iterator[None]:
    """Turn the operating system's refusals into errors that name `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(path, (error.strerror or str(error)).lower()) from error


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into the command that installs the optional packages."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(
            f'{error.name} is not installed; in the irispad checkout, run: pip install ".[{extra}]"'
        ) from error
