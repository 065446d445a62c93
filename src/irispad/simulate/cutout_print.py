"""A printed iris with its pupil cut out, worn on a patch before a living eye (the paper's section 2.2).

The tracker takes the hole for the pupil, while the glint still comes from the cornea behind it. The hole
moves with the head and not with the eye; everything else follows from that. The paper gives no dimensions,
so every range here is ours.
"""

from dataclasses import dataclass

import numpy as np

from irispad.core.arrays import Floats
from irispad.simulate import pccr
from irispad.simulate.fields import log_uniform

_GLINT_RADIUS_MM = 0.3
_PUPIL_RADIUS_MM = 2.0
_EDGE_WAVES = np.arange(2, 14)[:, None]
_EDGE_ANGLES = np.linspace(-np.pi, np.pi, 361)


@dataclass(frozen=True, eq=False)
class CutoutPrint:
    gap_mm: float
    """From the cornea's apex to the paper."""
    hole_radius_mm: float
    misplacement_mm: Floats
    """Shape (2, 1): from where the camera would see the pupil of the eye looking at the target."""
    edge_mm: Floats
    """Shape (2, waves, 1): cosine and sine amplitudes of the cut's departure from a circle."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> "CutoutPrint":
        """From a careful attacker's print (placed within 0.05 mm) to a careless one's."""
        return cls(
            gap_mm=rng.uniform(2, 7),
            hole_radius_mm=rng.uniform(1.5, 3),
            misplacement_mm=rng.normal(0, log_uniform(rng, 0.05, 0.6), (2, 1)),
            edge_mm=rng.normal(0, log_uniform(rng, 0.02, 0.2), (2, *_EDGE_WAVES.shape)) / _EDGE_WAVES,
        )

    def arm_mm(self, eye: pccr.EyeModel) -> float:
        """From the eye's centre of rotation to the paper."""
        return eye.cornea_arm_mm + eye.cornea_radius_mm + self.gap_mm

    def head_turn(self, eye: pccr.EyeModel, targets_deg: Floats) -> Floats:
        """The least turn of the head that lets the eye see each target through the hole."""
        reach = np.degrees(np.arctan((self.hole_radius_mm + _PUPIL_RADIUS_MM) / self.arm_mm(eye)))
        eccentricity = np.maximum(np.hypot(*targets_deg), reach)
        return np.asarray(targets_deg * (1 - reach / eccentricity))

    def hole_image(self, eye: pccr.EyeModel, head_deg: Floats, rig: pccr.Rig) -> Floats:
        """The hole's centre as the camera sees it. It lies over the pupil, or no tracker would lock on."""
        seen = pccr.refraction_point(*eye.centres(np.zeros((2, 1))), eye, rig)
        ray = rig.camera - seen
        x, y, z = seen + ray * (self.arm_mm(eye) - seen[2]) / ray[2] + np.vstack([self.misplacement_mm, [0]])
        yaw, pitch = np.radians(head_deg)
        y, z = y * np.cos(pitch) + z * np.sin(pitch), z * np.cos(pitch) - y * np.sin(pitch)
        return rig.image(np.array([x * np.cos(yaw) + z * np.sin(yaw), y, z * np.cos(yaw) - x * np.sin(yaw)]))

    def pupil_glint(
        self,
        eye: pccr.EyeModel,
        gaze_deg: Floats,
        head_deg: Floats,
        rig: pccr.Rig,
        shift_mm: Floats | float = 0.0,
    ) -> tuple[Floats, Floats]:
        """The tracker's vector, and how far inside the hole's edge the glint's centre lies, in millimetres.

        `shift_mm` moves the hole: the patch slipping, or the edge being found elsewhere.
        """
        vector = self.hole_image(eye, head_deg, rig) + shift_mm - pccr.glint_image(eye, gaze_deg, rig)
        waves = _EDGE_WAVES * _EDGE_ANGLES
        outline = np.sum(self.edge_mm[0] * np.cos(waves) + self.edge_mm[1] * np.sin(waves), axis=0)
        edge = self.hole_radius_mm + np.interp(np.arctan2(-vector[1], -vector[0]), _EDGE_ANGLES, outline)
        clearance = edge - np.hypot(*vector)
        # The centroid of a glint that is partly covered lies nearer the hole's centre.
        inward = np.clip((_GLINT_RADIUS_MM - clearance) / 2, 0, _GLINT_RADIUS_MM)
        return vector - pccr.unit(vector) * inward, clearance
