"""Image files and arrays as 8-bit grey."""

import warnings
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import ClassVar

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import InputError, naming_file
from irispad.core.limits import MAX_PIXELS
from irispad.core.values import Kind

_FORMATS = ("PNG", "BMP", "JPEG", "PPM", "TIFF", "JPEG2000")
_SHORTEST_SIDE = 32
# Grey levels of chroma. The tinted near-infrared frames that we hold stay under 1.5, the photographs above 8.
_COLOUR_SPREAD = 3.5


@dataclass(frozen=True, eq=False)
class IrisImage:
    """One frame, as read-only `uint8` grey levels indexed `[y, x]`."""

    kind: ClassVar[Kind] = "image"
    pixels: Array
    name: str = "<array>"
    is_colour: bool = False
    """Whether it was a true-colour photograph. A tint is not colour."""

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])


def read_image(path: str | PathLike[str]) -> IrisImage:
    """Read PNG, BMP, JPEG, TIFF, PGM, JPEG 2000 or `.npy`, upright as its EXIF data says."""
    path = Path(path)
    with naming_file(path):
        if path.is_dir():
            raise InputError(path, "is a folder, not an image")
        if path.stat().st_size == 0:
            raise InputError(path, "the file is empty")
        array = _load_npy(path) if path.suffix.lower() == ".npy" else _decode(path)
    return image_from_array(array, str(path))


def _load_npy(path: Path) -> Array:
    try:
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except (ValueError, EOFError) as error:
        raise InputError(path, "is not a NumPy array of numbers, or is cut off") from error


def _decode(path: Path) -> Array:
    # Pillow gives the size before decoding, and refuses a cut-off JPEG that OpenCV would fill with grey.
    from PIL import Image, ImageOps, UnidentifiedImageError

    with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
        try:
            picture = Image.open(stream, formats=_FORMATS)
            _check_size(picture.width, picture.height, path)
            if picture.format != "MPO" and getattr(picture, "is_animated", False):
                raise InputError(path, "holds several frames; save each as a file of its own")
            if any(
                tile[0] == "ppm" or (picture.mode[:3] == "RGB" and ";16" in str(tile[3]))
                for tile in picture.tile
            ):
                return _decode_deep(path)
            ImageOps.exif_transpose(picture, in_place=True)
            plain = picture.mode in ("L", "RGB", "I", "F") or picture.mode.startswith("I;16")
            return np.asarray(picture if plain else picture.convert("RGB"))
        except UnidentifiedImageError as error:
            raise InputError(path, "is not a PNG, BMP, JPEG, TIFF, PGM or JPEG 2000 image") from error
        except Image.DecompressionBombError as error:
            raise InputError(path, f"has more than the limit of {MAX_PIXELS:,} pixels") from error
        except (OSError, ValueError, SyntaxError, EOFError) as error:
            raise InputError(path, f"the image is cut off or damaged ({error})") from error


def _decode_deep(path: Path) -> Array:
    # Pillow keeps only the high byte of 16-bit colour, and reads 10- and 12-bit PGM pixel by pixel.
    array = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
    if array is None:
        raise ValueError("its pixels cannot be decoded")
    return array if array.ndim == 2 else array[..., ::-1]


def _check_size(width: int, height: int, source: object) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(source, f"{width}x{height} is more than the limit of {MAX_PIXELS:,} pixels")
    if min(width, height) < _SHORTEST_SIDE:
        raise InputError(source, f"{width}x{height} pixels is too small to hold an iris")


def image_from_array(array: Array, name: str = "<array>") -> IrisImage:
    """Take grey, RGB or RGBA pixels of 8 to 16 bits, or floats from 0 to 1 or on an integer scale."""
    if array.dtype.kind not in "uif" or array.ndim not in (2, 3) or array.shape[2:] > (4,) or not array.size:
        raise InputError(
            name, f"a {array.dtype} array of shape {array.shape} is not a grey, RGB or RGBA image"
        )
    _check_size(array.shape[1], array.shape[0], name)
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
