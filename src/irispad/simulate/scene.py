"""What stands before a camera: light levels, and where the eye is in them."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle, Eye
from irispad.simulate.fields import Rng, blurred, disc, ramp

GLINT_LEVEL = 2.5
_LARGEST_USEFUL_RADIUS = 140.0


@dataclass(frozen=True, eq=False)
class Scene:
    """`light` is 1 where the camera saturates; a glint lies above that, so it stays white in dim frames."""

    light: Array
    pupil: Circle
    iris: Circle
    visible: Array
    """From 0 to 1: where the iris is not covered."""

    @classmethod
    def of(cls, pixels: Array, eye: Eye) -> Self:
        """The scene behind a bona fide capture."""
        light = pixels.astype(np.float32) / 255
        scene = cls(light, eye.pupil, eye.iris, eye.mask.astype(np.float32))
        window = scene.window(1.0)
        near = light[window]
        width = 2 * int(0.12 * eye.iris.r) + 1
        peaks = cv2.morphologyEx(near, cv2.MORPH_TOPHAT, np.ones((width, width), np.uint8))
        top = max(0.8, float(near.max()))
        cornea = disc(near.shape, scene.within(window).iris._replace(r=0.8 * eye.iris.r))
        near += (GLINT_LEVEL - 1) * ramp(near, top - 0.06, top - 0.02) * (peaks > 0.35) * cornea
        return scene

    @property
    def shape(self) -> tuple[int, ...]:
        return self.light.shape

    def lit(self, light: Array) -> Self:
        return replace(self, light=np.asarray(light, np.float32))

    def pixels(self) -> Array:
        """As a flawless 8-bit camera sees it."""
        return cv2.convertScaleAbs(np.maximum(self.light, 0), alpha=255)

    def window(self, radii: float, radii_down: float | None = None) -> tuple[slice, slice]:
        """The part of the frame within so many iris radii of the iris's centre."""
        across, down = radii * self.iris.r, (radii_down or radii) * self.iris.r
        return (
            slice(max(0, int(self.iris.y - down)), max(2, int(self.iris.y + down) + 1)),
            slice(max(0, int(self.iris.x - across)), max(2, int(self.iris.x + across) + 1)),
        )

    def within(self, window: tuple[slice, slice]) -> Self:
        left, top = -window[1].start, -window[0].start
        return type(self)(
            self.light[window],
            self.pupil.shifted(left, top),
            self.iris.shifted(left, top),
            self.visible[window],
        )

    def patched(self, window: tuple[slice, slice], part: "Scene") -> Self:
        """The inverse of `within`, taking the part's light and geometry."""
        light, visible = self.light.copy(), self.visible.copy()
        light[window], visible[window] = part.light, part.visible
        left, top = window[1].start, window[0].start
        return type(self)(light, part.pupil.shifted(left, top), part.iris.shifted(left, top), visible)

    def iris_level(self) -> float:
        """The visible iris's mean light."""
        return float(np.sum(np.minimum(self.light, 1) * self.visible) / max(1.0, float(self.visible.sum())))

    def warped(
        self, matrix: Array, size: tuple[int, int] | None = None, border: int = cv2.BORDER_REFLECT_101
    ) -> Self:
        """After a 2x3 transform that keeps circles nearly round, at `size` (width, height)."""
        size = size or (self.shape[1], self.shape[0])
        scale = float(np.sqrt(abs(np.linalg.det(matrix[:, :2]))))
        source = blurred(self.light, 0.45 / scale) if scale < 0.7 else self.light
        return type(self)(
            cv2.warpAffine(source, matrix, size, flags=cv2.INTER_LINEAR, borderMode=border),
            self.pupil.transformed(matrix),
            self.iris.transformed(matrix),
            cv2.warpAffine(self.visible, matrix, size, flags=cv2.INTER_LINEAR),
        )

    def scaled(self, factor: float) -> Self:
        height, width = self.shape
        size = max(2, round(width * factor)), max(2, round(height * factor))
        across, down = size[0] / width, size[1] / height
        # Cubic would ring around glints, which lie far above their surroundings.
        how = cv2.INTER_AREA if factor < 0.75 else cv2.INTER_LINEAR
        return type(self)(
            cv2.resize(self.light, size, interpolation=how),
            self.pupil.resized(across, down),
            self.iris.resized(across, down),
            cv2.resize(self.visible, size, interpolation=cv2.INTER_LINEAR),
        )

    def trimmed(self) -> Self:
        """Without the surroundings and the resolution that the detector network never sees."""
        near = self.within(self.window(3.2, 2.6))
        return (
            near.scaled(_LARGEST_USEFUL_RADIUS / near.iris.r)
            if near.iris.r > _LARGEST_USEFUL_RADIUS
            else near
        )

    def held(self, rng: Rng) -> Self:
        """As a flat copy held by hand: a little nearer or farther, turned and tilted."""
        centre = np.array([self.iris.x, self.iris.y])
        matrix: Array = np.array(
            cv2.getRotationMatrix2D(centre.tolist(), rng.normal(0, 3), rng.uniform(0.92, 1.12))
        )
        matrix[:, :2] += rng.normal(0, 0.015, (2, 2))
        matrix[:, 2] = centre + rng.normal(0, 0.05 * self.iris.r, 2) - matrix[:, :2] @ centre
        return self.warped(matrix)
