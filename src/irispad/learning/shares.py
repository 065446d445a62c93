"""Random splits into two sides that keep each group whole."""

import numpy as np

from irispad.core.arrays import Array, Flags


def random_share(groups: Array, strata: Array, share: float, seed: int) -> Flags:
    """A mask of about `share` of the groups, taken evenly from those that hold the same strata."""
    names, group = np.unique(groups, return_inverse=True)
    holdings = [np.bincount(group, strata == stratum) > 0 for stratum in np.unique(strata)]
    rng = np.random.default_rng(seed)
    dealt = np.lexsort((rng.permutation(len(names)), *holdings))
    taken = np.zeros(len(names), dtype=bool)
    taken[dealt] = np.diff(np.floor(share * np.arange(len(names) + 1) + rng.random())) > 0
    return np.asarray(taken[group])


def kept_apart(training: Flags, test: Flags, groups: Array, strata: Array, seed: int) -> tuple[Flags, Flags]:
    """Both masks without any group in common: those that both held go half to each."""
    shared = np.isin(groups, np.intersect1d(groups[training], groups[test]))
    to_training = np.zeros(len(groups), dtype=bool)
    if shared.any():
        to_training[shared] = random_share(groups[shared], strata[shared], 0.5, seed)
    return training & (to_training | ~shared), test & ~to_training
