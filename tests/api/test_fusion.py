import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import irispad
from irispad.api.fit import Goal, fit_measured, score_samples
from irispad.api.sampling import Measured
from irispad.api.verdicts import fuse
from irispad.core.values import Entry, Result
from irispad.detectors.galbally2012 import Galbally2012
from irispad.detectors.method import Samples, Weights
from irispad.gaze.writing import write_gaze
from irispad.simulate.fixations import generate_fixation
from irispad.simulate.gaze_attacks import GAZE_ATTACKS

FRACTIONS = st.floats(0, 1)


def channel(score, threshold):
    verdict = "no_response" if score is None else "bona_fide" if score < threshold else "attack"
    return Result("x", "image", verdict, score, threshold)


@given(st.lists(st.tuples(st.none() | FRACTIONS, FRACTIONS), min_size=1, max_size=4))
def test_a_pass_needs_every_channel_and_no_attack_is_outvoted(pairs):
    channels = {str(index): channel(*pair) for index, pair in enumerate(pairs)}
    result, verdicts = fuse("x", "image", channels), {it.verdict for it in channels.values()}
    assert bool(result) == (verdicts == {"bona_fide"})
    assert (result.verdict == "attack") == ("attack" in verdicts)
    assert result.score is None or (result.score < result.threshold) == bool(result)


def test_two_independent_channels_keep_the_promised_rate_together():
    def samples(rng, count):
        species = np.repeat(["", "print"], count)
        vectors = 10 + rng.normal(size=(2 * count, 22)) + 3 * (species != "")[:, None]
        return Samples(vectors, species, np.arange(2 * count), np.zeros(2 * count, bool))

    rng, method, rejected = np.random.default_rng(0), Galbally2012(features="IQF1,IQF2"), []
    for _ in range(40):
        fitted = samples(rng, 200)
        entries = [Entry("x", "bona_fide", subject=str(it)) for it in fitted.subjects]
        measured = Measured(
            method, Weights(), entries, ["d"] * 400, fitted, fitted.subjects, ~fitted.simulated, {}
        )
        model, new = fit_measured(measured, Goal(0.1)), samples(rng, 2000)
        scores = score_samples(method, new[~new.is_attack], model.weights)
        rejected.append([scores >= model.paired_threshold, scores >= model.threshold])
    together, unadjusted = np.mean(np.array(rejected[::2]) | np.array(rejected[1::2]), axis=(0, 2))
    assert 0.07 < together < 0.11 < 0.15 < unadjusted


@pytest.fixture(scope="module")
def recordings(gaze_model):
    fixations = (generate_fixation(np.random.default_rng(person), 3, 250) for person in range(100, 120))
    live = next(it for it in fixations if irispad.check(it, gaze_model))
    return live, GAZE_ATTACKS["artificial_eye"](live, np.random.default_rng(0))


def test_rows_that_share_a_presentation_get_one_verdict(run, living_png, gaze_model, recordings, tmp_path):
    gaze_model.save(tmp_path / "gaze.irispad")
    for name, recording in zip(("live.csv", "replica.csv"), recordings, strict=True):
        write_gaze(tmp_path / name, recording)
    rows = [
        (living_png, "a"),
        (living_png, "b"),
        ("live.csv", "a"),
        ("replica.csv", "b"),
        (living_png, "c"),
        ("live.csv", "d"),
    ]
    (tmp_path / "list.csv").write_text(
        "path,Presentation\n" + "".join(f"{path},{name}\n" for path, name in rows)
    )
    checked = run("check", tmp_path / "list.csv", "--model", tmp_path / "gaze.irispad", "--json")
    verdicts = {row["presentation"]: row["verdict"] for row in checked.rows}
    assert verdicts == {"a": "bona_fide", "b": "attack", "c": "no_response", "d": "no_response"}
    assert list(checked.rows[0]["channels"]) == ["image", "gaze"]
    assert checked.rows[0]["score"] == pytest.approx(
        irispad.check_together(living_png, recordings[0], model=gaze_model).score, rel=1e-2
    )


def test_a_gaze_stream_ends_where_check_does(gaze_model, recordings):
    for recording in recordings:
        stream = irispad.Stream(gaze_model, error_rate=0)
        *earlier, last = (stream.push_gaze(x, y) for x, y in recording.position.T)
        assert set(earlier) == {None}
        assert last.score == irispad.check(recording, gaze_model).score
