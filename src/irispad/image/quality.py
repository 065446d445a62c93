"""Quality measures that follow the definitions of ISO/IEC 29794-6:2015, and what to do about poor ones."""

from collections.abc import Mapping

import cv2
import numpy as np

from irispad.core.arrays import Array, Flags
from irispad.image.geometry import Circle, Eye
from irispad.image.occlusion_mask import Annulus
from irispad.image.views import eye_view

_KERNEL_CORNER = [[0, 1, 1, 2, 2], [1, 2, 4, 5, 5], [1, 4, 5, 3, 0], [2, 5, 3, -12, -24], [2, 5, 0, -24, -40]]
SHARPNESS_KERNEL = np.pad(np.array(_KERNEL_CORNER, np.float32), (0, 4), "reflect")
_HALF_SHARP_POWER = 1_800_000
_BOUNDARY_RAYS = 128

MEASURES = (
    "usable_iris_area",
    "iris_sclera_contrast",
    "iris_pupil_contrast",
    "pupil_circularity",
    "grey_scale_utilisation",
    "iris_radius",
    "pupil_dilation",
    "concentricity",
    "margin_adequacy",
    "sharpness",
    "iris_focus",
)
_ADVICE = {
    "iris_focus": (32, "too blurred: hold still at the camera's focus"),
    "iris_radius": (80, "iris too small: move closer"),
    "usable_iris_area": (70, "iris too occluded: open the eye wider"),
    "margin_adequacy": (80, "iris too near the frame's edge: centre the eye"),
    "iris_pupil_contrast": (30, "too little contrast: check the light, and remove glasses"),
    "grey_scale_utilisation": (6, "too few grey levels: check the exposure"),
}


def quality_measures(pixels: Array, eye: Eye | None) -> dict[str, float]:
    """All of `MEASURES`: 0 to 100 but for radius (pixels) and grey scale (bits); NaN where undefined."""
    found = {"grey_scale_utilisation": grey_scale_utilisation(pixels), "sharpness": sharpness(pixels)}
    if eye:
        pupil, iris = eye.pupil, eye.iris
        levels = _RegionLevels(pixels, eye)
        found |= {
            "usable_iris_area": usable_iris_area(pixels, eye),
            "iris_sclera_contrast": levels.iris_sclera_contrast(),
            "iris_pupil_contrast": levels.iris_pupil_contrast(),
            "pupil_circularity": pupil_circularity(pixels, pupil),
            "iris_radius": iris.r,
            "pupil_dilation": 100 * pupil.r / iris.r,
            "concentricity": 100 * max(0.0, 1 - float(np.hypot(pupil.x - iris.x, pupil.y - iris.y)) / iris.r),
            "margin_adequacy": margin_adequacy(pixels.shape, iris),
            "iris_focus": iris_focus(eye_view(pixels, iris)),
        }
    return {name: found.get(name, np.nan) for name in MEASURES}


def advice(quality: Mapping[str, float]) -> list[str]:
    """What to change, for each given measure that is under its recommended value."""
    return [text for name, (least, text) in _ADVICE.items() if quality.get(name, np.nan) < least]


def usable_iris_area(pixels: Array, eye: Eye) -> float:
    """The share of the annulus free of lids, lashes and reflections. What leaves the frame is not usable."""
    annulus = Annulus(pixels, eye.pupil, eye.iris)
    usable = annulus.inside & eye.mask[annulus.window] & (annulus.pixels < 250)
    return min(100.0, 100 * np.count_nonzero(usable) / (np.pi * (eye.iris.r**2 - eye.pupil.r**2)))


def grey_scale_utilisation(pixels: Array) -> float:
    """Entropy of the frame's histogram, in bits."""
    shares = cv2.calcHist([pixels], [0], None, [256], [0, 256]).astype(float) / pixels.size
    return float(np.sum(shares[shares > 0] * np.log2(1 / shares[shares > 0])))


def margin_adequacy(shape: tuple[int, ...], iris: Circle) -> float:
    """100 when the iris has 0.6 radii of room on both sides and 0.2 above and below."""
    beside = min(iris.x, shape[1] - iris.x) - iris.r
    above = min(iris.y, shape[0] - iris.y) - iris.r
    return float(100 * np.clip(min(beside / (0.6 * iris.r), above / (0.2 * iris.r)), 0, 1))


