"""Saving pictures."""

from pathlib import Path

import cv2

from irispad.core.arrays import Array
from irispad.core.files import write_file


def write_png(path: Path, pixels: Array) -> None:
    """Write 8-bit grey atomically. `cv2.imwrite` would fail on accented paths under Windows."""
    write_file(path, cv2.imencode(".png", pixels)[1].tobytes())
