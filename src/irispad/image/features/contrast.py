"""Contrast and dilation, the paper's remaining features."""

from functools import cache

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.features.frame import Frame

_LEVELS = np.arange(256)
_CONTRAST_OF_LEVEL = np.where((_LEVELS > 10) & (_LEVELS < 245), 1 + 24 * (_LEVELS - 10) / 235, 0)


def local_contrast(frame: Frame, cell: int = 10, low: float = 20, high: float = 60) -> float:
    """IQF13: the share (0 to 1) of cells over the iris whose mid-frequency variance is from `low` to `high`.

    The limits are published, without a unit; ours is grey levels squared. The paper's text has a 10x10 grid
    and its Fig. 6 cells of 10x10 px. We follow the figure, which assumes an iris radius of 100 to 130 px.
    """
    count = int(2 * frame.iris.r / cell)
    if not count:
        return np.nan
    square = frame.square(frame.iris.x, frame.iris.y, count * cell)
    cells = square.reshape(count, cell, count, cell).swapaxes(1, 2).reshape(-1, cell * cell)
    variances = np.sum((cells @ _middle_frequencies(cell)) ** 2, axis=1)
    return float(np.mean((variances >= low) & (variances <= high)))


@cache
def _middle_frequencies(cell: int) -> Array:
    """Hartley basis vectors for the bins from 1 to 0.35 x `cell`: their squares sum to the Fourier power."""
    cycles = np.rint(np.fft.fftfreq(cell, 1 / cell))
    u, v = (axis.ravel() for axis in np.meshgrid(cycles, cycles))
    middle = (np.hypot(u, v) > 1) & (np.hypot(u, v) <= 0.35 * cell)
    y, x = np.divmod(np.arange(cell * cell), cell)
    phase = 2 * np.pi * (np.outer(x, u[middle]) + np.outer(y, v[middle])) / cell
    return np.asarray((np.cos(phase) + np.sin(phase)) / cell**2)


def global_contrast(frame: Frame) -> float:
    """IQF14: mean of a scale from 1 to 25 on which extreme pixels count 0. Its limits are ours."""
    counts = cv2.calcHist([frame.pixels], [0], None, [256], [0, 256]).ravel()
    return float(counts @ _CONTRAST_OF_LEVEL) / frame.pixels.size


def pupil_dilation(frame: Frame) -> float:
    """IQF22: pupil radius over iris radius, 0 to 1 (published)."""
    return frame.pupil.r / frame.iris.r
