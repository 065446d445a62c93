"""Other recordings that the same living eye might have given, so that a few people stand for many.

The ranges are ours.
"""

import numpy as np

from irispad.gaze.recording import Recording
from irispad.simulate.fields import log_uniform
from irispad.simulate.fixations import Fixator, generate_fixation
from irispad.simulate.tracker_noise import noise_like, noise_spectrum

_DROOPING_SHARE = 0.2
_INTRUDING_SHARE = 0.2
_DROPPING_SHARE = 0.15


def another_session(live: Recording, rng: np.random.Generator) -> Recording:
    """The same movements, perhaps mirrored, under another calibration and a little less cleanly tracked."""
    count, spectrum = len(live), noise_spectrum(live)
    centre = np.nanmedian(live.position, axis=1, keepdims=True)
    turn = rng.uniform(0, 2 * np.pi)
    offset = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) @ centre
    gain = rng.lognormal(0, 0.15) * rng.lognormal(0, 0.08, (2, 1)) * rng.choice([-1, 1], (2, 1))
    position = (live.position - centre) * gain + offset * rng.lognormal(0, 0.2)
    position += log_uniform(rng, 0.3, 5) * spectrum[:, -1:] * rng.standard_normal((2, count))
    if rng.random() < _INTRUDING_SHARE:
        # Many healthy people glance aside and back as they fixate: saccadic intrusions.
        person = Fixator(
            drift_deg=0,
            microsaccades_hz=1.5,
            amplitude_deg=rng.uniform(0.3, 1.2),
            accuracy_deg=0,
            noise_deg=0,
        )
        position += generate_fixation(rng, live.seconds, live.rate_hz, person).position
    if rng.random() < _DROOPING_SHARE:
        # A lid or lashes over the top of the pupil push its centre down and make it unsteady along one line.
        depth = rng.uniform(0.2, 1)
        unsteady = 3.5 + 6 * noise_like(spectrum, count, rng)[1]
        position = position + depth * np.array([[rng.normal(0, 0.3)], [-1]]) * unsteady
    if rng.random() < _DROPPING_SHARE:
        start = rng.integers(count)
        position[:, start : start + live.samples_in(rng.uniform(1, 20))] = np.nan
    return live.with_position(position)
