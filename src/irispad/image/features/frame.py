"""An image with its circles, and the intermediate results that features share."""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

from irispad.core.arrays import Array, Floats
from irispad.image.geometry import Circle, Eye, mirrored_crop
from irispad.image.occlusion_mask import Annulus

_BAND_PIXELS = 640 * 120
_TALLEST_KERNEL = 8
_PATCH = 64
_RING_EDGES = (0, 6, 22, 32)
_BIN_RADII = np.hypot(*np.meshgrid(np.fft.rfftfreq(_PATCH, 1 / _PATCH), np.fft.fftfreq(_PATCH, 1 / _PATCH)))
# The half spectrum stands for the whole: all columns but the first and last have a mirror image.
_MIRRORED = np.r_[1, np.full(_PATCH // 2 - 1, 2), 1]
_RINGS = (
    np.stack(
        [
            ((_RING_EDGES[ring] < _BIN_RADII) & (_RING_EDGES[ring + 1] >= _BIN_RADII)) * _MIRRORED
            for ring in range(3)
        ],
        -1,
    ).reshape(-1, 3)
    / _PATCH**2
)


class Frame:
    """Grey levels from 0 to 255, neither enhanced nor rescaled. Each intermediate is computed at most once.

    Sums of neighbours are `int16`, indexed by their top left pixel, wherever they fit inside the image.
    """

    def __init__(self, pixels: Array, eye: Eye | None) -> None:
        self.pixels = pixels
        self._eye = eye
        self._own_rows: int | None = None
        self._rows_elsewhere = 0

    def bands(self) -> Iterator["Frame"]:
        """Overlapping runs of rows, small enough that their sums stay in the processor's cache.

        A `mean_square_difference` or `mean_absolute_difference` of the frame is the sum of its bands'.
        """
        height, width = self.pixels.shape
        step, overlap = max(_TALLEST_KERNEL, _BAND_PIXELS // width), _TALLEST_KERNEL - 1
        for top in range(0, max(1, height - overlap), step):
            band = Frame(self.pixels[top : top + step + overlap], None)
            band._own_rows = step if top + step + overlap < height else None
            band._rows_elsewhere = height - len(band.pixels)
            yield band

    def mean_square_difference(self, first: Array, second: Array) -> float:
        return self._mean_difference(first, second, cv2.NORM_L2SQR)

    def mean_absolute_difference(self, first: Array, second: Array) -> float:
        return self._mean_difference(first, second, cv2.NORM_L1)

    def _mean_difference(self, first: Array, second: Array, norm: int) -> float:
        rows, columns = first.shape
        total = cv2.norm(first[: self._own_rows], second[: self._own_rows], norm)
        return total / int((rows + self._rows_elsewhere) * columns)

    @property
    def has_eye(self) -> bool:
        return self._eye is not None

    @property
    def pupil(self) -> Circle:
        assert self._eye is not None
        return self._eye.pupil

    @property
    def iris(self) -> Circle:
        assert self._eye is not None
        return self._eye.iris

    def square(self, x: float, y: float, side: int) -> Array:
        """The square of `side` pixels centred on a point, mirrored where it leaves the frame."""
        return mirrored_crop(self.pixels, round(x - side / 2), round(y - side / 2), side, side)

    @cached_property
    def signed(self) -> Array:
        return self.pixels.astype(np.int16)

    @cached_property
    def sums_5x5(self) -> Array:
        across = self.sums_of_4_across[:, :-1] + self.signed[:, 4:]
        return np.asarray(sums_down(across, 4)[:-1] + across[4:])

    @cached_property
    def sums_of_3_across(self) -> Array:
        return np.asarray(self.signed[:, :-2] + self.signed[:, 1:-1] + self.signed[:, 2:])

    @cached_property
    def sums_of_3_down(self) -> Array:
        return np.asarray(self.signed[:-2] + self.signed[1:-1] + self.signed[2:])

    @cached_property
    def sums_of_4_across(self) -> Array:
        return np.asarray(self.sums_of_3_across[:, :-1] + self.signed[:, 3:])

    @cached_property
    def sums_of_8_across(self) -> Array:
        return np.asarray(self.sums_of_4_across[:, :-4] + self.sums_of_4_across[:, 4:])

    @cached_property
    def annulus(self) -> Annulus:
        return Annulus(self.pixels, self.pupil, self.iris)

    @property
    def patch_centres(self) -> list[tuple[float, float]]:
        """Of the two 64x64 patches, midway across the iris on either side of the pupil."""
        reach = (self.pupil.r + self.iris.r) / 2
        return [(self.pupil.x - reach, self.pupil.y), (self.pupil.x + reach, self.pupil.y)]

    @cached_property
    def ring_sums(self) -> Floats:
        """F1, F2, F3 (rows) of both patches: Fourier magnitude in rings to 6, 22 and 32 bins, per pixel."""
        patches = np.array([self.square(x, y, _PATCH) for x, y in self.patch_centres], dtype=np.float64)
        return np.asarray((np.abs(np.fft.rfft2(patches)).reshape(2, -1) @ _RINGS).T)


def sums_down(values: Array, count: int) -> Array:
    """Sums of `count` (a power of two) consecutive rows."""
    step = 1
    while step < count:
        values, step = values[:-step] + values[step:], 2 * step
    return values
