"""Slips of the hand that must neither open a door nor lose a file."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import irispad
from irispad.gaze.writing import write_gaze
from irispad.simulate.fixations import generate_fixation


def test_an_empty_name_is_not_the_current_folder(run, living_png, tmp_path, monkeypatch):
    shutil.copy(living_png, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert (run("check", ".").status, run("check", "").status) == (0, 2)
    with pytest.raises(irispad.IrispadError, match="empty"):
        irispad.check_all("")


@pytest.mark.parametrize("command", ["check", "measure", "fit", "evaluate"])
def test_out_does_not_take_the_first_of_a_list_of_captures(run, living_png, tmp_path, command):
    first = shutil.copy(living_png, tmp_path / "first.png")
    refused = run(command, "--out", first, living_png)
    assert (refused.status, "ends in .png" in refused.err) == (2, True)
    assert first.read_bytes() == living_png.read_bytes()


@pytest.mark.parametrize("option", ["--masks", "--plot"])
def test_a_picture_replaces_only_its_own_earlier_one(run, living_png, tmp_path, option):
    capture = shutil.copy(living_png, tmp_path / "eye.png")
    for name in "eye.bmp", "eye.bmp", "eye.tif":
        Image.open(living_png).save(tmp_path / name)
        assert run("measure", tmp_path / name, option, tmp_path).status == 0
    assert capture.read_bytes() == living_png.read_bytes()
    assert {path.name for path in tmp_path.glob("*.png")} == {"eye.png", "eye-2.png", "eye-3.png"}
    Image.open(tmp_path / "eye-2.png").verify()


def test_with_both_models_everything_in_a_folder_is_judged(living_png, living_mp4, gaze_model, tmp_path):
    for path in living_png, living_mp4:
        shutil.copy(path, tmp_path)
    write_gaze(tmp_path / "trial.csv", generate_fixation(np.random.default_rng(0), 3))
    results = {it.kind: it for it in irispad.check_all(tmp_path, [irispad.builtin_model(), gaze_model])}
    assert set(results) == {"image", "video", "gaze"}
    assert results["video"].score == irispad.check(living_mp4).score


def test_a_cut_off_jpeg_with_its_ending_put_back_gets_no_verdict(living_png, tmp_path):
    Image.open(living_png).save(path := tmp_path / "eye.jpg", quality=95)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 63 // 100] + b"\xff\xd9")
    assert "blank" in irispad.check(path).reason


def test_a_pupil_lighter_than_its_iris_gets_no_verdict(living_png):
    found, pixels = irispad.measure(living_png), irispad.read_image(living_png).pixels
    lit = np.where(found.pupil.distances(pixels.shape) < 0.85 * found.pupil.r, 200, pixels)
    assert "lighter" in irispad.check(lit).reason


def test_a_cut_off_score_is_no_caught_attack(run, tmp_path):
    (tmp_path / "a.csv").write_text("label,score,species\nlive,0.1\nattack,0.2,print\nattack")
    assert "line 4 is cut off" in run("evaluate", tmp_path / "a.csv").err
    (tmp_path / "a.csv").write_text("label,score,species\nattack,0.2,print\nlive,0.1")
    assert run("evaluate", tmp_path / "a.csv", "--threshold", 0.5).status == 0
    assert "from 0 to 1" in run("evaluate", tmp_path / "a.csv", "--threshold", 50).err


def test_scores_in_parquet_evaluate_like_those_in_csv(run, living_png, tmp_path):
    (tmp_path / "list.csv").write_text(f"path,label\n{living_png},live\n{living_png},print\n")
    found = []
    for out in tmp_path / "scores.csv", tmp_path / "scores.parquet":
        run("check", tmp_path / "list.csv", "--out", out)
        (row,) = run("evaluate", out, "--json").rows
        found.append([row[key] for key in ("bona_fide", "attacks", "bpcer", "apcer", "threshold")])
    assert found[0] == found[1] == [1, 1, 0, 1, irispad.builtin_model().threshold]
    out.write_bytes(out.read_bytes()[:-20])
    assert "Parquet" in run("evaluate", out).err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_an_error(living_png):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "irispad", "check", living_png]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (2, 1)
