import numpy as np

from irispad.learning.shares import kept_apart, random_share

GROUPS = np.repeat(np.arange(40), 3)
RARE = GROUPS < 4


def test_a_share_takes_whole_groups_evenly_from_each_stratum():
    masks = [random_share(GROUPS, RARE, 0.25, seed) for seed in range(20)]
    for taken in masks:
        assert not set(GROUPS[taken]) & set(GROUPS[~taken])
        assert (taken.sum(), (taken & RARE).sum()) == (30, 3)
    assert len({taken.tobytes() for taken in masks}) == 20


def test_only_groups_on_both_sides_are_dealt_out():
    training, test = kept_apart(GROUPS < 30, GROUPS >= 20, GROUPS, RARE, seed=0)
    assert training[GROUPS < 20].all()
    assert test[GROUPS >= 30].all()
    assert (training.sum(), test.sum(), (training & test).sum()) == (75, 45, 0)
