import numpy as np
import pytest
from scipy.signal import savgol_filter

from irispad import Recording
from irispad.core.errors import NoResponseError
from irispad.gaze.features import FEATURE_NAMES, unit_features, unit_statistics
from irispad.gaze.signals import velocity
from irispad.gaze.units import IVT_PRESETS, Units, find_units, whole_blocks

NAN = np.nan


def recording(x, y=None, rate_hz=1000, **options):
    return Recording.from_arrays(x, np.zeros(len(x)) if y is None else y, rate_hz=rate_hz, **options)


def spans(units):
    return list(zip(units.starts.tolist(), units.stops.tolist(), strict=True))


def test_equations_7_to_14_match_values_worked_by_hand():
    gaze = recording([1, 3, NAN, NAN, 9, -2, -2, -2, -6], [2, 2, NAN, NAN, 9, 0, 4, 0, 4])
    units = Units(np.array([0, 5]), np.array([2, 9]))
    by_unit = {
        "LUC_x": (2, -3),
        "LUC_y": (2, 2),
        "LUP_x": (5, 12),
        "LUP_y": (4, 8),
        "LUV_x": (1, 3),
        "LUV_y": (0, 4),
        "LUS_x": (2, -(3**0.5)),
        "LUS_y": (2 / 0.003, 1),
        "LUI": (0.5, 0),
    }
    assert unit_statistics(gaze, units) == pytest.approx(np.array(list(by_unit.values())))
    expected = {}
    for name, (first, second) in by_unit.items():
        expected[f"{name[:3]}_avg{name[3:]}"] = (first + second) / 2
        expected[f"{name[:3]}_std{name[3:]}"] = abs(first - second) / 2**0.5
    assert dict(zip(FEATURE_NAMES, unit_features(gaze, units), strict=True)) == pytest.approx(expected)


def test_one_unit_has_no_deviation_and_none_is_no_response():
    steady = recording(np.ones(100))
    assert unit_features(steady, find_units(steady))[9:].tolist() == [0] * 9
    noisy = recording(np.random.default_rng(0).normal(0, 3, 500))
    with pytest.raises(NoResponseError):
        unit_features(noisy, find_units(noisy))
    assert spans(whole_blocks(noisy)) == [(0, 500)]


@pytest.mark.parametrize(("rate", "window"), [(1000, 31), (500, 15), (250, 7), (120, 3)])
def test_velocity_is_the_savitzky_golay_derivative(rate, window):
    x = np.random.default_rng(0).normal(size=200)
    half, found = window // 2, velocity(recording(x, rate_hz=rate), 31)[0]
    assert found[half:-half] == pytest.approx(
        savgol_filter(x, window, 2, deriv=1, delta=1 / rate)[half:-half]
    )
    assert np.isnan(found).sum() == 2 * half


def test_velocity_is_a_two_point_difference_at_low_rates():
    found = velocity(recording([0, 1, 3, NAN, 4, 6], rate_hz=30), 31)[0]
    assert found == pytest.approx([NAN, 30, 60, NAN, NAN, 60], nan_ok=True)


def test_the_threshold_is_five_degrees_a_second_on_both_axes_together():
    time_s = np.arange(200) / 1000
    assert len(find_units(recording(3.5 * time_s, 3.5 * time_s))) == 1
    assert len(find_units(recording(3.6 * time_s, 3.6 * time_s))) == 0


def test_no_unit_holds_a_lost_sample_or_a_microsaccade():
    x = np.repeat([0.0, 0.5], 200)
    x[100] = NAN
    (a, b), (c, d), (e, _) = spans(find_units(recording(x)))
    assert (a, b, c) == (15, 85, 116)
    assert d < 200 < e


@pytest.mark.parametrize("preset", IVT_PRESETS)
def test_no_unit_crosses_a_block_edge(preset):
    (_, stop), (start, _) = spans(
        find_units(recording(np.zeros(400), block_starts=[200]), IVT_PRESETS[preset])
    )
    assert stop <= 200 < start


def test_losses_count_for_the_unit_before_them_only_within_its_block():
    x = np.zeros(400)
    x[200:250] = NAN
    gaze = recording(x, block_starts=[200])
    assert unit_statistics(gaze, find_units(gaze))[-1].tolist() == [0, 0]


def test_the_lab_preset_merges_near_units_and_drops_short_ones():
    x = np.repeat([0.0, 0.2, 2.0, 5.0], [80, 80, 50, 150])
    x[40:50] = NAN
    gaze = recording(x)
    units = find_units(gaze, IVT_PRESETS["lab"])
    assert spans(units) == [(1, 160), (211, 360)]
    assert unit_statistics(gaze, units)[[0, -1], 0] == pytest.approx([16 / 149, 10 / 159])
