"""Files as people save them, things that are no eye, and failures in the middle of writing."""

import errno
import gzip
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image

import irispad
from irispad.gaze.writing import write_gaze
from irispad.image.writing import write_png
from irispad.simulate.fixations import generate_fixation


def test_images_as_people_save_them_get_the_same_verdict(run, living_png, tmp_path):
    picture = Image.open(living_png)
    upright = Image.Exif()
    upright[0x0112] = 6
    picture.save(tmp_path / "same \N{LATIN SMALL LETTER E WITH ACUTE} 1.BMP")
    picture.convert("P").save(tmp_path / "same palette.png")
    picture.rotate(90, expand=True).save(tmp_path / "same rotated.png", exif=upright)
    Image.fromarray(np.asarray(picture).astype(np.uint16) << 4).save(tmp_path / "same 12 bits.tif")
    picture.resize((1280, 960)).save(tmp_path / "twice.JPG", quality=95)
    picture.resize((320, 240)).save(tmp_path / "half.png")
    for name in "Thumbs.db", ".DS_Store", "._half.png", "notes.txt", "list.csv", "desktop.ini":
        (tmp_path / name).write_text("not an image")
    checked = run("check", tmp_path, "--json")
    assert (checked.status, len(checked.rows)) == (0, 6)
    assert {row["score"] for row in checked.rows if "same " in row["input"]} == {
        irispad.check(living_png).score
    }


def test_nothing_that_is_no_eye_exits_0(run, living_png, capture, tmp_path):
    pixels = irispad.read_image(living_png).pixels
    face = cv2.resize(
        np.pad(np.hstack([pixels, pixels[:, ::-1]]), ((400, 900), (150, 150)), "edge"), (480, 640)
    )
    drawn = np.full((480, 640), 200, np.uint8)
    for radius, level in (110, 110), (40, 10), (6, 255):
        cv2.circle(drawn, (320, 240), radius, level, -1, cv2.LINE_AA)
    noise = np.random.default_rng(0).integers(0, 256, (480, 640), np.uint8)
    for name, picture in {
        "face": face,
        "drawn": drawn,
        "noise": noise,
        "shut": capture(1, openness=0),
    }.items():
        write_png(tmp_path / f"{name}.png", picture)
    np.save(tmp_path / "nan.npy", np.where(noise == 0, np.nan, pixels))
    (tmp_path / "cut.jpg").write_bytes(cv2.imencode(".jpg", pixels)[1].tobytes()[:-3000])
    (tmp_path / "empty").mkdir()
    for path in sorted(tmp_path.iterdir()):
        assert run("check", path).status, path.name


def test_a_constant_or_looped_recording_never_exits_0(run, gaze_model, tmp_path):
    gaze_model.save(tmp_path / "model")
    live = generate_fixation(np.random.default_rng(1), 3, 250)
    for position in 0 * live.position + 0.1, np.tile(live.position[:, :150], 5):
        write_gaze(tmp_path / "a.csv", live.with_position(position))
        assert run("check", tmp_path / "a.csv", "--model", tmp_path / "model").status == 1


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_full_disk_or_ctrl_c_leaves_the_earlier_file(
    run, living_png, quality_model, tmp_path, monkeypatch, failure
):
    def fail(_):
        raise failure

    out = tmp_path / "out"
    out.write_text("earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((irispad.IrispadError, KeyboardInterrupt)):
        quality_model.save(out)
    for command in "check", "measure":
        assert run(command, living_png, "--out", out).status
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(out, "earlier")]


def test_input_past_a_limit_is_refused(run, living_mp4, tmp_path, monkeypatch):
    Image.new("1", (9000, 9000)).save(tmp_path / "a.png")
    (tmp_path / "a.asc.gz").write_bytes(gzip.compress(bytes(5000)))
    monkeypatch.setattr("irispad.core.text_files.MAX_TABLE_BYTES", 1000)
    monkeypatch.setattr("irispad.video.clip.MAX_FRAMES", 50)
    for path in tmp_path / "a.png", tmp_path / "a.asc.gz", living_mp4:
        refused = run("check", path)
        assert (refused.status, "limit" in refused.err) == (2, True)


def test_a_missing_extra_names_its_command(run, living_png, monkeypatch):
    for module, extra, words in (
        ("python_multipart", "serve", ["serve"]),
        ("distributed", "cluster", ["check", living_png, "--scheduler", "127.0.0.1:1"]),
    ):
        monkeypatch.setitem(sys.modules, module, None)
        assert f'pip install ".[{extra}]"' in run(*words).err


def test_help_loads_no_numerical_library():
    script = "import sys; from irispad.cli.app import app; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_the_demo_tells_its_generated_eyes_from_its_attacks(run, tmp_path):
    shown = run("demo", "--out", tmp_path, "--json")
    assert shown.status == 0
    assert {row["kind"] for row in shown.rows} == {"image", "gaze", "video"}
    for row in shown.rows:
        assert (row["verdict"] == "bona_fide") == row["shown"].startswith("generated"), row["shown"]
    assert "All data in this demo is generated" in (tmp_path / "report.html").read_text("utf-8")
