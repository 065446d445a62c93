import numpy as np
import pytest
from scipy.stats import binomtest

from irispad.learning.rates import rate_by_subject


@pytest.mark.parametrize("wrong", [0, 1, 17, 200])
def test_independent_presentations_get_the_exact_interval(wrong):
    rate = rate_by_subject(np.arange(200) < wrong, np.arange(200))
    assert (rate.low, rate.high) == pytest.approx(tuple(binomtest(wrong, 200).proportion_ci()))


def test_copies_of_a_presentation_do_not_narrow_the_interval():
    errors = np.arange(100) < 10
    once = rate_by_subject(errors, np.arange(100))
    copied = rate_by_subject(np.repeat(errors, 20), np.repeat(np.arange(100), 20).astype(str))
    assert (copied.errors, copied.total) == (200, 2000)
    assert (copied.low, copied.high) == pytest.approx((once.low, once.high), abs=0.003)


def test_with_no_error_each_subject_counts_once():
    rate = rate_by_subject(np.zeros(500, dtype=bool), np.arange(500) // 50)
    assert rate.high == pytest.approx(binomtest(0, 10).proportion_ci().high)


def test_one_subject_says_next_to_nothing():
    rate = rate_by_subject(np.arange(100) < 50, np.zeros(100, dtype=int))
    assert rate.low < 0.01
    assert rate.high > 0.99
