"""A batch's rows, written as they come and able to go on after a kill.

Rows grow in `NAME.partial`, which becomes `NAME` at the end, so an earlier `NAME` stays whole until then.
`NAME.resume` says how far the rows are known to be on disk.
"""

import csv
import hashlib
import json
import os
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from irispad.core.csv_output import as_text
from irispad.core.errors import InputError, naming_file
from irispad.core.files import atomic_write, require_plain_file, write_file

_SECONDS_BETWEEN_MARKS = 1.0


class RowFile:
    """`settings` is whatever decides the rows besides the inputs; a run resumes only under the same."""

    def __init__(self, path: Path, columns: Sequence[str], numeric: Collection[str], settings: str) -> None:
        require_plain_file(path)
        self._path, self._columns, self._numeric = path, columns, numeric
        target = path.resolve()
        self.partial, self._mark = (
            target.with_name(target.name + ending) for ending in (".partial", ".resume")
        )
        self._is_parquet = path.suffix.lower() == ".parquet"
        self._digest = hashlib.sha256(repr((settings, columns)).encode())
        self._stream: TextIO
        self._marked_at, self._kept_bytes = time.monotonic(), 0
        self.done = 0
        self.outcomes: Counter[str] = Counter()

    def skip_done(self, keys: Iterator[str]) -> None:
        """Take up an interrupted run, if there is one, passing over the `keys` of the inputs that it did."""
        if not (self._mark.is_file() and self.partial.is_file()):
            return
        try:
            with naming_file(self._mark):
                mark = json.loads(self._mark.read_bytes())
            self.done, self._kept_bytes, digest = int(mark["done"]), int(mark["bytes"]), mark["digest"]
            self.outcomes.update(mark["outcomes"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(self._mark, "is damaged; run again without --resume") from error
        for _, key in zip(range(self.done), keys, strict=False):
            self._note(key)
        if digest != self._digest.hexdigest() or self.partial.stat().st_size < self._kept_bytes:
            raise InputError(
                self.partial,
                "was written for other inputs, options or another model; run again without --resume",
            )

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The file takes its place when the block ends without error."""
        with naming_file(self._path):
            self.partial.parent.mkdir(parents=True, exist_ok=True)
            if self._kept_bytes:
                os.truncate(self.partial, self._kept_bytes)
            else:
                self._mark.unlink(missing_ok=True)
                self.partial.unlink(missing_ok=True)
            with self.partial.open(
                "a", encoding="utf-8", errors="backslashreplace", newline=""
            ) as self._stream:
                if self._path.exists():
                    self.partial.chmod(self._path.stat().st_mode | 0o200)
                self._writer = csv.writer(self._stream)
                if not self._kept_bytes:
                    self._write(self._columns)
                try:
                    yield
                    self._sync()
                except BaseException:
                    if not self._mark.exists() and self._is_ours():
                        with suppress(OSError):  # Closing flushes, which a full disk refuses again.
                            self._stream.close()
                        self.partial.unlink()
                    raise
            self._put_in_place()

    def add(self, key: str, rows: Iterable[Mapping[str, object]]) -> None:
        """The rows of one input, after its outcomes were counted."""
        for row in rows:
            self._write([row.get(column) for column in self._columns])
        self._note(key)
        self.done += 1
        if time.monotonic() - self._marked_at > _SECONDS_BETWEEN_MARKS:
            mark = {
                "done": self.done,
                "bytes": self._sync(),
                "digest": self._digest.hexdigest(),
                "outcomes": self.outcomes,
            }
            write_file(self._mark, json.dumps(mark).encode())
            self._marked_at = time.monotonic()

    def _note(self, key: str) -> None:
        self._digest.update(key.encode(errors="backslashreplace") + b"\0")

    def _write(self, cells: Sequence[object]) -> None:
        self._writer.writerow(cells if self._is_parquet else map(as_text, cells))

    def _is_ours(self) -> bool:
        return self.partial.exists() and os.path.samestat(
            self.partial.stat(), os.fstat(self._stream.fileno())
        )

    def _sync(self) -> int:
        self._stream.flush()
        os.fsync(self._stream.fileno())
        if not self._is_ours():
            raise InputError(self._path, "another run began to write the same file")
        return os.fstat(self._stream.fileno()).st_size

    def _put_in_place(self) -> None:
        if self._is_parquet:
            import polars as pl

            schema = {name: pl.Float64 if name in self._numeric else pl.String for name in self._columns}
            with atomic_write(self._path) as stream:
                pl.scan_csv(self.partial, schema=schema, glob=False).sink_parquet(stream)
            self.partial.unlink()
        else:
            self.partial.replace(self._path.resolve())
        self._mark.unlink(missing_ok=True)
