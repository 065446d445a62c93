"""Saving pictures."""

import io
from pathlib import Path

import cv2
from PIL import Image, PngImagePlugin

from irispad.core.arrays import Array, Flags
from irispad.core.files import write_file


def write_png(path: Path, pixels: Array) -> None:
    """Write 8-bit grey atomically. `cv2.imwrite` would fail on accented paths under Windows."""
    write_file(path, cv2.imencode(".png", pixels)[1].tobytes())


def write_mask(path: Path, mask: Flags, comment: str) -> None:
    """White on black, through Pillow because OpenCV writes no PNG comment."""
    buffer, texts = io.BytesIO(), PngImagePlugin.PngInfo()
    texts.add_text("Comment", comment)
    Image.fromarray(mask).convert("L").save(buffer, "png", pnginfo=texts, compress_level=1)
    write_file(path, buffer.getvalue())


def has_comment(path: Path, comment: str) -> bool:
    """Reads only the header. False for whatever is no PNG."""
    if not path.is_file():
        return False
    try:
        with Image.open(path, formats=["PNG"]) as picture:
            return bool(picture.info.get("Comment") == comment)
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
