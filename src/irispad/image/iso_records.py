"""ISO/IEC 19794-6 iris records, in the 2005 and 2011 layouts. All numbers are big-endian."""

import struct
from dataclasses import dataclass, field
from typing import Any

from irispad.core.errors import InputError
from irispad.core.limits import MAX_IMAGES_IN_RECORD

SIGNATURE = b"IIR\0"
_EYES = {1: "right", 2: "left"}
_RAW_CHANNELS = {2: 1, 4: 3}
_FLIPPED = 2
_MASKED = 7


@dataclass(frozen=True)
class Stored:
    """One image of a record, not yet decoded."""

    eye: str | None
    payload: bytes = field(repr=False)
    raw_shape: tuple[int, int, int] | None
    """Height, width and channels of bare pixels; None for a payload with a signature of its own."""
    bits: int
    flipped_across: bool
    flipped_down: bool
    masked: bool
    """Whether lids and sclera were painted flat."""


class _Cursor:
    def __init__(self, content: bytes, name: str) -> None:
        self._content, self._name, self.offset = content, name, 0

    def take(self, size: int) -> bytes:
        self.offset += size
        if self.offset > len(self._content):
            raise InputError(self._name, "the ISO/IEC 19794-6 record is cut off or damaged")
        return self._content[self.offset - size : self.offset]

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f">{layout}", self.take(struct.calcsize(f">{layout}")))


def parse_record(content: bytes, name: str) -> list[Stored]:
    """Every image of a record, in its order."""
    cursor = _Cursor(content, name)
    (version,) = cursor.read("4x 3s 5x")
    if version == b"015":
        raise InputError(name, "is in NIST's IREX draft format (015), not ISO/IEC 19794-6:2005 or 2011")
    if version != b"020" and not version.startswith(b"01"):
        raise InputError(
            name, f"is an ISO/IEC 19794-6 record of the unknown version {version.decode('latin_1')!r}"
        )
    images = _edition_2011(cursor, name) if version == b"020" else _edition_2005(cursor, name)
    if not images:
        raise InputError(name, "the ISO/IEC 19794-6 record holds no image")
    # An image past the stated count would go unjudged, and might be the one that is matched.
    if content[cursor.offset :].strip(b"\0"):
        raise InputError(name, "the ISO/IEC 19794-6 record holds more data than its headers account for")
    return images


def _edition_2005(cursor: _Cursor, name: str) -> list[Stored]:
    eyes, header_length, properties, code, width, height, bits, polar = cursor.read("2x B H H 2x 3H B B 16x")
    if header_length != cursor.offset:
        raise InputError(name, f"the ISO/IEC 19794-6:2005 header is {header_length} bytes long, not 45")
    if polar:
        raise InputError(name, "holds unrolled (polar) irises, which cannot be judged")
    images: list[Stored] = []
    for _ in range(eyes):
        eye, count = cursor.read("B H")
        _require_few(len(images) + count, name)
        for _ in range(count):
            payload = cursor.take(*cursor.read("7x I"))
            # Bit 7 says that occlusions were filled in.
            images.append(
                _stored(eye, payload, code, width, height, bits, properties, bool(properties >> 7 & 1))
            )
    return images


def _edition_2011(cursor: _Cursor, name: str) -> list[Stored]:
    (count,) = cursor.read("H 2x")
    _require_few(count, name)
    images = []
    for _ in range(count):
        # NIST's own sample misstates the representation's length, so the image's length leads on.
        cursor.take(5 * cursor.read("18x B")[0])
        eye, kind, code, properties, width, height, bits, length = cursor.read("2x 4B 2H B 18x I")
        images.append(
            _stored(eye, cursor.take(length), code, width, height, bits, properties, kind == _MASKED)
        )
    return images


def _stored(
    eye: int, payload: bytes, code: int, width: int, height: int, bits: int, properties: int, masked: bool
) -> Stored:
    shape = (height, width, _RAW_CHANNELS[code]) if code in _RAW_CHANNELS else None
    flips = properties & 3 == _FLIPPED, properties >> 2 & 3 == _FLIPPED
    return Stored(_EYES.get(eye), payload, shape, bits, *flips, masked)


def _require_few(count: int, name: str) -> None:
    if count > MAX_IMAGES_IN_RECORD:
        raise InputError(name, f"holds more than the limit of {MAX_IMAGES_IN_RECORD} images in a record")
