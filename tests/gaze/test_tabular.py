import gzip
import json

import numpy as np
import pytest

import irispad
from irispad import IrispadError, read_gaze

# A screen on which one pixel is one millimetre, and the pixel 600, 300 lies 45 degrees right and up.
SCREEN = {"screen_px": "1001x801", "screen_mm": "1001x801", "distance_mm": 100}
TOBII = (
    "Sensor\tRecording resolution width\tRecording resolution height\tGaze point left X\tGaze point left Y\t"
)
TOBII += "Gaze point left X (DACSmm)\tEye position left Z (DACSmm)\tValidity left\tRecording timestamp"
SMI = "## Sample Rate:\t250\n## Calibration Area:\t1001\t801\n## Stimulus Dimension [mm]:\t1001\t801\n"
SMI += "## Head Distance [mm]:\t100\nTime\tType\tTrial\tL POR X [px]\tL POR Y [px]"
NORM_X, NORM_Y = 0.5 + 100 / 1001, 0.5 - 100 / 801

# The header, a good row, a lost row, a row that is no sample, and the options needed.
FORMATS = {
    "plain": ("time_ms,x_deg,y_deg", "{ms},45,45", "{ms},,", "", {}),
    "etpad": ("X degree\tY degree\tData is valid", "45\t45\t0", "3\t3\t1", "", {"rate": 250}),
    "gazebase": ("n,x,y,val,xT,yT,dP,lab", "{ms},45,45,0,0,0,9,1", "{ms},NaN,NaN,4,0,0,NaN,0", "", {}),
    "texas": (
        "TimeStamp\tX_Position_Degree_Right_Eye\tY_Position_Degree_Right_Eye\tValidity_Right_Eye",
        "{ms}\t45\t45\t0",
        "{ms}\t-90\t-90\t4",
        "",
        {},
    ),
    "tobii": (
        TOBII,
        "Eye Tracker\t1001\t801\t600\t300\t600,0\t100,0\tValid\t{us}",
        "Eye Tracker\t1001\t801\t\t\t\t\tInvalid\t{us}",
        "Mouse\t1001\t801\t\t\t\t\t\t{us}",
        {},
    ),
    "tobii without sensor": (
        "Recording timestamp [ms]\tEvent\tGaze point X [DACS px]\tGaze point Y [DACS px]",
        "{ms}\t\t600\t300",
        "{ms}\t\t\t",
        "{ms}\tKeyboardEvent\t\t",
        SCREEN,
    ),
    "smi": (SMI, "{us}\tSMP\t1\t600\t300", "{us}\tSMP\t1\t0.00\t0.00", "{us}\tMSG\t1\t# Message: go", {}),
    "gazepoint": (
        "TIME(2022/09/19 13:34:49.156),BPOGX,BPOGY,BPOGV,",
        f"{{s}},{NORM_X},{NORM_Y},1,",
        "{s},0.5,0.5,0,",
        "",
        SCREEN,
    ),
    "pupil core": (
        "gaze_timestamp,confidence,gaze_point_3d_x,gaze_point_3d_y,gaze_point_3d_z",
        "{s},0.9,50,-50,50",
        "{s},0.3,1,1,50",
        "",
        {},
    ),
    "pupil core 2d": (
        "gaze_timestamp,confidence,norm_pos_x,norm_pos_y,base_data,gaze_point_3d_x,gaze_point_3d_y,gaze_point_3d_z",
        f"{{s}},0.9,{NORM_X},{1 - NORM_Y},a,,,",
        "{s},0.3,1,1,a,,,",
        "",
        SCREEN,
    ),
    "neon": (
        "section id,timestamp [ns],worn,blink id,azimuth [deg],elevation [deg]",
        "a-1,{ns},1.0,,45,45",
        "a-1,{ns},1.0,7,3,3",
        "",
        {},
    ),
    "named": (
        "Clock;Gaze X;Gaze Y;OK",
        "{s};100;100;TRUE",
        "{s};0;0;FALSE",
        "",
        {
            "columns": "time=clock,x=Gaze X,y=Gaze Y,valid=ok",
            "units": "px",
            "origin": "centre",
            "y_axis": "up",
        }
        | SCREEN,
    ),
    "named flag": (
        "t a_deg b_deg state",
        "{us}  45 45 open",
        "{us}  1 1 shut",
        "",
        {"columns": {"time": "t", "x": "a_deg", "y": "b_deg", "valid": "state"}, "lost_flag": "shut"},
    ),
    "numbered": (
        "",
        "{ms},45,45",
        "{ms},-1,-1",
        "",
        {"columns": "time=1,x=2,y=3", "units": "deg", "lost_flag": -1},
    ),
    "no clock": ("x_deg,y_deg", "45,45", ",", "", {"rate": 250}),
}


def table(header, good, lost, other=""):
    lines = [header]
    for index in range(10):
        ms = 4 * index
        clock = {"ms": ms, "s": 77 + ms / 1000, "us": 1000 * ms, "ns": 1_700_000_000 * 10**9 + ms * 10**6}
        lines += [row.format(**clock) for row in [lost if index == 4 else good, other * (index == 6)] if row]
    return "\n".join(lines) + "\n"


