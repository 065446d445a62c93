from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import irispad
from irispad.gaze.signals import within
from irispad.gaze.units import IVT_PRESETS, find_units

DEGREES = st.integers(-3000, 3000).map(lambda hundredths: hundredths / 100)
PLATEAUS = st.lists(
    st.tuples(st.none() | st.tuples(DEGREES, DEGREES), st.integers(1, 60)), min_size=1, max_size=12
)


def positions(plateaus):
    return np.array([place or (np.nan, np.nan) for place, length in plateaus for _ in range(length)]).T


@given(PLATEAUS, st.sampled_from(sorted(IVT_PRESETS)), st.sampled_from([60, 500]), st.data())
def test_units_are_ordered_keep_to_one_block_and_ignore_mirroring(plateaus, preset, rate_hz, data):
    position = positions(plateaus)
    edge = data.draw(st.integers(0, position.shape[1] - 1))
    recording = irispad.Recording.from_arrays(*position, rate_hz=rate_hz, block_starts=[edge])
    units = find_units(recording, IVT_PRESETS[preset])
    assert all(a <= b for a, b in pairwise(np.column_stack([units.starts, units.stops]).ravel()))
    assert not np.any((units.starts < edge) & (edge < units.stops))
    assert preset == "lab" or not recording.lost[within(units.starts, units.stops, len(recording))].any()
    assert np.array_equal(
        find_units(recording.with_position(-position), IVT_PRESETS[preset]).starts, units.starts
    )


@given(
    PLATEAUS,
    st.sampled_from([",.", ";,", "\t.", "\t,", "|."]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_a_table_reads_back_however_it_was_saved(tmp_path_factory, plateaus, marks, encoding, ending, titled):
    position, (separator, point) = positions([((1, 2), 2), *plateaus]), marks
    cells = [
        [str(2 * at), *("" if np.isnan(it) else f"{it:.2f}".replace(".", point) for it in xy)]
        for at, xy in enumerate(position.T)
    ]
    lines = [["Trial 1"], []] * titled + [["Time_ms", "X deg", "y_deg"], *cells]
    path = tmp_path_factory.getbasetemp() / "property.csv"
    path.write_bytes(ending.join(map(separator.join, lines)).encode(encoding))
    np.testing.assert_allclose(irispad.read_gaze(path).position, position)
