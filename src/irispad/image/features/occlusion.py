"""Occlusion features. Sizes in pixels assume a 640x480 frame with an iris radius of 100 to 130."""

from functools import cache

import cv2
import numpy as np

from irispad.core.arrays import Array, Floats
from irispad.image.features.frame import Frame
from irispad.image.geometry import mirrored_crop

_WAVELET_SCALES = 0.5, 1.0, 2.0
_WAVELET_REACH = 10
_BAND_WIDTH = 8


def region_above_pupil(frame: Frame) -> tuple[int, int, int, int]:
    """Left, top, width and height of IQF3's region."""
    return round(frame.pupil.x) - 50, round(frame.pupil.y) - 60, 100, 20


def level_above_pupil(frame: Frame) -> float:
    """IQF3: mean grey level of a region 50 px above the pupil's centre. Its size, 100x20 px, is ours."""
    return float(mirrored_crop(frame.pixels, *region_above_pupil(frame)).mean())


# The paper says that IQF6 to IQF12 combine F1, F2 and F3 (`Frame.ring_sums`), but not how.
# IQF6 and IQF7 are the pair of Ma et al. 2003; the other five are our reconstruction.


def ring_total(frame: Frame) -> float:
    """IQF6: F1 + F2 + F3, in grey levels."""
    return float(frame.ring_sums.sum(axis=0).mean())


def middle_ring_ratio(frame: Frame) -> float:
    """IQF7: F2 / (F1 + F3)."""
    low, middle, high = frame.ring_sums
    return _mean_ratio(middle, low + high)


def high_ring(frame: Frame) -> float:
    """IQF8: F3, in grey levels."""
    return float(frame.ring_sums[2].mean())


def middle_ring(frame: Frame) -> float:
    """IQF9: F2, in grey levels."""
    return float(frame.ring_sums[1].mean())


def low_ring(frame: Frame) -> float:
    """IQF10: F1, in grey levels."""
    return float(frame.ring_sums[0].mean())


def ring_sum_ratio(frame: Frame) -> float:
    """IQF11: (F1 + F2) / F3."""
    low, middle, high = frame.ring_sums
    return _mean_ratio(low + middle, high)


def ring_product_ratio(frame: Frame) -> float:
    """IQF12: F1 * F2 / F3, in grey levels."""
    low, middle, high = frame.ring_sums
    return _mean_ratio(low * middle, high)


def _mean_ratio(above: Floats, below: Floats) -> float:
    return float(np.mean(above / below)) if below.min() > 1e-9 else np.nan


def wavelet_band_energy(frame: Frame) -> float:
    """IQF17: log energy of the product of three Mexican-hat responses, over 8 px bands, inner ones first.

    The paper gives the outline (after Chen, Dass and Jain 2006); scales and weights are reconstructed.
    """
    annulus, reach = frame.annulus, _WAVELET_REACH
    if not annulus.area:
        return np.nan
    height, width = annulus.pixels.shape
    left, top = annulus.window[1].start - reach, annulus.window[0].start - reach
    padded = (
        mirrored_crop(frame.pixels, left, top, width + 2 * reach, height + 2 * reach).astype(np.float32) - 128
    )
    first, second, third = (_mexican_hat(padded, scale) for scale in _WAVELET_SCALES)
    product = (first * second * third)[reach:-reach, reach:-reach][annulus.inside]
    distances = annulus.from_pupil[annulus.inside]
    bands = ((distances - frame.pupil.r) / _BAND_WIDTH).astype(np.intp)
    counts, energies, reaches = (np.bincount(bands, weights) for weights in (None, product**2, distances))
    filled = counts > 0
    nearness = np.exp(-((reaches[filled] / counts[filled]) ** 2) / (2 * frame.iris.r**2))
    return float(np.mean(nearness * np.log1p(energies[filled] / counts[filled])))


def _mexican_hat(levels: Array, scale: float) -> Array:
    response, *others = (cv2.sepFilter2D(levels, -1, across, down) for across, down in _separable_hat(scale))
    for other in others:
        cv2.add(response, other, response)
    return response


@cache
def _separable_hat(scale: float) -> list[tuple[Array, Array]]:
    """The zero-sum kernel as a sum of two or three products of a row and a column."""
    squares = (np.arange(-np.ceil(5 * scale), np.ceil(5 * scale) + 1) / scale) ** 2
    spread = squares[:, None] + squares
    kernel = (2 - spread) * np.exp(-spread / 2) / scale
    columns, strengths, rows = np.linalg.svd(kernel - kernel.mean())
    # Made exactly symmetric, which OpenCV filters twice as fast.
    return [
        (
            np.asarray((row + row[::-1]) * strength / 2, np.float32),
            np.asarray((column + column[::-1]) / 2, np.float32),
        )
        for row, strength, column in zip(rows, strengths, columns.T, strict=True)
        if strength > 1e-4 * strengths[0]
    ]


def iris_image_ratio(frame: Frame) -> float:
    """IQF19: the annulus's share of the frame, 0 to 1 (published). Meaningless on cropped frames."""
    return frame.annulus.area / frame.pixels.size


def unoccluded_share(frame: Frame) -> float:
    """IQF21: the share (0 to 1) of the annulus that binarisation takes for iris. The thresholds are ours."""
    annulus = frame.annulus
    if not annulus.area or not annulus.iris_like_levels.any():
        return np.nan
    return float(annulus.histogram(annulus.inside)[annulus.iris_like_levels].sum()) / annulus.area
