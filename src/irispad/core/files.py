"""Writing files so that a failure or a slip loses nothing."""

import hashlib
import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from irispad.core.errors import InputError, naming_file


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path` and rename on success, so that `path` is always either whole or as it was."""
    with naming_file(path):
        require_plain_file(path)
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".irispad-{secrets.token_hex(6)}.tmp")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def require_plain_file(path: Path) -> None:
    """Raise if writing `path` would replace anything but a file."""
    with naming_file(path):
        if path.exists() and not path.is_file():
            raise InputError(path, "cannot be written: it is a folder or a device")


def refuse_overwriting(output: Path | None, inputs: Iterable[Path]) -> None:
    """Raise if `output` is one of `inputs`, under whatever name."""
    if output is None or not output.exists():
        return
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(output, "is also an input, and would be overwritten; choose another name")


def file_digest(path: Path) -> str:
    """SHA-256 of a file's content."""
    with naming_file(path), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class OutputNames:
    """Names files in a folder after their inputs, never twice alike and never over an input."""

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        self._folder = folder
        resolved = folder.resolve()
        # Folded, because Windows and macOS take `Eye.png` and `eye.png` for one file.
        self._taken = {path.name.casefold() for path in map(Path.resolve, inputs) if path.parent == resolved}
        self._copies: dict[str, int] = {}

    def claim(self, stem: str, suffix: str, is_stale: Callable[[Path], bool] = lambda _: False) -> Path:
        """`stem + suffix`, or `stem-2 + suffix` and so on when an input or a file not `is_stale` has that."""
        wanted = name = stem + suffix
        while name.casefold() in self._taken or (
            (there := self._folder / name).exists() and not is_stale(there)
        ):
            self._copies[wanted] = self._copies.get(wanted, 1) + 1
            name = f"{stem}-{self._copies[wanted]}{suffix}"
        self._taken.add(name.casefold())
        return self._folder / name


def write_file(path: Path, content: bytes) -> None:
    """Write a whole file atomically."""
    with atomic_write(path) as stream:
        stream.write(content)
