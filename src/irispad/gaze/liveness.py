"""The vector that `oculomotor` judges: the paper's features and the eye's dynamics, with blinks cut out."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from irispad.core.arrays import Floats
from irispad.core.errors import NoResponseError
from irispad.gaze.blinks import blink_samples
from irispad.gaze.dynamics import DYNAMICS_NAMES, dynamics
from irispad.gaze.features import FEATURE_NAMES, unit_features
from irispad.gaze.recording import Recording
from irispad.gaze.units import Units, whole_blocks

LIVENESS_NAMES = (*FEATURE_NAMES, "offset", *DYNAMICS_NAMES)

# Ours: the paper's features span decades, so each is logarithmic above about a live eye's small values.
_KNEES = {"LUC_avg": 0.3, "LUC_std": 0.02, "LUP": 0.1, "LUV": 1e-5, "LUS": 10.0, "LUI": 0.01}
_FEATURE_KNEES = np.array([_KNEES.get(name[:7]) or _KNEES[name[:3]] for name in FEATURE_NAMES])
_OFFSET_KNEE_DEG = 0.5
_LEAST_OPEN_SHARE = 0.3


def liveness_vector(
    recording: Recording, window_s: float, find_units: Callable[[Recording], Units], floor_deg: float
) -> Floats:
    """The median over windows of about `window_s`, so that length does not change the measure."""
    blinks = blink_samples(recording)
    dropouts = recording.lost & ~blinks
    opened = recording.with_position(np.where(blinks, np.nan, recording.position))
    count = max(1, round(recording.seconds / window_s))
    vectors = []
    for start, stop in pairwise(np.linspace(0, len(recording), count + 1).astype(int)):
        window = opened.part(start, stop)
        valid = window.position[:, ~window.lost]
        if valid.shape[1] >= max(1, _LEAST_OPEN_SHARE * len(window)):
            # A noisy tracker never falls under the I-VT threshold, but its eye can still be judged.
            units = find_units(window) or whole_blocks(window)
            paper = unit_features(window, units, floor_deg, dropouts[start:stop]) / _FEATURE_KNEES
            offset = np.hypot(*np.median(valid, axis=1)) / _OFFSET_KNEE_DEG
            vectors.append([*np.arcsinh([*paper, offset]), *dynamics(window)])
    if 2 * len(vectors) <= count:
        raise NoResponseError("too little of the recording is left between blinks")
    return np.asarray(np.median(vectors, axis=0))


def wandering(vectors: Floats) -> Floats:
    """The log of how much further gaze gets in 250 ms, or overall, than in 25 ms; 0 for a still eye."""
    to_80, to_250, to_all = (
        vectors[:, LIVENESS_NAMES.index(name)] for name in ("drift_80ms", "drift_250ms", "spread")
    )
    # Noise alone lies 1/sqrt(2) as far from its centre as from another sample of itself.
    return np.asarray(to_80 + to_250 + np.maximum(to_all + np.log(2) / 2, 0))
