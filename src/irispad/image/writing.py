"""Saving pictures."""

import zlib
from pathlib import Path

import cv2

from irispad.core.arrays import Array
from irispad.core.errors import naming_file
from irispad.core.files import write_file

_CLOSING_BYTES = 12


def write_png(path: Path, pixels: Array) -> None:
    """Write 8-bit grey atomically. `cv2.imwrite` would fail on accented paths under Windows."""
    write_file(path, png_of(pixels))


def png_of(pixels: Array) -> bytes:
    return cv2.imencode(".png", pixels)[1].tobytes()


def signed(png: bytes, signature: bytes) -> bytes:
    """The PNG with a comment before its closing chunk."""
    return png[:-_CLOSING_BYTES] + _comment(signature) + png[-_CLOSING_BYTES:]


def is_signed(path: Path, signature: bytes) -> bool:
    comment = _comment(signature)
    with naming_file(path):
        return path.is_file() and path.read_bytes()[:-_CLOSING_BYTES].endswith(comment)


def _comment(text: bytes) -> bytes:
    chunk = b"tEXtComment\0" + text
    return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
