"""Image files and arrays as 8-bit grey."""

import io
import math
import os
import stat
import struct
import warnings
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from tokenize import TokenError
from typing import BinaryIO, ClassVar

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import InputError, naming_file
from irispad.core.limits import MAX_PIXELS, MAX_RECORD_BYTES
from irispad.core.values import Kind
from irispad.image import iso_records

_FORMATS = ("PNG", "BMP", "JPEG", "PPM", "TIFF", "JPEG2000")
_NPY = b"\x93NUMPY"
_SHORTEST_SIDE = 32
# Grey levels of chroma. The tinted near-infrared frames that we hold stay under 1.5, the photographs above 8.
_COLOUR_SPREAD = 3.5

# Pillow warns of odd metadata, and of sizes that are refused here anyway.
warnings.filterwarnings("ignore", module=r"PIL\.")


@dataclass(frozen=True, eq=False)
class IrisImage:
    """One frame, as read-only `uint8` grey levels indexed `[y, x]`."""

    kind: ClassVar[Kind] = "image"
    pixels: Array
    name: str = "<array>"
    is_colour: bool = False
    """Whether it was a true-colour photograph. A tint is not colour."""
    eye: str | None = None
    """`left` or `right`, where the file says."""
    is_masked: bool = False
    """Whether the file says that all but the iris was painted over."""

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])


def read_image(path: str | PathLike[str]) -> IrisImage:
    """Read PNG, BMP, JPEG, TIFF, PGM, JPEG 2000, `.npy`, or an ISO/IEC 19794-6 record of one image."""
    image, *others = read_images(path)
    if others:
        raise InputError(path, f"holds {len(others) + 1} images; take each from irispad.read_images")
    return image


def read_images(path: str | PathLike[str]) -> list[IrisImage]:
    """Every image in a file, upright as its header says. Only an ISO/IEC 19794-6 record holds several."""
    path = Path(path)
    with naming_file(path):
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(path, "is a folder or a device, not an image")
        with path.open("rb") as stream:
            return images_in(stream, str(path))


def images_in(stream: BinaryIO, name: str) -> list[IrisImage]:
    """`read_images` on an open file. The format is told by content."""
    start = stream.read(len(_NPY))
    stream.seek(0)
    if not start:
        raise InputError(name, "the file is empty")
    if not start.startswith(iso_records.SIGNATURE):
        return [image_from_array(_load_npy(stream, name) if start == _NPY else _decode(stream, name), name)]
    if stream.seek(0, os.SEEK_END) > MAX_RECORD_BYTES:
        raise InputError(name, f"is larger than the limit of {MAX_RECORD_BYTES >> 20} MiB for a record")
    stream.seek(0)
    images: list[IrisImage] = []
    for stored in iso_records.parse_record(stream.read(), name):
        images.append(_from_record(stored, name))
        if sum(image.pixels.size for image in images) > MAX_PIXELS:
            raise InputError(name, f"its images have more than the limit of {MAX_PIXELS:,} pixels")
    return images


def _from_record(stored: iso_records.Stored, name: str) -> IrisImage:
    if stored.raw_shape:
        # For colour, the depth counts all three channels in some records and one in others.
        deep = stored.bits > 8 and stored.bits != 8 * stored.raw_shape[2]
        if len(stored.payload) != math.prod(stored.raw_shape) * (1 + deep):
            raise InputError(name, "the record's raw image is not of the size that its header states")
        array = np.frombuffer(stored.payload, ">u2" if deep else "u1").reshape(stored.raw_shape)
    else:
        array = _decode(io.BytesIO(stored.payload), name)
    upright = array[:: -1 if stored.flipped_down else 1, :: -1 if stored.flipped_across else 1]
    return replace(image_from_array(upright, name), eye=stored.eye, is_masked=stored.masked)


def _load_npy(stream: BinaryIO, name: str) -> Array:
    try:
        major, _ = np.lib.format.read_magic(stream)
        header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
        shape, _, dtype = header(stream)
        if math.prod(shape) * dtype.itemsize > 32 * MAX_PIXELS:
            raise InputError(name, f"has more than the limit of {MAX_PIXELS:,} pixels")
        stream.seek(0)
        return np.asarray(np.load(stream, allow_pickle=False))
    except (ValueError, TypeError, EOFError, SyntaxError, TokenError) as error:
        raise InputError(name, "is not a NumPy array of numbers, or is cut off") from error


