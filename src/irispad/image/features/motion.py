"""Motion-blur features."""

from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from irispad.core.arrays import Array, Floats
from irispad.image.features.frame import Frame

BAND = 0.05, 0.25
"""IQF5's band, in cycles a pixel."""
DIRECTIONS = np.arange(0, 180, 5)
_STRIP_HALF_WIDTH = 0.01

_SPECTRUM_SIDE = 151
_HALF = _SPECTRUM_SIDE // 2 + 1
_DIAMOND = np.abs(np.fft.fftfreq(_SPECTRUM_SIDE, 1 / _SPECTRUM_SIDE))[:, None] + np.arange(_HALF) <= 6.5
_MIRRORED = np.r_[1, np.full(_HALF - 1, 2)]


def vertical_power(frame: Frame) -> float:
    """IQF2: power of a 2x8 kernel with -1 above and 1 below, in grey levels squared.

    The paper names a vertical sum-modulus-difference filter (after Wei et al. 2006).
    Its size is reconstructed.
    """
    return frame.mean_square_difference(frame.sums_of_8_across[1:], frame.sums_of_8_across[:-1])


def vertical_difference(frame: Frame) -> float:
    """IQF18: mean absolute difference of adjacent rows, in grey levels. The filter is our choice."""
    return frame.mean_absolute_difference(frame.pixels[1:], frame.pixels[:-1])


def directional_strength(frame: Frame) -> float:
    """IQF5: the share (0 to 1) of mid-band power in the strip across the main direction of blur.

    The 5 degree steps are published (after Kalka et al. 2006); the window, band and strip are ours.
    """
    return main_direction(frame)[1]


def main_direction(frame: Frame) -> tuple[int, float]:
    """IQF5's direction in degrees, and its share of the power."""
    layout = _strip_layout(*frame.pixels.shape)
    centred = frame.pixels.astype(np.float32)
    centred -= cv2.mean(frame.pixels)[0]
    centred *= layout.window
    # OpenCV's real transform is several times faster than its complex one, so both passes are real.
    rows = _first_bins(centred, layout.columns)
    both = _first_bins(cv2.transpose(rows), layout.rows).view(np.complex64)
    real, imaginary = both[::2], 1j * both[1::2]
    in_band = np.hstack([real + imaginary, (real - imaginary)[:, 1:]]).ravel().take(layout.band)
    power = in_band.real**2 + in_band.imag**2
    total = float(np.sum(power * layout.weights))
    if total == 0:
        return 0, np.nan
    logs = (np.log(1 + power) * layout.weights).take(layout.members)
    best = int(np.argmax(np.add.reduceat(logs, layout.starts[:-1]) / layout.sizes))
    strip = layout.members[layout.starts[best] : layout.starts[best + 1]]
    return int(DIRECTIONS[best]), float(np.sum(power[strip] * layout.weights[strip])) / total


def _first_bins(rows: Array, count: int) -> Array:
    """Of each row's Fourier transform, real and imaginary parts in turn. `rows` is overwritten."""
    packed = cv2.dft(rows, rows, cv2.DFT_ROWS)
    return np.hstack([packed[:, :1], np.zeros_like(packed[:, :1]), packed[:, 1 : 2 * count - 1]])


@dataclass(frozen=True)
class _StripLayout:
    window: Array
    columns: int
    rows: int
    band: Array
    weights: Array
    """2 for a bin that also stands for its mirror image, which is not computed."""
    members: Array
    starts: Array
    sizes: Array


@lru_cache(maxsize=3)
def _strip_layout(height: int, width: int) -> _StripLayout:
    across, down = (axis[axis <= BAND[1]] for axis in map(np.fft.rfftfreq, (width, height)))
    u, v = (axis.ravel() for axis in np.meshgrid(across, np.append(down, -down[1:]), indexing="ij"))
    radius = np.hypot(u, v)
    band = np.flatnonzero((radius >= BAND[0]) & (radius <= BAND[1]))
    u, v = u[band], v[band]
    weights = np.where(u > 0, 2, 1).astype(np.float32)
    strips = [
        np.flatnonzero(np.abs(u * np.cos(a) + v * np.sin(a)) <= _STRIP_HALF_WIDTH)
        for a in np.radians(DIRECTIONS)
    ]
    return _StripLayout(
        np.outer(np.hanning(height), np.hanning(width)).astype(np.float32),
        len(across),
        len(down),
        band,
        weights,
        np.concatenate(strips),
        np.cumsum([0, *map(len, strips)]),
        np.array([weights[strip].sum() for strip in strips]),
    )


def global_spectral_share(frame: Frame) -> float:
    """IQF20: the share (0 to 1) of the spectrum within 1.5 decades of its centre, over 5 iris radii.

    The paper gives the outline (after Zuo and Schmid 2009); the constants are reconstructed.
    """
    levels = _log_spectrum(frame)
    centre = np.sum(levels * _DIAMOND * _MIRRORED) / np.sum(_DIAMOND * _MIRRORED)
    return float(np.sum((levels > centre - 1.5) * _MIRRORED)) / _SPECTRUM_SIDE**2


def _log_spectrum(frame: Frame) -> Floats:
    side = round(5 * frame.iris.r)
    square: Array = cv2.medianBlur(frame.square(frame.iris.x, frame.iris.y, side), 3).astype(np.float32)
    sigma = (side / _SPECTRUM_SIDE - 1) / 2
    if sigma > 0:
        square = cv2.GaussianBlur(square, (2 * int(3 * sigma + 0.5) + 1,) * 2, sigma, square)
    small = cv2.resize(square, (_SPECTRUM_SIDE,) * 2, interpolation=cv2.INTER_LINEAR)
    whole, half = _fourier_matrices()
    return np.asarray(np.log10(1 + np.abs(whole @ (small @ half).view(np.complex64))))


@cache
def _fourier_matrices() -> tuple[Array, Array]:
    """The side is a prime, at which two matrix products beat an FFT threefold."""
    whole = np.fft.fft(np.eye(_SPECTRUM_SIDE)).astype(np.complex64)
    return whole, whole[:, :_HALF].copy().view(np.float32)
