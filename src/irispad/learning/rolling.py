"""The worst stretch of a long series, in constant memory."""

from collections import deque

import numpy as np


class WorstQuantile:
    """The highest that a quantile of the last `window` values has been; of all, while they are fewer."""

    def __init__(self, quantile: float, window: int) -> None:
        self._quantile = quantile
        self._values: deque[float] = deque(maxlen=window)
        self._worst = -np.inf
        self.count = 0

    def add(self, value: float) -> None:
        self._values.append(value)
        self.count += 1
        if len(self._values) == self._values.maxlen:
            self._worst = self.value

    @property
    def value(self) -> float:
        ordered = sorted(self._values)
        return max(self._worst, ordered[min(int(self._quantile * len(ordered)), len(ordered) - 1)])
