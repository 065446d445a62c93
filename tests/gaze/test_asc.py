import gzip

import numpy as np
import pytest

import irispad
from irispad import IrispadError, read_gaze

COORDS = "MSG\t1 GAZE_COORDS 0.00 0.00 1000.00 800.00\n"
LEFT, RIGHT, LOST = "  540.0\t  380.0\t 900.0", "  420.0\t  440.0\t 900.0", "   .\t   .\t    0.0"
LEFT_DEG, RIGHT_DEG = [1, 1], [-2, -2]


def block(eyes="LEFT", cells=LEFT + "\t...", start=1000, kind="GAZE", rate=500, end=True, more=""):
    times = start + np.arange(10) * 1000 // rate
    return (
        f"START\t{start} \t{eyes}\tSAMPLES\tEVENTS\nPRESCALER\t1\n"
        f"SAMPLES\t{kind}\t{eyes}\t{more}RATE\t {rate}.00\tTRACKING\tCR\tFILTER\t2\n"
        + "".join(f"{time}\t{cells}\n" for time in times)
        + (f"END\t{times[-1]} \tSAMPLES\tEVENTS\tRES\t  40.00\t  20.00\n" if end else "")
    )


def within(text, inserted):
    return text.replace("1004\t", inserted + "1004\t", 1)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="trial.asc"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


PLAIN = COORDS + block()
VARIANTS = {
    "plain": PLAIN,
    "remote": COORDS
    + block(cells=LEFT + "\t... \t 5069.0\t 3637.0\t  577.5 ..M....T.....", more="HTARGET\t"),
    "head columns promised": COORDS + block(more="HTARGET\t"),
    "no status": COORDS + block(cells=LEFT),
    "input and velocity": COORDS + block(cells=LEFT + "\t 1.2\t 3.4\t 127.0\tI.."),
    "binocular": COORDS + block("LEFT\tRIGHT", f"{LEFT}\t{RIGHT}\t....."),
    "blink never started": within(PLAIN, "EBLINK L 990\t1002\t12\n"),
    "accents": within(PLAIN, "MSG\t1003 Übung \x81\n").encode("latin-1"),
    "open quote": within(PLAIN, 'MSG\t1003 say "go\n'),
    "message of two lines": within(PLAIN, "MSG\t1003 shown:\n12 13 14 items\n"),
    "display only": PLAIN.replace("GAZE_COORDS", "DISPLAY_COORDS ="),
    "display disagrees": COORDS + "MSG\t2 DISPLAY_COORDS 0 0 639 479\n" + block(),
    "corner elsewhere": block(cells="   40.0\t  -20.0\t 9.0") + "MSG\t1 GAZE_COORDS -500 -400 500 400",
    "windows": PLAIN.replace("\n", "\r\n"),
    "spaces": PLAIN.replace("\t", " "),
    "decimal commas": PLAIN.replace(".0", ",0"),
    "utf-16": PLAIN.encode("utf-16"),
}


@pytest.mark.parametrize("content", VARIANTS.values(), ids=VARIANTS)
def test_every_variant_gives_the_same_samples(saved, content):
    recording = read_gaze(saved(content))
    assert (recording.eye, recording.rate_hz) == ("left", 500)
    assert recording.position.T.tolist() == [LEFT_DEG] * 10


def test_it_is_known_gzipped_or_under_another_ending(saved):
    assert len(read_gaze(saved(gzip.compress(PLAIN.encode()), "T.ASC.GZ"))) == 10
    assert len(read_gaze(saved(PLAIN, "trial.txt"))) == 10


def test_the_right_eye_is_taken_when_asked_for_or_the_left_is_never_seen(saved):
    both = saved(VARIANTS["binocular"])
    assert read_gaze(both, eye="right").position[:, 0].tolist() == RIGHT_DEG
    assert read_gaze(saved(COORDS + block("LEFT\tRIGHT", f"{LOST}\t{RIGHT}\t.C..."))).eye == "right"
    with pytest.raises(IrispadError, match="does not hold the right eye"):
        read_gaze(saved(PLAIN), eye="right")


