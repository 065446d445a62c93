"""Between log-odds of an attack and scores from 0 to 1."""

import numpy as np
from numpy.typing import ArrayLike

from irispad.core.arrays import Floats


def probability(log_odds: ArrayLike) -> Floats:
    """The logistic function."""
    return np.asarray(np.exp(-np.logaddexp(0.0, -np.asarray(log_odds, dtype=np.float64))))


def log_odds(scores: ArrayLike) -> Floats:
    """The inverse of `probability`, finite at 0 and 1."""
    inside = np.clip(np.asarray(scores, dtype=np.float64), 1e-15, 1 - 1e-15)
    return np.asarray(np.log(inside) - np.log1p(-inside))


def unsaturated_probability(log_odds: ArrayLike) -> Floats:
    """Like `probability` near 0.5, but still ordered for log-odds in the millions, where that ties at 1."""
    return probability(np.arcsinh(log_odds))
