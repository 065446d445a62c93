import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtr, ndtri

from irispad.core.errors import InputError
from irispad.evaluation.evaluate import evaluate
from irispad.evaluation.result import hundredths
from irispad.evaluation.scores import Scores, resampling_groups

NAN = float("nan")
rows = st.lists(
    st.tuples(
        st.sampled_from([0.0, 0.2, 0.5, 0.9, 1.0, NAN]),
        st.sampled_from(["", "", "print", "lens"]),
        st.integers(0, 5),
    ),
    min_size=1,
    max_size=30,
)


def scores_of(table):
    values, species, subjects = map(np.array, zip(*table, strict=True))
    return Scores.from_arrays(values, species != "", species=species, subjects=subjects)


@pytest.fixture
def worked():
    bona_fide = [(score, "") for score in (0.1, 0.2, 0.5, NAN)]
    attacks = [(0.3, "print"), (0.9, "print"), (0.8, "print"), (NAN, "print"), (0.4, "lens"), (0.5, "lens")]
    return scores_of([(*row, subject) for subject, row in enumerate(bona_fide + attacks)])


def test_a_worked_example(worked):
    found = evaluate(worked, threshold=0.5).to_dict()
    assert (found["bona_fide"], found["attacks"], found["worst_species"]) == (4, 6, "lens")
    expected = {"bpcer": 2 / 4, "apcer": 1 / 2, "apcer_pooled": 2 / 6, "bpnrr": 1 / 4, "apnrr": 1 / 6}
    expected |= {"ace": 5 / 12, "acr": 7 / 12, "eer": 5 / 12, "auroc": 16 / 24}
    assert {key: found[key] for key in expected} == pytest.approx(expected)
    assert found["species"]["print"] == {"apcer": 1 / 4, "apnrr": 1 / 4, "attacks": 4, "simulated": False}
    assert found["bpcer_at_apcer"] == {"0.1": 0.5, "0.05": 0.5, "0.01": 0.5}
    assert found["counts"]["apcer"] == {"errors": 1, "total": 2}
    assert found["counts"]["eer"]["apcer_pooled"] == {"errors": 2, "total": 6}
    assert any("Too few attacks" in note for note in found["notes"])


def test_excluded_non_responses_leave_the_denominators(worked):
    found = evaluate(worked, threshold=0.5, non_response="exclude")
    assert (found.bpcer.errors, found.bpcer.total, found.apcer_pooled.total) == (1, 3, 5)
    assert (found.bpnrr.value, found.bona_fide) == (0.25, 4)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(rows, st.sampled_from([0.0, 0.5, 1.0]), st.sampled_from(["attack", "exclude"]))
def test_any_scores_give_rates_inside_their_intervals_whatever_the_order(table, threshold, rule):
    options = {"threshold": threshold, "non_response": rule, "one_class": True}
    found = evaluate(scores_of(table), **options)
    for rate in filter(None, [*found.rates().values(), *found.bpcer_at_apcer.values()]):
        assert 0 <= rate.interval[0] <= rate.value + 1e-12
        assert rate.value - 1e-12 <= rate.interval[1] <= 1
    if found.apcer:
        assert found.apcer.value >= found.apcer_pooled.value - 1e-12
    at_apcer = [rate.value for rate in found.bpcer_at_apcer.values()]
    assert at_apcer == sorted(at_apcer)
    backwards = evaluate(scores_of(table[::-1]), **options)
    assert json.dumps(found.to_dict(), allow_nan=False) == json.dumps(backwards.to_dict())


def test_intervals_cover_the_truth_when_subjects_are_correlated():
    subject, attack = np.arange(800) // 8, np.arange(800) >= 400
    truths = [0.1, ndtr(-1.25), ndtr(2.5 / np.sqrt(2)), 1 - ndtr(2.5 + ndtri(0.1)), 0.1]
    hits = np.zeros(len(truths))
    for run in range(120):
        rng = np.random.default_rng(run)
        values = (
            np.sqrt(0.6) * rng.standard_normal(100)[subject]
            + np.sqrt(0.4) * rng.standard_normal(800)
            + 2.5 * attack
        )
        found = evaluate(Scores.from_arrays(values, attack, subjects=subject), threshold=-ndtri(0.1))
        unnamed = evaluate(
            Scores.from_arrays(values[:400], attack[:400]), threshold=-ndtri(0.1), one_class=True
        )
        rates = [found.bpcer, found.eer, found.auroc, found.bpcer_at_apcer[0.1], unnamed.bpcer]
        hits += [it.interval[0] <= truth <= it.interval[1] for it, truth in zip(rates, truths, strict=True)]
    assert np.all((hits[:4] >= 0.9 * 120) & (hits[:4] < 120)), hits
    assert hits[4] < 0.85 * 120


def test_perfect_scores_do_not_claim_certainty():
    found = evaluate(
        scores_of([(0.1, "", n) for n in range(20)] + [(0.9, "print", n) for n in range(20)]), threshold=0.5
    )
    assert min(rate.interval[1] for rate in (found.apcer, found.eer, found.bpcer_at_apcer[0.01])) > 0.15
    assert found.auroc.interval[0] < 0.85


def test_attacks_are_grouped_by_instrument_unless_many_subjects_lie_above():
    def groups(subjects):
        table = pl.DataFrame(
            {"species": "print", "subject": subjects, "instrument": [f"i{n // 2}" for n in range(48)]}
        )
        return len(set(resampling_groups(table)))

    assert groups(["the one attacker"] * 48) == 24
    assert groups([f"s{n // 4}" for n in range(48)]) == 12


def test_numbers_as_classes_are_refused():
    with pytest.raises(InputError, match="booleans"):
        Scores.from_arrays([0.1, 0.9], [0, 1])


def test_a_rare_error_is_not_rounded_away():
    assert [hundredths(rate) for rate in (0, 0.076, 2e-6, 1 - 2e-6)] == ["0.00", "7.60", "0.0002", "99.9998"]