def test_the_eye_may_change_between_blocks(saved):
    path = saved(PLAIN + block("RIGHT", RIGHT, start=1100))
    assert read_gaze(path).lost.tolist() == [False] * 10 + [True] * 10
    assert read_gaze(path).block_starts.tolist() == [0, 10]
    assert read_gaze(path, eye="right", block=2).position.T.tolist() == [RIGHT_DEG] * 10
    with pytest.raises(IrispadError, match="no block 3"):
        read_gaze(path, block=3)


def test_a_block_with_no_end_takes_the_resolution_before_it(saved):
    assert read_gaze(saved(PLAIN + block(start=1100, end=False))).position.T.tolist() == [LEFT_DEG] * 20


def test_2000_hz_with_each_timestamp_twice(saved):
    recording = read_gaze(saved(COORDS + block(rate=2000)))
    assert (recording.rate_hz, len(recording.resampled())) == (2000, 10)


def test_head_referenced_positions_need_no_screen(saved):
    recording = read_gaze(saved(block(kind="HREF", cells="15000.0\t-15000.0\t 900.0\t...")))
    assert recording.position[:, 0] == pytest.approx([45, 45])


@pytest.mark.parametrize(("cells", "eye"), [(LEFT + "\t...", None), (f"{LEFT}\t{RIGHT}", "left")])
def test_samples_alone_are_counted_and_need_the_screen_from_options(saved, cells, eye):
    path = saved("".join(f"{time}\t{cells}\n" for time in range(0, 40, 4)))
    found = irispad.measure(path)
    assert (found.eye, found.samples, found.rate_hz, found.features) == (eye, 10, 250, None)
    assert found.reason.endswith("give --screen-px, --screen-mm, --distance-mm")
    recording = read_gaze(path, screen_px="1001x801", screen_mm=(1001, 801), distance_mm=40, target="5,0")
    assert recording.position[:, 0] == pytest.approx([40, np.degrees(np.arctan(0.5))])


def test_a_screen_given_by_options_replaces_the_files_resolution(saved):
    assert read_gaze(saved(PLAIN), screen_mm="1001x801", distance_mm=40).x_deg[0] == pytest.approx(45)
    with pytest.raises(IrispadError, match="give --screen-mm"):
        read_gaze(saved(PLAIN), distance_mm=40)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (COORDS + "START\t1 \tLEFT\tEVENTS\nSFIX L 2\n", "has no samples"),
        ("Dear reader,\n", "not a gaze recording"),
        ("", "not a gaze recording"),
        (within(PLAIN, "1003\t  5x0.0\t  380.0\t 900.0\n"), "line 7: x is '5x0.0'"),
        (within(PLAIN, "MSG\t1 a\n1003\t  5x0.0\t  380.0\t 900.0\n"), "line 8: x is '5x0.0'"),
        (COORDS + block(kind="PUPIL"), "uncalibrated"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(saved, content, message):
    with pytest.raises(IrispadError, match=f"trial.asc: .*{message}"):
        read_gaze(saved(content))


def test_a_long_file_reads_the_same_in_pieces(saved, monkeypatch):
    path = saved(PLAIN + block(cells=RIGHT, start=1100) + block(cells=LOST, start=1200))
    whole = read_gaze(path).position
    monkeypatch.setattr("irispad.gaze.asc._ROWS_AT_ONCE", 7)
    monkeypatch.setattr("irispad.gaze.asc._BYTES_AT_ONCE", 50)
    assert np.array_equal(read_gaze(path).position, whole, equal_nan=True)


def test_stray_quotation_marks_join_no_samples(saved):
    content = (COORDS + block()).replace("1002\t  5", '1002\t"5').replace("1008\t  540.0", '1008\t540.0"')
    with pytest.raises(IrispadError, match=r"line 6: .*not a number"):
        read_gaze(saved(content))
