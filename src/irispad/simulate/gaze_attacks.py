"""Simulated attacks on an eye tracker, each made from one bona fide recording.

No real print attack was at hand to check these against; the ranges are ours, and were not fitted to the
paper's results.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from irispad.core.arrays import Floats
from irispad.core.errors import NoResponseError
from irispad.gaze.recording import Recording
from irispad.simulate import pccr
from irispad.simulate.cutout_print import CutoutPrint
from irispad.simulate.fields import log_uniform
from irispad.simulate.fixations import wander
from irispad.simulate.tracker_noise import noise_like, noise_spectrum

_RIG = pccr.Rig()
_FEWEST_SAMPLES = 8
_FIXATION_ERROR_DEG = 0.15
_EDGE_FLICKER_MM = 0.09
_ATTEMPTS = 20


@dataclass(frozen=True, eq=False)
class Attacker:
    """A person with a print, and the tracker's calibration on their bare eye and through the print."""

    eye: pccr.EyeModel
    paper: CutoutPrint
    head_error_deg: float
    """How closely the head comes back to where it should be."""
    bare: pccr.Calibration
    covered: pccr.Calibration

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Attacker":
        eye, paper, head_error = (
            pccr.EyeModel.random(rng),
            CutoutPrint.random(rng),
            log_uniform(rng, 0.1, 1.0),
        )
        targets = pccr.CALIBRATION_TARGETS
        gaze = targets + rng.normal(0, _FIXATION_ERROR_DEG, targets.shape)
        head = paper.head_turn(eye, targets) + rng.normal(0, head_error, targets.shape)
        bare, covered = pccr.pupil_glint(eye, gaze, _RIG), paper.pupil_glint(eye, gaze, head, _RIG)[0]
        return cls(eye, paper, head_error, pccr.Calibration(bare), pccr.Calibration(covered))


def print_attack(live: Recording, rng: np.random.Generator, calibrated_through_print: bool) -> Recording:
    """What a tracker reports when the eye of `live` makes the same movements behind a print.

    An attacker whose print hides the glint most of the time tries another.
    """
    count, rate = len(live), live.rate_hz
    spectrum = _spectrum(live)
    for _ in range(_ATTEMPTS):
        attacker = Attacker.random(rng)
        # The head sways on its rest, and the eye turns against it to stay on the target.
        head = log_uniform(rng, 0.01, 0.1) * wander(rng, count, rate, memory_s=2.0, smooth_s=0.1)
        head += rng.normal(0, attacker.head_error_deg, (2, 1))
        slip = log_uniform(rng, 0.001, 0.02) * wander(rng, count, rate, memory_s=10.0, smooth_s=0.3)
        # A cut edge is found less exactly than a pupil's, but passes the same filters in the tracker.
        mm_per_deg = np.radians(attacker.eye.pupil_depth_mm)
        fraying = log_uniform(rng, 0.5, 5) * mm_per_deg * noise_like(spectrum, count, rng)
        gaze = np.nan_to_num(live.position)
        vector, clearance = attacker.paper.pupil_glint(attacker.eye, gaze, head, _RIG, slip + fraying)
        # The tracker loses a glint that is half covered, and near that point it comes and goes.
        hidden = clearance < _EDGE_FLICKER_MM * wander(rng, count, rate, memory_s=0.01)[0]
        if hidden.mean() < 0.5:
            break
    position = (attacker.covered if calibrated_through_print else attacker.bare).gaze(vector)
    position[:, hidden | live.lost | (np.abs(position) > 90).any(axis=0)] = np.nan
    return live.with_position(position)


def artificial_eye(live: Recording, rng: np.random.Generator) -> Recording:
    """A rigid replica aimed about as well as `live` is: in a hand, on a motor or on a stand."""
    count, rate = len(live), live.rate_hz
    spectrum = _spectrum(live)
    eye = pccr.EyeModel.random(rng)
    aim = np.nanmedian(live.position, axis=1, keepdims=True) + rng.normal(
        0, log_uniform(rng, 0.05, 1), (2, 1)
    )
    if (mount := rng.random()) < 0.25:
        turn = log_uniform(rng, 0.05, 0.5) * wander(rng, count, rate, memory_s=2.0, smooth_s=0.15)
        turn += log_uniform(rng, 0.003, 0.1) * _vibration(rng, count, rate, rng.uniform(7, 12))
    elif mount < 0.5:
        phase = 2 * np.pi * log_uniform(rng, 0.03, 5) / rate * np.arange(count)
        turn = log_uniform(rng, 0.03, 1) * np.sin(phase + rng.uniform(0, 2 * np.pi, (2, 1)))
    else:
        turn = log_uniform(rng, 0.001, 0.03) * wander(rng, count, rate, memory_s=10.0, smooth_s=0.3)
        turn += log_uniform(rng, 0.0005, 0.01) * _vibration(rng, count, rate, rng.uniform(10, 60))
    calibration = pccr.Calibration(pccr.pupil_glint(eye, pccr.CALIBRATION_TARGETS, _RIG))
    position = calibration.gaze(pccr.pupil_glint(eye, aim + turn, _RIG))
    # A replica's pupil and glint may be sharper or duller than an eye's, and the tracker's filter may be off.
    noise = log_uniform(rng, 0.3, 5) * noise_like(spectrum, count, rng)
    if rng.random() < 0.5:
        noise = noise.std(axis=1, keepdims=True) * wander(
            rng, count, rate, memory_s=log_uniform(rng, 0.0003, 0.03)
        )
    return live.with_position(position + noise)


def _vibration(rng: np.random.Generator, count: int, rate_hz: float, frequency_hz: float) -> Floats:
    """A narrow band of unit spread."""
    phase = 2 * np.pi * frequency_hz / rate_hz * np.arange(count)
    in_phase, quadrature = (wander(rng, count, rate_hz, memory_s=0.2, smooth_s=0.03) for _ in range(2))
    return np.asarray(in_phase * np.cos(phase) + quadrature * np.sin(phase))


def _spectrum(live: Recording) -> Floats:
    if np.count_nonzero(~live.lost) < _FEWEST_SAMPLES:
        raise NoResponseError("too few valid samples to simulate an attack from")
    return noise_spectrum(live)


GAZE_ATTACKS: dict[str, Callable[[Recording, np.random.Generator], Recording]] = {
    "print_sas1": partial(print_attack, calibrated_through_print=True),
    "print_sas2": partial(print_attack, calibrated_through_print=False),
    "artificial_eye": artificial_eye,
}
"""By species. Each takes an evenly sampled recording."""
