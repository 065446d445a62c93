"""The error curves of resampled groups, for intervals of whatever depends on a whole curve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from irispad.core.arrays import Array, Floats
from irispad.learning.curves import answered, spread_ranks, threshold_above

REPLICATES = 500
# Independent groups stay independent when bundled at random, so the cost need not grow with their number.
_MOST_BUNDLES = 400
_LEVELS_OF_A_CLASS = 200
_LEVELS_BESIDE_A_POINT = 60


@dataclass(frozen=True)
class ResampledCurves:
    """Error rates with one row a replicate and one column a threshold of `levels`."""

    levels: Floats
    bpcer: Floats
    apcer: Floats

    def average_error(self, threshold: float) -> Floats:
        column = np.searchsorted(self.levels, threshold)
        return np.asarray((self.bpcer[:, column] + self.apcer[:, column]) / 2)

    def equal_error(self) -> Floats:
        nearest = np.abs(self.bpcer - self.apcer).argmin(axis=1)
        return np.asarray((self.bpcer + self.apcer)[np.arange(len(nearest)), nearest] / 2)

    def area_under_roc(self) -> Floats:
        ends = ((0, 0), (1, 1))
        rejected = np.pad(self.bpcer, ends, constant_values=((0, 0), (1, 0)))
        passed = np.pad(self.apcer, ends, constant_values=((0, 0), (0, 1)))
        return np.asarray(1 - np.trapezoid(rejected, passed, axis=1))


def levels_around(points: Sequence[float], ordered_classes: Sequence[Floats]) -> Floats:
    """Thresholds that cover the scores, and lie closest near `points`, where replicates must differ."""
    levels = [np.array([*points, threshold_above(ordered_classes)])]
    for scores in filter(len, map(answered, ordered_classes)):
        steps = np.geomspace(1, len(scores), _LEVELS_BESIDE_A_POINT).astype(int)
        ranks = np.searchsorted(scores, points)[:, None] + np.concatenate([-steps, steps - 1])
        levels += [spread_ranks(scores, _LEVELS_OF_A_CLASS), scores[ranks.clip(0, len(scores) - 1)].ravel()]
    return np.unique(np.concatenate(levels))


def resample_curves(classes: Sequence[tuple[Floats, Array]], levels: Floats, seed: int) -> ResampledCurves:
    """A Poisson bootstrap of groups. `classes` holds scores and group numbers: bona fide, then attacks.

    A group that appears in both classes has one weight in both.
    """
    rng = np.random.default_rng(seed)
    present = np.zeros(max(int(groups.max()) for _, groups in classes) + 1, dtype=bool)
    for _, groups in classes:
        present[groups] = True
    count = int(present.sum())
    bundles, width = min(count, _MOST_BUNDLES), len(levels) + 1
    bundle_of = np.zeros(len(present), dtype=np.int32)
    bundle_of[present] = rng.permutation(count) % bundles
    weights = rng.poisson(1.0, (REPLICATES, bundles)).astype(float)

    def passing(scores: Floats, groups: Array) -> Floats:
        """Weighted counts under each level, and the total in the last column."""
        cells = np.searchsorted(levels, scores, "right") + bundle_of[groups] * width
        counts = np.bincount(cells, minlength=bundles * width).reshape(bundles, width)
        return np.asarray(weights @ counts.cumsum(axis=1).astype(float))

    bona_fide, attacks = (passing(scores, groups) for scores, groups in classes)
    both = (bona_fide[:, -1] > 0) & (attacks[:, -1] > 0)
    passed = [counts[both, :-1] / counts[both, -1:] for counts in (bona_fide, attacks)]
    return ResampledCurves(levels, 1 - passed[0], passed[1])