def saved(folder, content, name="gaze.txt"):
    (folder / name).write_text(content)
    return folder / name


def assert_is_the_example(recording):
    assert (len(recording), recording.rate_hz, len(recording.block_starts)) == (10, 250, 1)
    assert np.flatnonzero(recording.lost).tolist() == [4]
    assert recording.position[:, ~recording.lost] == pytest.approx(45)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_recording(tmp_path, name):
    *parts, options = FORMATS[name]
    assert_is_the_example(read_gaze(saved(tmp_path, table(*parts)), **options))


def test_bids_takes_its_columns_from_beside_it_and_its_screen_from_above(tmp_path):
    folder = tmp_path / "sub-01" / "beh"
    folder.mkdir(parents=True)
    path = folder / "sub-01_task-fix_recording-eye1_physio.tsv.gz"
    path.write_bytes(gzip.compress(table("", "{ms}\t600\t300", "{ms}\tn/a\tn/a")[1:].encode("utf-8-sig")))
    with pytest.raises(IrispadError, match=r"_physio\.json"):
        read_gaze(path)
    physio = {"Columns": ["timestamp", "x_coordinate", "y_coordinate"], "SamplingFrequency": 250}
    physio |= {"RecordedEye": "right", "x_coordinate": {"Units": "pixel"}}
    saved(folder, json.dumps(physio), "sub-01_task-fix_recording-eye1_physio.json")
    screen = {"ScreenDistance": 0.1, "ScreenSize": [1.001, 0.801], "ScreenResolution": [1001, 801]}
    saved(tmp_path, "{}", "dataset_description.json")
    saved(tmp_path, json.dumps({"StimulusPresentation": screen}), "task-fix_events.json")
    saved(tmp_path, json.dumps({"StimulusPresentation": {"ScreenDistance": 9}}), "task-other_events.json")
    assert_is_the_example(read_gaze(path))
    assert read_gaze(path).eye == "right"


def test_a_flag_that_the_positions_contradict_names_the_option_that_flips_it(tmp_path):
    rows = [f"{index / 100}\t0.5\t1" if index != 4 else "-90\t-90\t0" for index in range(10)]
    path = saved(tmp_path, "\n".join(["X degree\tY degree\tData is valid", *rows]))
    with pytest.raises(IrispadError, match="--lost-flag 0"):
        read_gaze(path)
    recording = read_gaze(path, lost_flag=0)
    assert (np.flatnonzero(recording.lost).tolist(), recording.rate_hz) == ([4], 1000)


def test_a_table_with_no_known_screen_is_still_counted(tmp_path):
    found = irispad.measure(saved(tmp_path, table(*FORMATS["gazepoint"][:4])))
    assert (found.samples, found.lost, found.rate_hz, found.features) == (10, 1, 250, None)
    assert found.reason.endswith("give --screen-mm, --distance-mm")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("name,age\nAda,36\n", {}, "not a gaze recording.*--columns"),
        ("", {}, "is empty"),
        ("time_ms,x_deg,y_deg\n", {}, "has no samples"),
        ("time_ms,x_deg,y_deg\n0,1,1\n2,one,1\n", {}, "line 3: x_deg is 'one'"),
        ("time_ms,x_deg,y_deg\n0,1,1\n,1,1\n", {}, "line 3: the sample has no time_ms"),
        ("time_ms,x_deg,y_deg\n0,1,5,1,5\n", {}, "line 2 has 5 cells"),
        ("time_ms;x_deg;y_deg\n998;1,5;1\n1.000;1,5;1\n", {}, "thousands"),
        ("time_ms,x_deg,y_deg\n4,1,1\n2,1,1\n0,1,1\n", {"rate": 500}, "time runs backwards"),
        ("time_ms,x_deg,y_deg\n0,1,1\n2,1,1\n", {"rate": 1000}, "show 500 Hz"),
        ("x_deg,y_deg\n1,1\n", {}, "give --rate"),
        ("a,b\n1,1\n", {"columns": "x=a,y=b", "rate": 60}, "give --units"),
        ("a,b\n1,1\n", {"columns": "x=a,y=c"}, "no header row with the columns a, c"),
        ("1,1\n", {"columns": "x=1,y=3"}, "lacks a column"),
        ("a,b,v\n1,1,fine\n", {"columns": "x=a,y=b,valid=v"}, "line 2: v is 'fine'.*--lost-flag"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(tmp_path, content, options, message):
    with pytest.raises(IrispadError, match=f"gaze.txt: .*{message}"):
        read_gaze(saved(tmp_path, content), **options)


@pytest.mark.parametrize(
    "options",
    [
        {"eye": "both"},
        {"block": 0},
        {"rate": "1,000"},
        {"screen_mm": "474"},
        {"columns": "x=a,y=a"},
        {"dpi": 9},
    ],
)
def test_a_bad_option_is_named(tmp_path, options):
    with pytest.raises(IrispadError, match=next(iter(options)).replace("_", "-")):
        read_gaze(tmp_path / "gaze.csv", **options)
