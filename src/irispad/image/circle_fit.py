"""Least-squares circles through points."""

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle

_RIDGE = 1e-9 * np.eye(3)


def fit_circle(x: Array, y: Array, weights: Array | None = None) -> Circle:
    """Kasa's algebraic fit. The points must not lie on one line."""
    middle_x, middle_y = float(x.sum()) / len(x), float(y.sum()) / len(y)
    terms = np.ones((4, len(x)))
    terms[0], terms[1] = x - middle_x, y - middle_y
    terms[3] = terms[0] ** 2 + terms[1] ** 2
    sums = (terms[:3] if weights is None else terms[:3] * weights) @ terms.T
    a, b, c = cv2.solve(sums[:, :3] + _RIDGE, sums[:, 3:])[1].ravel().tolist()
    return Circle(middle_x + a / 2, middle_y + b / 2, max(0.0, c + (a * a + b * b) / 4) ** 0.5)
