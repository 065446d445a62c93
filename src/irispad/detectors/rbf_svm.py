"""A support vector machine with a Gaussian kernel: fitted by scikit-learn, scored by NumPy."""

import numpy as np

from irispad.core.arrays import Array, Flags, Floats
from irispad.detectors.method import Weights

_ROWS_AT_ONCE = 1024


def fit_svm(vectors: Floats, is_attack: Flags, sigma: float, box: float = 1.0) -> dict[str, Array]:
    """As MATLAB's `svmtrain`: z-scores, balanced classes, and the kernel exp(-d² / 2 sigma²)."""
    from sklearn.svm import SVC

    mean, deviation = vectors.mean(axis=0), vectors.std(axis=0, ddof=1)
    scale = np.where(deviation > 1e-12, deviation, 1.0)
    machine = SVC(C=box, gamma=0.5 / sigma**2, class_weight="balanced").fit(
        (vectors - mean) / scale, is_attack
    )
    return {
        "svm_mean": mean,
        "svm_scale": scale,
        "svm_sigma": np.array(float(sigma)),
        "svm_vectors": machine.support_vectors_,
        "svm_coefficients": machine.dual_coef_[0],
        "svm_intercept": machine.intercept_,
    }


def svm_decision(vectors: Floats, weights: Weights) -> Floats:
    """Signed decision values, positive for an attack."""
    support, gamma = weights["svm_vectors"], 0.5 / weights["svm_sigma"] ** 2
    standard = (vectors - weights["svm_mean"]) / weights["svm_scale"]
    decisions = []
    for rows in np.array_split(standard, len(standard) // _ROWS_AT_ONCE + 1):
        squares = np.sum(rows**2, axis=1)[:, None] + np.sum(support**2, axis=1) - 2 * rows @ support.T
        decisions.append(np.exp(-gamma * np.maximum(squares, 0)) @ weights["svm_coefficients"])
    return np.asarray(np.concatenate(decisions) + weights["svm_intercept"])
