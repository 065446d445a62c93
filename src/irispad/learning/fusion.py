"""Fusing the scores of several channels.

The most suspicious channel decides. So no channel is outvoted, and the fused false-reject rate is at most
the sum of the channels' own, however they depend on each other.
"""

import numpy as np
from numpy.typing import ArrayLike

from irispad.core.arrays import Floats
from irispad.learning.calibration import log_odds, probability

EVEN = 0.5
"""The threshold of aligned and of fused scores."""


def aligned(scores: ArrayLike, thresholds: ArrayLike) -> Floats:
    """Scores shifted in log-odds so that their thresholds lie at `EVEN`. Rounding changes no verdict."""
    shifted = probability(log_odds(scores) - log_odds(thresholds))
    passing = np.less(scores, thresholds)
    return np.where(passing, np.minimum(shifted, np.nextafter(EVEN, 0)), np.maximum(shifted, EVEN))


def fused(scores: ArrayLike, thresholds: ArrayLike) -> float:
    """One score, which is under `EVEN` only if every channel is under its own threshold."""
    return float(aligned(scores, thresholds).max())
