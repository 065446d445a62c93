"""Logistic regression on top of existing log-odds, which scikit-learn's has no term for."""

import numpy as np

from irispad.core.arrays import Flags, Floats
from irispad.learning.calibration import probability


def fit_logistic(
    terms: Floats, is_attack: Flags, offset: Floats, penalty: float, weights: Floats | None = None
) -> Floats:
    """Coefficients, intercept last, of `offset + terms @ coefficients + intercept`.

    Both classes weigh the same. The ridge `penalty` is against the mean loss, and pulls towards the offset.
    """
    weights = np.ones(len(terms)) if weights is None else weights
    weights = weights / (2 * np.where(is_attack, weights[is_attack].sum(), weights[~is_attack].sum()))
    design = np.column_stack([terms, np.ones(len(terms))])
    signs = np.where(is_attack, -1, 1)

    def loss(trial: Floats) -> float:
        return float(
            weights @ np.logaddexp(0, signs * (offset + design @ trial)) + penalty / 2 * trial @ trial
        )

    coefficients: Floats = np.zeros(design.shape[1])
    for _ in range(50):
        predicted = probability(offset + design @ coefficients)
        slope = design.T @ (weights * (predicted - is_attack)) + penalty * coefficients
        curvature = (design.T * (weights * predicted * (1 - predicted))) @ design + penalty * np.eye(
            len(slope)
        )
        step = np.linalg.solve(curvature, slope)
        if slope @ step < 1e-12:
            break
        # A full Newton step overshoots where the offset is confident and wrong.
        while loss(coefficients - step) > loss(coefficients):
            step = step / 2
        coefficients = coefficients - step
    return coefficients
