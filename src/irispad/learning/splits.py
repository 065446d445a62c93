"""Cross-validation folds that keep each subject on one side."""

import numpy as np

from irispad.core.arrays import Array, Flags


def subject_folds(subjects: Array, strata: Array, count: int, seed: int) -> list[Flags]:
    """Masks of up to `count` test folds, with every stratum's subjects spread over them.

    Subjects are dealt out rarest stratum first, so a stratum with two subjects is in two folds.
    """
    names, subject = np.unique(subjects, return_inverse=True)
    kinds, stratum = np.unique(strata, return_inverse=True)
    holds = np.zeros((len(names), len(kinds)), dtype=bool)
    holds[subject, stratum] = True
    rarity_rank = np.argsort(np.argsort(holds.sum(axis=0), kind="stable"))
    rarest = np.where(holds, rarity_rank, len(kinds)).min(axis=1)
    dealt = np.lexsort((np.random.default_rng(seed).permutation(len(names)), rarest))
    fold = np.empty(len(names), dtype=int)
    fold[dealt] = np.arange(len(names)) % count
    return [fold[subject] == index for index in range(min(count, len(names)))]
