"""Text files as UTF-8 with Unix line ends, gzipped or not, whole or in parts."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

import charset_normalizer

from irispad.core.errors import InputError, naming_file
from irispad.core.limits import MAX_TABLE_BYTES

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_BEST_GZIP_RATIO = 1032
_PART_BYTES, _PART_ROWS = 1 << 25, 1 << 18
# A file written in text mode on Windows can end its lines in CR CR LF.
_LONE_RETURN = re.compile(rb"\r(?!\n|\r\n)")


def read_bytes(path: Path) -> bytes:
    """A file's content, unzipped if its name ends in `.gz`."""
    with _opened(path) as stream:
        # A pipe's size is not known beforehand.
        content = stream.read(-1 if path.is_file() else MAX_TABLE_BYTES + 1)
    _require_within_limit(path, len(content))
    return content


def read_text(path: Path) -> bytes:
    """The whole text, with no byte-order mark."""
    return _as_text(read_bytes(path))


def read_text_in_parts(path: Path) -> Iterator[bytes]:
    """`read_text` in at least one part, each ending at a line's end outside quotation marks; or Parquet."""
    if path.suffix.lower() == ".parquet":
        yield from _parquet_in_parts(path)
        return
    with _opened(path) as stream:
        held, quotes, size = [], 0, 0
        while piece := stream.read(_PART_BYTES) + stream.readline(_PART_BYTES):
            held.append(piece)
            quotes, size = quotes + piece.count(b'"'), size + len(piece)
            _require_within_limit(path, size)
            # UTF-16, with its zero bytes, cannot be cut by bytes.
            if quotes % 2 == 0 and piece.endswith(b"\n") and b"\0" not in held[0]:
                yield _as_text(b"".join(held))
                held = []
        if held or not size:
            yield _as_text(b"".join(held))


def _parquet_in_parts(path: Path) -> Iterator[bytes]:
    """As CSV, so that its rows meet the same checks."""
    import polars as pl

    try:
        with naming_file(path), path.open("rb") as stream:
            rows = pl.scan_parquet(stream)
            yield rows.head(0).collect().write_csv().encode()
            for part in rows.collect_batches(chunk_size=_PART_ROWS):
                yield part.write_csv(include_header=False).encode()
    except pl.exceptions.PolarsError as error:
        raise InputError(path, "is not a flat Parquet table, or is damaged") from error


@contextmanager
def _opened(path: Path) -> Iterator[BufferedIOBase]:
    zipped = path.suffix.lower() == ".gz"
    try:
        with naming_file(path), (gzip.open if zipped else open)(path, "rb") as stream:
            size = path.stat().st_size
            if zipped and size * _BEST_GZIP_RATIO > MAX_TABLE_BYTES:
                # Seeking unzips without keeping, so a refusal takes no memory.
                size = stream.seek(MAX_TABLE_BYTES + 1)
                stream.seek(0)
            _require_within_limit(path, size)
            yield stream
    except (EOFError, zlib.error) as error:
        raise InputError(path, "the gzip data is cut off or damaged") from error


def _require_within_limit(path: Path, size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise InputError(path, f"holds more than the limit of {MAX_TABLE_BYTES >> 30} GiB")


def _as_text(content: bytes) -> bytes:
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    # The library's own favourite can be Windows-1252 for a short file of good UTF-8.
    best = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))
    if best.encoding != "utf_8" or best.bom:
        content = str(best).encode()
    del readings, best  # They hold more copies of a file that may be hundreds of megabytes.
    return _LONE_RETURN.sub(b"\n", content).replace(b"\r", b"") if b"\r" in content else content
