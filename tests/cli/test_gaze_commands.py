import csv
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import irispad
from irispad.core.progress import no_progress
from irispad.demo.gaze import gaze_demo
from irispad.gaze.features import FEATURE_NAMES

PIXELS = ["--columns", "time=t,x=gx,y=gy", "--units", "px", "--screen-px", "1001x1001"]
PIXELS += ["--screen-mm", "500.5x500.5", "--distance-mm", "600"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder, gaze_demo(folder, no_progress).trials


@pytest.fixture
def live(demo):
    return demo[0] / "new" / "generated_fixation.csv"


@pytest.fixture
def model(demo):
    return demo[0] / "demo.irispad"


def in_pixels(source, path):
    recording = irispad.read_gaze(source)
    x, y = 1200 * np.tan(np.radians(recording.position))
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, np.column_stack([recording.time_ms, 500 + x, 500 - y]), header="t gx gy", comments="")
    return path


def test_the_demo_tells_its_eyes_from_its_attacks(demo):
    folder, trials = demo
    assert [result.verdict for _, result in trials] == ["bona_fide"] * 2 + ["attack"] * 3 + ["no_response"]
    assert len(list((folder / "plots").glob("*.png"))) == 3


def test_check_exits_with_0_only_for_a_living_eye(run, live, model, tmp_path):
    assert run("check", live, "--model", model).status == 0
    assert run("check", live, live.with_name("half_a_second.csv"), "--model", model).status == 1
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    (tmp_path / "cut.csv.gz").write_bytes(b"\x1f\x8b")
    done = run("check", tmp_path / "notes.csv", tmp_path / "cut.csv.gz", live, "--model", model, "--json")
    assert (done.status, [row["verdict"] for row in done.rows]) == (2, ["no_response"] * 2 + ["bona_fide"])
    assert "notes.csv: file unreadable: is not a gaze recording" in done.err


def test_check_without_a_model_prints_the_fit_command(run, live, tmp_path):
    (tmp_path / "bare.asc").write_text("2\t1.0\t1.0\t9.0\n4\t1.0\t1.0\t9.0\n")
    for path in (live, tmp_path / "bare.asc"):
        done = run("check", path)
        assert done.status == 2
        assert "irispad fit FOLDER --out gaze.irispad" in done.err


def test_options_come_from_the_command_line_or_override_it_from_a_manifest(run, live, model, tmp_path):
    expected = run("check", live, "--model", model, "--json").rows[0]["score"]
    path = in_pixels(live, tmp_path / "px.txt")
    assert run("check", path, "--model", model, "--json", *PIXELS).rows[0]["score"] == pytest.approx(
        expected, abs=0.005
    )
    (tmp_path / "list.csv").write_text(
        'path,Distance-mm,target\npx.txt,600,\npx.txt,600,"9,0"\npx.txt,far,\n'
    )
    same, aside, bad = run(
        "check", tmp_path / "list.csv", "--model", model, "--json", *PIXELS[:-1], "99"
    ).rows
    assert same["score"] == pytest.approx(expected, abs=0.005)
    assert aside["verdict"] == "attack"
    assert "--distance-mm takes" in bad["reason"]
    assert "--eye takes left or right" in run("check", live, "--model", model, "--eye", "third").err


def test_fit_takes_gaze_options_and_method_parameters(run, demo, tmp_path):
    for source in sorted((demo[0] / "recordings" / "live").glob("*/0.csv"))[:12]:
        in_pixels(source, tmp_path / "live" / source.parent.name / "0.txt")
    params = ["--method", "rigas2015", "--param", "scenario=sas1", "--param", "copies=2", "--max-apcer", "1"]
    done = run(
        "fit", tmp_path / "live", "--out", tmp_path / "m.irispad", "--json", "--jobs", 1, *params, *PIXELS
    )
    assert [(rate["species"], rate["origin"]) for rate in done.rows[0]["species"]] == [
        ("print_sas1", "simulated")
    ]
    assert "500 Hz or faster, 1.5 s or longer" in run("info", tmp_path / "m.irispad").out


def test_measure_reports_draws_and_writes_what_it_can(run, live, tmp_path):
    (tmp_path / "events.asc").write_text("START\t1\tLEFT\tEVENTS\n")
    (tmp_path / "brief.csv").write_text("time_ms,x_deg,y_deg\n0,1,1\n2,,\n")
    outputs = ["--plot", tmp_path / "plots", "--out", tmp_path / "found.csv", "--json"]
    done = run("measure", live, tmp_path / "events.asc", tmp_path / "brief.csv", *outputs)
    whole, events, brief = done.rows
    assert list(whole) == [
        "input",
        "kind",
        "eye",
        "samples",
        "lost",
        "rate_hz",
        "units",
        "features",
        "reason",
    ]
    assert (done.status, whole["samples"], tuple(whole["features"])) == (0, 1500, FEATURE_NAMES)
    assert (events["samples"], events["features"]) == (0, None)
    assert "no samples" in events["reason"]
    assert (brief["samples"], brief["lost"], brief["rate_hz"], brief["features"]) == (2, 1, 500, None)
    row = next(csv.DictReader((tmp_path / "found.csv").read_text().splitlines()))
    assert float(row["LUC_avg_x"]) == whole["features"]["LUC_avg_x"]
    assert "IQF1" not in row
    assert Image.open(tmp_path / "plots" / "generated_fixation.png").convert("L").getextrema() == (0, 255)


def test_simulated_attacks_can_be_checked_through_their_manifest_or_folder(run, live, model, tmp_path):
    in_pixels(live, tmp_path / "px.txt")
    (tmp_path / "list.csv").write_text("path,subject,units\npx.txt,ada,px\n")
    out, maps = tmp_path / "out", tmp_path / "maps.png"
    options = ["--species", "artificial_eye", "--out", out, "--calibration-maps", maps, *PIXELS]
    assert run("simulate", tmp_path / "list.csv", *options).status == 0
    (row,) = run("check", out / "manifest.csv", "--model", model, "--json").rows
    assert (row["verdict"], row["subject"], row["simulated"]) == ("attack", "ada", "yes")
    assert run("check", out, "--model", model).status == 1
    assert maps.exists()
    done = run("simulate", live, "--species", "textured_lens", "--out", tmp_path / "other")
    assert (done.status, "gaze attacks are: print_sas1" in done.err) == (2, True)


def test_a_verdict_needs_neither_scipy_nor_scikit_learn(live, model):
    code = "import irispad, sys; irispad.check(*sys.argv[1:]); print({'scipy', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code, live, model], text=True).strip() == "set()"
