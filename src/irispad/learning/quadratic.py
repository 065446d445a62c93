"""The quadratic classifier of Galbally et al. 2012: one diagonal normal density a class, equal priors."""

import numpy as np

from irispad.core.arrays import Array, Flags, Floats

# Relative to each feature's own variance: a floor shared by all features would drown the small ones.
_VARIANCE_FLOOR = 1e-9


def class_moments(vectors: Floats, classes: Array) -> tuple[Floats, Floats]:
    """Means and variances (divisor n - 1), one row a class in sorted order.

    A constant feature gets the same density in every class, so it takes no part in a decision.
    """
    members = [vectors[classes == name] for name in np.unique(classes)]
    means = np.array([rows.mean(axis=0) for rows in members])
    variances = np.array([rows.var(axis=0, ddof=min(1, len(rows) - 1)) for rows in members])
    variances = np.maximum(variances, _VARIANCE_FLOOR * vectors.var(axis=0))
    constant = np.ptp(vectors, axis=0) == 0
    means[:, constant], variances[:, constant] = vectors[0, constant], 1.0
    return means, variances


def log_densities(vectors: Floats, means: Floats, variances: Floats) -> Floats:
    """Each feature's log-density up to a constant, indexed by class, sample and feature."""
    spread = variances[:, None]
    return np.asarray(-0.5 * ((vectors - means[:, None]) ** 2 / spread + np.log(spread)))


def attack_evidence(vectors: Floats, means: Floats, variances: Floats) -> Floats:
    """Each feature's log-likelihood ratio for the second class. A subset's score is their sum."""
    bona_fide, attack = log_densities(vectors, means, variances)
    return np.asarray(attack - bona_fide)


def left_out_evidence(vectors: Floats, is_attack: Flags, folds: list[Flags]) -> Floats:
    """`attack_evidence` of each sample under densities fitted without its fold."""
    evidence = np.zeros(vectors.shape)
    for fold in folds:
        if len(np.unique(is_attack[~fold])) == 2:
            evidence[fold] = attack_evidence(vectors[fold], *class_moments(vectors[~fold], is_attack[~fold]))
    return evidence
