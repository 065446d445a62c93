"""The figures that come from the whole trade-off between the classes, with their intervals."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from irispad.core.arrays import Floats
from irispad.evaluation.classes import ClassScores
from irispad.evaluation.result import Estimate
from irispad.learning import curves
from irispad.learning.bootstrap import levels_around, resample_curves
from irispad.learning.rates import binomial_interval, effective_size, effective_trials
from irispad.learning.thresholds import passes

# Fewer errors than this say too little about how alike a group's errors are.
_FEWEST_ERRORS_FOR_A_DESIGN_EFFECT = 10


def pooled_figures(
    bona_fide: ClassScores, attacks: ClassScores, threshold: float, seed: int
) -> dict[str, Any]:
    """EER, AUROC, ACE, ACR and d', under their names in `Evaluation`, and the threshold of the EER."""
    live, fake = bona_fide.ordered, attacks.ordered
    equal = curves.equal_error_threshold(live, fake)

    def average_error(at: float) -> Estimate:
        stopped = Estimate.of(len(live) - int(curves.count_passing(live, at)), len(live))
        passed = Estimate.of(int(curves.count_passing(fake, at)), len(fake))
        return Estimate((stopped.value + passed.value) / 2, halves={"bpcer": stopped, "apcer_pooled": passed})

    eer, ace = average_error(equal), average_error(threshold)
    auroc = Estimate(curves.area_under_roc(live, fake))
    if bona_fide.groups is not None and attacks.groups is not None:
        classes = [(bona_fide.scores, bona_fide.groups), (attacks.scores, attacks.groups)]
        resampled = resample_curves(classes, levels_around([threshold, equal], [live, fake]), seed)
        groups = min(int(np.count_nonzero(np.bincount(numbers))) for _, numbers in classes)
        eer = _with_interval(eer, resampled.equal_error(), groups)
        ace = _with_interval(ace, resampled.average_error(threshold), groups)
        auroc = _with_interval(auroc, resampled.area_under_roc(), groups)
    return {
        "eer": eer,
        "eer_threshold": curves.midway_below(equal, [live, fake]),
        "auroc": auroc,
        "ace": ace,
        "acr": Estimate(1 - ace.value, ace.interval and (1 - ace.interval[1], 1 - ace.interval[0])),
        "d_prime": curves.decidability(curves.answered(live), curves.answered(fake)),
    }


def _with_interval(estimate: Estimate, replicates: Floats, groups: int) -> Estimate:
    # Percentiles of the replicates would claim certainty wherever no error was seen.
    variance = float(replicates.var()) if np.ptp(replicates) > 1e-12 else 0.0
    trials = max(effective_size(estimate.value, variance, groups), 1.0)
    return replace(estimate, interval=binomial_interval(estimate.value, trials))


def bpcer_at_apcer(bona_fide: ClassScores, species: Sequence[ClassScores], target: float) -> Estimate | None:
    """BPCER at the most lenient threshold that holds every species to `target`.

    The interval adds, in quadrature, BPCER's own and what follows from the threshold's (Woodruff 1952).
    A bootstrap would be too sure here: no replicate holds an attack better than the best one seen.
    """
    live = bona_fide.ordered
    threshold = curves.threshold_at_apcer(live, [members.ordered for members in species], target)
    rate = bona_fide.rate(lambda scores: ~passes(scores, threshold))
    if not (rate and rate.interval):
        return rate
    bounds = np.min([_threshold_interval(members, target) for members in species], axis=0)
    strict, lenient = 1 - curves.count_passing(live, bounds) / len(live)
    below = math.hypot(rate.value - rate.interval[0], max(rate.value - lenient, 0))
    above = math.hypot(rate.interval[1] - rate.value, max(strict - rate.value, 0))
    return replace(rate, interval=(max(rate.value - below, 0.0), min(rate.value + above, 1.0)))


def _threshold_interval(attacks: ClassScores, target: float) -> tuple[float, float]:
    """Order statistics between which the threshold lies that new attacks would pass at the rate `target`."""
    from scipy.special import bdtrik

    assert attacks.groups is not None
    ordered = np.nan_to_num(attacks.ordered, nan=np.inf, posinf=np.inf)
    count = len(ordered)
    probe = ordered[min(max(int(target * count), _FEWEST_ERRORS_FOR_A_DESIGN_EFFECT), count // 2)]
    trials = effective_trials(passes(attacks.scores, probe), attacks.groups)
    fewest, most = (np.nan_to_num(bdtrik(tail, trials, target)) for tail in (0.025, 0.975))
    first, last = round(float(fewest + 1) * count / trials) - 1, round(float(most + 1) * count / trials) - 1
    too_few = (1 - target) ** trials > 0.025
    return -np.inf if too_few else ordered[np.clip(first, 0, count - 1)], ordered[
        last
    ] if last < count else np.inf
