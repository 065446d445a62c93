"""The curve's points against their definitions, worked out slowly, on small and heavily tied scores."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from irispad.learning import curves
from irispad.learning.rates import equal_error_ace

quick = settings(max_examples=80, derandomize=True, deadline=None, database=None)
ordered = st.lists(st.sampled_from([0.0, 0.1, 0.25, 0.5, 0.7, 1.0, np.nan]), min_size=1, max_size=25).map(
    np.sort
)
targets = st.sampled_from([0.01, 0.1, 0.2, 0.5, 0.9])
EVERY_THRESHOLD = np.linspace(-0.025, 1.025, 22)


def slow_rates(bona_fide, attacks, threshold):
    return np.mean(attacks < threshold), np.mean(~(bona_fide < threshold))


@quick
@given(ordered, ordered)
def test_no_threshold_brings_the_rates_nearer_than_the_equal_error_one(bona_fide, attacks):
    threshold = curves.equal_error_threshold(bona_fide, attacks)
    apcer, bpcer = slow_rates(bona_fide, attacks, threshold)
    nearest = min(abs(np.subtract(*slow_rates(bona_fide, attacks, at))) for at in EVERY_THRESHOLD)
    assert abs(apcer - bpcer) == pytest.approx(nearest)
    assert curves.equal_error_rate(bona_fide, attacks) == pytest.approx((apcer + bpcer) / 2)
    assert slow_rates(bona_fide, attacks, curves.midway_below(threshold, [bona_fide, attacks])) == (
        apcer,
        bpcer,
    )


@quick
@given(ordered, ordered)
def test_auroc_is_scikit_learns_with_non_responses_on_top(bona_fide, attacks):
    scores = np.nan_to_num(np.concatenate([bona_fide, attacks]), nan=2)
    is_attack = np.arange(len(scores)) >= len(bona_fide)
    assert curves.area_under_roc(bona_fide, attacks) == pytest.approx(roc_auc_score(is_attack, scores))


@quick
@given(ordered, ordered)
def test_feature_selection_ranks_by_the_same_eer(bona_fide, attacks):
    bona_fide, attacks = np.nan_to_num(bona_fide, nan=2), np.nan_to_num(attacks, nan=2)
    scores = np.concatenate([bona_fide, attacks])
    batched = equal_error_ace(scores[None], np.arange(len(scores)) >= len(bona_fide))[0]
    assert curves.equal_error_rate(bona_fide, attacks) == pytest.approx(batched)


@quick
@given(ordered, st.lists(ordered, min_size=1, max_size=3), targets)
def test_the_threshold_at_an_apcer_is_the_most_lenient_that_holds_every_species(bona_fide, species, target):
    def holds(threshold):
        return all(np.mean(scores < threshold) <= target + 1e-9 for scores in species)

    threshold = curves.threshold_at_apcer(bona_fide, species, target)
    assert holds(threshold)
    assert np.sum(bona_fide < threshold) == max(
        np.sum(bona_fide < at) for at in filter(holds, EVERY_THRESHOLD)
    )


@quick
@given(ordered, ordered, targets)
def test_the_roc_curve_is_the_bpcer_at_each_apcer(bona_fide, attacks, target):
    threshold = curves.threshold_at_apcer(bona_fide, [attacks], target)
    assert curves.passed_at_apcer(bona_fide, attacks, np.array([target])) == np.mean(bona_fide < threshold)


@quick
@given(ordered, targets)
def test_the_threshold_at_a_bpcer_keeps_it_unless_non_responses_alone_exceed_it(bona_fide, target):
    stopped = np.mean(~(bona_fide < curves.threshold_at_bpcer(bona_fide, target)))
    reachable = [np.mean(~(bona_fide < at)) for at in EVERY_THRESHOLD]
    assert stopped == max([min(reachable), *(rate for rate in reachable if rate <= target + 1e-9)])


def test_decidability_is_the_distance_in_deviations():
    assert curves.decidability(np.array([0.0, 1, 2]), np.array([3.0, 4, 5])) == pytest.approx(3)
    assert curves.decidability(np.full(3, 0.1), np.full(3, 0.7)) is None