def sharpness(pixels: Array) -> float:
    """The standard's band-pass power on every fourth row and column of the frame, squashed to 0 to 100."""
    responses = cv2.filter2D(pixels, cv2.CV_32F, SHARPNESS_KERNEL)[4:-4:4, 4:-4:4]
    power = float(np.mean(responses.astype(float) ** 2))
    return 100 * power**2 / (power**2 + _HALF_SHARP_POWER**2)


def iris_focus(view: Array) -> float:
    """Ours, not the standard's: fine detail as a percentage of coarse detail, in an `eye_view`.

    Unlike `sharpness` it depends on neither the iris's size nor the exposure.
    """
    fine = cv2.pyrDown(view.astype(np.float32))
    coarse = cv2.pyrDown(cv2.pyrDown(fine))
    fine_detail, coarse_detail = (
        cv2.norm(cv2.Laplacian(level, -1)) / level.shape[0] for level in (fine, coarse)
    )
    return min(100.0, 100 * fine_detail / max(coarse_detail, 1e-6))


def pupil_circularity(pixels: Array, pupil: Circle) -> float:
    """100 less the power in the first 16 harmonics of the pupil's outline."""
    angles = np.linspace(0, 2 * np.pi, _BOUNDARY_RAYS, endpoint=False)[:, None]
    radii = np.linspace(0.6, 1.4, 41)
    columns, rows = pupil.x + pupil.r * radii * np.cos(angles), pupil.y + pupil.r * radii * np.sin(angles)
    rays = cv2.remap(
        pixels,
        columns.astype(np.float32),
        rows.astype(np.float32),
        cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )
    # Capped at the iris's level, so that a glint is no edge.
    capped = cv2.GaussianBlur(np.minimum(rays, np.median(rays[:, -8:])).astype(np.float32), (0, 0), 1.2)
    outline = radii[1 + np.argmax(capped[:, 2:] - capped[:, :-2], axis=1)]
    return max(0.0, 100 - float(np.sum(np.abs(np.fft.fft(outline)[1:17]) ** 2)) / _BOUNDARY_RAYS)


class _RegionLevels:
    """Median grey levels of the uncovered pupil, iris and sclera."""

    def __init__(self, pixels: Array, eye: Eye) -> None:
        around = Annulus(pixels, eye.pupil, eye.iris._replace(r=1.2 * eye.iris.r))
        self._pixels, visible = around.pixels, eye.mask[around.window]
        from_iris, middle = around.iris.distances(visible.shape), (eye.pupil.r + eye.iris.r) / 2
        self._pupil = self._median(around.from_pupil <= 0.8 * eye.pupil.r)
        self._inner_iris = self._median(
            visible & (around.from_pupil >= 1.1 * eye.pupil.r) & (around.from_pupil <= middle)
        )
        outer_iris = visible & (from_iris >= middle) & (from_iris <= 0.9 * eye.iris.r)
        self._outer_iris = self._median(outer_iris)
        # No mask covers the sclera, so it is taken to the sides, on rows where the iris shows.
        beside = (np.abs(np.arange(len(visible)) - around.iris.y) < 0.5 * eye.iris.r) & outer_iris.any(axis=1)
        self._sclera = self._median(
            beside[:, None] & (from_iris >= 1.1 * eye.iris.r) & (from_iris <= 1.2 * eye.iris.r)
        )

    def _median(self, region: Flags) -> float:
        return float(np.median(self._pixels[region])) if region.any() else np.nan

    def iris_sclera_contrast(self) -> float:
        if self._pupil >= min(self._outer_iris, self._sclera):
            return 0.0
        span = self._sclera + self._outer_iris - 2 * self._pupil
        return float(np.maximum(0, 100 * (self._sclera - self._outer_iris) / span))

    def iris_pupil_contrast(self) -> float:
        weber = np.maximum(0, (self._inner_iris - self._pupil) / (20 + self._pupil))
        return float(100 * weber / (0.75 + weber))
