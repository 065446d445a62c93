"""Frames from a camera on this machine."""

import time
from collections.abc import Generator

import cv2

from irispad.core.arrays import Array
from irispad.core.errors import InputError


def camera_frames(number: int) -> Generator[tuple[Array, float]]:
    """RGB frames with the seconds at which they came. Nothing is kept."""
    camera = cv2.VideoCapture(number)
    try:
        if not camera.isOpened():
            raise InputError(f"camera {number}", "cannot be opened: it is absent, busy or not permitted")
        while (delivery := camera.read())[0]:
            pixels = delivery[1]
            yield pixels[..., ::-1] if pixels.ndim == 3 else pixels, time.perf_counter()
        raise InputError(f"camera {number}", "stopped giving frames")
    finally:
        camera.release()
