"""Least-squares circles through points."""

import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle


def fit_circle(x: Array, y: Array, weights: Array | None = None) -> Circle:
    """Kasa's algebraic fit. The points must not lie on one line."""
    middle_x, middle_y = float(x.mean()), float(y.mean())
    terms = np.ones((4, len(x)))
    terms[0], terms[1] = x - middle_x, y - middle_y
    terms[3] = terms[0] ** 2 + terms[1] ** 2
    sums = (terms[:3] if weights is None else terms[:3] * weights) @ terms.T
    a, b, c = np.linalg.solve(sums[:, :3] + 1e-9 * np.eye(3), sums[:, 3]).tolist()
    return Circle(middle_x + a / 2, middle_y + b / 2, max(0.0, c + (a * a + b * b) / 4) ** 0.5)