def _decode(stream: BinaryIO, name: str) -> Array:
    # Pillow gives the size before decoding, and refuses a cut-off JPEG that OpenCV would fill with grey.
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        picture = Image.open(stream, formats=_FORMATS)
        require_size(picture.width, picture.height, name)
        if picture.format != "MPO" and getattr(picture, "is_animated", False):
            raise InputError(name, "holds several frames; save each as a file of its own")
        if any(
            tile[0] == "ppm" or (picture.mode[:3] == "RGB" and ";16" in str(tile[3])) for tile in picture.tile
        ):
            return _decode_deep(stream)
        ImageOps.exif_transpose(picture, in_place=True)
        plain = picture.mode in ("L", "RGB", "I", "F") or picture.mode.startswith("I;16")
        return np.asarray(picture if plain else picture.convert("RGB"))
    except UnidentifiedImageError as error:
        raise InputError(name, "is not a PNG, BMP, JPEG, TIFF, PGM or JPEG 2000 image") from error
    except Image.DecompressionBombError as error:
        raise InputError(name, f"has more than the limit of {MAX_PIXELS:,} pixels") from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, OverflowError, struct.error) as error:
        raise InputError(name, f"the image is cut off or damaged ({error})") from error


def _decode_deep(stream: BinaryIO) -> Array:
    # Pillow keeps only the high byte of 16-bit colour, and reads 10- and 12-bit PGM pixel by pixel.
    stream.seek(0)
    array = cv2.imdecode(np.frombuffer(stream.read(), np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
    if array is None:
        raise ValueError("its pixels cannot be decoded")
    return array if array.ndim == 2 else array[..., ::-1]


def require_size(width: int, height: int, source: object, most: int = MAX_PIXELS) -> None:
    if width * height > most:
        raise InputError(source, f"{width}x{height} is more than the limit of {most:,} pixels")
    if min(width, height) < _SHORTEST_SIDE:
        raise InputError(source, f"{width}x{height} pixels is too small to hold an iris")


def image_from_array(array: Array, name: str = "<array>") -> IrisImage:
    """Take grey, RGB or RGBA pixels of 8 to 16 bits, or floats from 0 to 1 or on an integer scale."""
    if array.dtype.kind not in "uif" or array.ndim not in (2, 3) or array.shape[2:] > (4,) or not array.size:
        raise InputError(
            name, f"a {array.dtype} array of shape {array.shape} is not a grey, RGB or RGBA image"
        )
    require_size(array.shape[1], array.shape[0], name)
    if array.ndim == 3:
        array = array[..., :3] if array.shape[2] >= 3 else array[..., 0]
    levels = np.array(array if array.dtype == np.uint8 else _to_8_bits(array, name), order="C")
    pixels = levels if levels.ndim == 2 else cv2.cvtColor(levels, cv2.COLOR_RGB2GRAY)
    pixels.flags.writeable = False
    return IrisImage(pixels, name, levels.ndim == 3 and colour_spread(levels) > _COLOUR_SPREAD)


def _to_8_bits(array: Array, name: str) -> Array:
    low, high = float(array.min()), float(array.max())
    if not np.isfinite(low + high):
        raise InputError(name, "has NaN or infinite pixels")
    # Resampling leaves floats a little outside their range.
    overshoot = 1.25 if array.dtype.kind == "f" else 1.0
    if low < (1 - overshoot) * max(high, 0) or high > 65535 * overshoot:
        raise InputError(name, f"its values run from {low:g} to {high:g}; expected 0 to 1, or up to 16 bits")
    if high <= 255 * overshoot:
        scale = 255.0 if array.dtype.kind == "f" and high <= overshoot else 1.0
        return np.asarray(np.clip(np.rint(array.astype(np.float32) * scale), 0, 255), np.uint8)
    # No format states the depth in use. A glint usually fills it; otherwise an even depth is likelier.
    bits = min(16, int(high).bit_length())
    if bits % 2 and high < 0.97 * 2**bits:
        bits += 1
    return np.asarray(np.clip(array.astype(np.float32), 0, 65535).astype(np.uint16) >> (bits - 8), np.uint8)


def colour_spread(rgb: Array) -> float:
    """The chroma that brightness and position do not explain, in grey levels.

    A tint is a function of brightness, and a lens's colour shading one of position.
    """
    small = cv2.blur(cv2.resize(rgb, (96, 72), interpolation=cv2.INTER_NEAREST).astype(np.float32), (3, 3))
    red, green, blue = small[1::3, 1::3].reshape(-1, 3).T.astype(float)
    chroma = np.stack([red - green, blue - green], axis=1)
    if not chroma.any():
        return 0.0
    level = (red + green + blue) / 765
    y, x = np.mgrid[-1:1:24j, -1:1:32j].reshape(2, -1)
    terms = np.stack([level**0, level, level**2, level**3, level**4, level * x, level * y], axis=1)
    residual = chroma - terms @ np.linalg.lstsq(terms, chroma, rcond=None)[0]
    return float(np.sqrt(np.mean(residual**2)))
