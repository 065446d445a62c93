"""Pupil-centre corneal-reflection eye tracking (Rigas and Komogortsev 2015, section 2.1, Eqs. 1 to 5).

Points are arrays of shape (3, samples), in millimetres from the eye's centre of rotation at rest: x to the
person's right, y up, z towards the screen. Directions are (2, samples), in degrees right and up.
"""

from dataclasses import dataclass

import numpy as np

from irispad.core.arrays import Floats

_REFRACTIVE_INDEX = 1.3375  # Of cornea and aqueous humour taken as one medium.

CALIBRATION_TARGETS = np.array([(x, y) for y in (12.0, 0.0, -12.0) for x in (-18.0, 0.0, 18.0)]).T
"""Ours: nine points that span most of the paper's screen."""


@dataclass(frozen=True)
class EyeModel:
    """A spherical cornea. The defaults are textbook adult values; the spreads of `random` are ours."""

    cornea_radius_mm: float = 7.8
    """R of Eqs. 2 and 3."""
    pupil_depth_mm: float = 4.5
    """K of Eq. 1: from the cornea's centre of curvature forward to the pupil."""
    cornea_arm_mm: float = 5.3
    """From the centre of rotation forward to the cornea's centre of curvature."""
    kappa_x_deg: float = 5.0
    kappa_y_deg: float = 1.5
    """From the optical axis to the visual axis."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> "EyeModel":
        typical = [
            cls.cornea_radius_mm,
            cls.pupil_depth_mm,
            cls.cornea_arm_mm,
            cls.kappa_x_deg,
            cls.kappa_y_deg,
        ]
        return cls(*rng.normal(typical, [0.25, 0.3, 0.5, 1.5, 1.0]))

    def centres(self, gaze_deg: Floats) -> tuple[Floats, Floats]:
        """The cornea's centre c and the pupil's centre p, which are K apart (Eq. 1)."""
        optical_axis = direction(gaze_deg - np.array([[self.kappa_x_deg], [self.kappa_y_deg]]))
        return self.cornea_arm_mm * optical_axis, (self.cornea_arm_mm + self.pupil_depth_mm) * optical_axis


@dataclass(frozen=True)
class Rig:
    """The camera's nodal point o and the light l. Ours: a desktop tracker below the paper's screen."""

    camera_mm: tuple[float, float, float] = (0.0, -170.0, 500.0)
    light_mm: tuple[float, float, float] = (70.0, -170.0, 500.0)

    @property
    def camera(self) -> Floats:
        return np.array(self.camera_mm)[:, None]

    @property
    def light(self) -> Floats:
        return np.array(self.light_mm)[:, None]

    def image(self, points: Floats) -> Floats:
        """Project through o (Eqs. 4 and 5), upright, in millimetres at the eye; shape (2, samples)."""
        distance = np.linalg.norm(self.camera)
        forward = -self.camera[:, 0] / distance
        right = np.cross(forward, (0.0, 1.0, 0.0))
        right /= np.linalg.norm(right)
        rays = points - self.camera
        return np.asarray(np.array([right, np.cross(right, forward)]) @ rays * (distance / (forward @ rays)))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt(np.sum(vectors**2, axis=0)))


def direction(angles_deg: Floats) -> Floats:
    """Unit vectors towards points of a flat screen that are seen at these angles."""
    return unit(np.vstack([np.tan(np.radians(angles_deg)), np.ones(angles_deg.shape[1])]))


def reflection_point(cornea: Floats, radius_mm: float, rig: Rig) -> Floats:
    """q of Eq. 2: where the cornea's normal halves the angle between the light and the camera."""
    point = cornea
    # Each round gains two digits, since the cornea is some seventy times smaller than its distance.
    for _ in range(3):
        point = cornea + radius_mm * unit(unit(rig.light - point) + unit(rig.camera - point))
    return point


def refraction_point(cornea: Floats, pupil: Floats, eye: EyeModel, rig: Rig) -> Floats:
    """r of Eq. 3: where the ray from the pupil's centre leaves the cornea for the camera, by Snell's law."""
    radius, distance = eye.cornea_radius_mm, np.linalg.norm(rig.camera - cornea, axis=0).mean()
    to_camera, to_pupil = unit(rig.camera - cornea), unit(pupil - cornea)
    cosine = np.sum(to_camera * to_pupil, axis=0)
    # Trace rays in from the camera, by their angle at c, to where they meet the pupil's sphere; then invert.
    entry = np.linspace(0, np.arcsin(eye.pupil_depth_mm / radius), 512)
    incidence = entry + np.arctan2(radius * np.sin(entry), distance - radius * np.cos(entry))
    refracted = np.arcsin(np.sin(incidence) / _REFRACTIVE_INDEX)
    reached = entry - refracted + np.arcsin(radius / eye.pupil_depth_mm * np.sin(refracted))
    angle = np.interp(np.arccos(np.clip(cosine, -1, 1)), reached, entry)
    sideways = (to_pupil - cosine * to_camera) / np.sqrt(np.maximum(1 - cosine**2, 1e-18))
    return np.asarray(cornea + radius * (np.cos(angle) * to_camera + np.sin(angle) * sideways))


def glint_image(eye: EyeModel, gaze_deg: Floats, rig: Rig) -> Floats:
    """u of Eq. 4."""
    return rig.image(reflection_point(eye.centres(gaze_deg)[0], eye.cornea_radius_mm, rig))


def pupil_image(eye: EyeModel, gaze_deg: Floats, rig: Rig) -> Floats:
    """v of Eq. 5."""
    return rig.image(refraction_point(*eye.centres(gaze_deg), eye, rig))


def pupil_glint(eye: EyeModel, gaze_deg: Floats, rig: Rig) -> Floats:
    """v - u of a bare eye, the vector that a tracker maps to gaze."""
    return pupil_image(eye, gaze_deg, rig) - glint_image(eye, gaze_deg, rig)


@dataclass(frozen=True, eq=False)
class Calibration:
    """A quadratic map from pupil-glint vectors to gaze, fitted to the nine targets by least squares."""

    vectors: Floats
    """What the tracker saw at `CALIBRATION_TARGETS`: the calibration map of the paper's Fig. 3."""

    def gaze(self, vectors: Floats) -> Floats:
        coefficients = np.linalg.lstsq(self._terms(self.vectors).T, CALIBRATION_TARGETS.T)[0]
        return np.asarray(coefficients.T @ self._terms(vectors))

    def _terms(self, vectors: Floats) -> Floats:
        x, y = vectors - self.vectors.mean(axis=1, keepdims=True)
        return np.array([np.ones_like(x), x, y, x * x, x * y, y * y])
