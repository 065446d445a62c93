import numpy as np
import pytest

from irispad import IrispadError, Recording


def ramp(time_ms, **options):
    return Recording.from_arrays(
        np.arange(len(time_ms)) / 100, np.zeros(len(time_ms)), time_ms=time_ms, **options
    )


@pytest.mark.parametrize(
    ("time_ms", "rate"),
    [
        (np.round(np.arange(900) * 1000 / 300), 300),
        (np.arange(900) // 2, 2000),
        (np.delete(np.arange(900) * 2.0, np.s_[::17]), 500),
        (np.arange(900) * 1000 / 78, 78),
    ],
)
def test_the_rate_is_found_from_rounded_repeated_or_gappy_timestamps(time_ms, rate):
    assert ramp(time_ms).rate_hz == rate


def test_a_pause_or_a_reset_starts_a_block():
    assert ramp([0, 2, 4, 6, 5000, 5002, 5004, 0, 2, 4]).block_starts.tolist() == [0, 4, 7]


def test_missing_rows_become_lost_samples_on_even_steps():
    even = ramp(np.delete(np.arange(100) * 2.0, [40, 70, 71])).resampled()
    assert np.flatnonzero(even.lost).tolist() == [40, 70, 71]


def test_repeated_timestamps_keep_every_sample():
    recording = ramp(np.arange(100) // 2)
    assert np.array_equal(recording.resampled().position, recording.position)


def test_resampling_picks_raw_samples_block_by_block():
    slower = ramp(np.arange(11), block_starts=[5]).resampled(500)
    assert (100 * slower.x_deg).round().tolist() == [0, 2, 4, 5, 7, 9]
    assert slower.block_starts.tolist() == [0, 3]


def test_a_sample_is_lost_on_both_axes_if_either_is_unusable():
    x = np.ma.array([0, np.inf, 0, 1e8, 0], mask=[0, 0, 0, 0, 1])
    recording = Recording.from_arrays(x, [0, 0, np.nan, 0, 0], rate_hz=100)
    assert np.isnan(recording.position).all(axis=0).tolist() == [False, True, True, True, True]


def test_gaze_stays_out_of_the_repr():
    assert "0.123" not in repr(Recording.from_arrays([0.123], [0.123], rate_hz=100))


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([0, 1, 2], {"rate_hz": 100}, "one length"),
        (["a", "b"], {"rate_hz": 100}, "numbers"),
        ([0, 1], {}, "needs a sampling rate"),
        ([0, 1], {"time_ms": [5, 1]}, "timestamps that increase"),
        ([0, 1], {"time_ms": [0, 0.002]}, "unit of time"),
        ([0, 1], {"time_ms": [0, np.nan]}, "no time"),
        ([0, 1], {"rate_hz": 100, "block_starts": [2]}, "outside"),
    ],
)
def test_bad_arrays_are_refused(x, options, message):
    with pytest.raises(IrispadError, match=message):
        Recording.from_arrays(x, [0, 1], **options)
