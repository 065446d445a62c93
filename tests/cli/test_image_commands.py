import csv
import shutil

import numpy as np
import pytest

import irispad
from irispad.image.writing import write_png


@pytest.fixture
def passing(live_folder, quality_model, tmp_path):
    good = next(path for path in sorted(live_folder.rglob("*.png")) if irispad.check(path, quality_model))
    return shutil.copy(good, tmp_path / "eye.png")


def test_check_exits_0_only_when_all_are_bona_fide(run, passing, quality_model_file, tmp_path):
    write_png(tmp_path / "blank.png", np.zeros((240, 320), np.uint8))
    assert run("check", passing, "--model", quality_model_file).status == 0
    both = run("check", passing, tmp_path / "blank.png", "--model", quality_model_file, "--json")
    assert both.status == 1
    assert [(row["verdict"], row["score"] is None) for row in both.rows] == [
        ("bona_fide", False),
        ("no_response", True),
    ]
    assert set(both.rows[0]) >= {"input", "kind", "verdict", "score", "threshold", "reason", "elapsed_ms"}


def test_an_unreadable_file_gets_one_line_and_the_rest_are_judged(run, passing, quality_model_file, tmp_path):
    (tmp_path / "cut.png").write_bytes(passing.read_bytes()[:2000])
    checked = run("check", tmp_path / "cut.png", passing, "--model", quality_model_file, "--json")
    assert checked.status == 2
    assert [row["verdict"] for row in checked.rows] == ["no_response", "bona_fide"]
    assert len(checked.err.splitlines()) == 1
    assert "cut.png" in checked.err
    assert "cut off" in checked.err


@pytest.mark.parametrize("command", ["check", "measure"])
def test_a_folder_without_images_is_an_error(run, tmp_path, command):
    (tmp_path / "Thumbs.db").write_bytes(b"x")
    assert run(command, tmp_path).status == 2


def test_scores_carry_the_manifests_columns(run, passing, quality_model_file, tmp_path):
    (tmp_path / "list.csv").write_text("Path;Label;subject;Site\neye.png;Live;007;=1+1\n")
    run("check", tmp_path / "list.csv", "--model", quality_model_file, "--out", tmp_path / "scores.csv")
    (row,) = csv.DictReader((tmp_path / "scores.csv").read_text().splitlines())
    assert (row["path"], row["label"], row["subject"], row["Site"]) == (
        "eye.png",
        "bona_fide",
        "007",
        "'=1+1",
    )
    assert float(row["score"]) == irispad.check(passing, quality_model_file).score


def test_no_command_overwrites_its_input(run, passing, tmp_path):
    manifest = tmp_path / "list.csv"
    manifest.write_text("path\neye.png\n")
    before = manifest.read_bytes(), passing.read_bytes()
    for command in ("check", "measure", "fit"):
        assert run(command, manifest, "--out", manifest).status == 2
        assert run(command, manifest, "--out", passing).status == 2
    assert run("measure", passing, "--masks", tmp_path).status == 0
    assert (manifest.read_bytes(), passing.read_bytes()) == before


@pytest.mark.parametrize("segmenter", ["hough", "network"])
def test_measure_writes_rows_masks_and_plots(run, live_folder, tmp_path, segmenter):
    same_name = [live_folder / "live/000/0.png", live_folder / "live/001/0.png"]
    outputs = "--masks", tmp_path / "masks", "--plot", tmp_path / "plots", "--out", tmp_path / "rows.csv"
    measured = run("measure", *same_name, "--segmenter", segmenter, "--json", *outputs)
    assert measured.status == 0
    row = measured.rows[0]
    assert (row["width"], row["height"], set(row["iris"])) == (320, 240, {"x", "y", "r"})
    assert list(row["features"]) == [f"IQF{number}" for number in range(1, 23)]
    assert row["quality"]["iris_radius"] == row["iris"]["r"]
    for folder in ("masks", "plots"):
        assert sorted(path.name for path in (tmp_path / folder).iterdir()) == ["0-2.png", "0.png"]
    assert irispad.read_image(tmp_path / "masks/0.png").pixels.shape == (240, 320)
    assert (
        float(next(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))["IQF13"])
        == row["features"]["IQF13"]
    )


def test_fit_says_that_it_simulated_and_info_repeats_it(run, live_folder, tmp_path):
    options = (
        "--method",
        "galbally2012",
        "--bpcer",
        "10%",
        "--param",
        "criterion=training",
        "--max-apcer",
        "1",
    )
    fitted = run("fit", live_folder, "--out", tmp_path / "m.irispad", *options)
    assert fitted.status == 0
    assert "APCER, simulated print" in fitted.out
    (shown,) = run("info", tmp_path / "m.irispad", "--json").rows
    assert (shown["attacks"], shown["target"], shown["params"]["criterion"]) == (
        "simulated",
        {"bpcer": 0.1},
        "training",
    )


def test_a_refused_fit_saves_nothing(run, live_folder, tmp_path):
    fitted = run(
        "fit", live_folder, "--out", tmp_path / "m", "--method", "galbally2012", "--param", "features=IQF22"
    )
    assert fitted.status == 2
    assert not list(tmp_path.iterdir())


def test_simulate_writes_a_manifest_that_keeps_subjects(run, passing, tmp_path):
    (tmp_path / "list.csv").write_text("path,subject\neye.png,007\n")
    command = "simulate", tmp_path / "list.csv", "--species", "print", "--out", tmp_path / "prints"
    assert run(*command).status == 0
    (row,) = run("check", tmp_path / "prints/manifest.csv", "--json").rows
    assert (row["label"], row["species"], row["subject"], row["simulated"]) == (
        "attack",
        "print",
        "007",
        "yes",
    )
    assert row["verdict"] != "bona_fide"
    assert run(*command).status == 2


def test_a_file_name_cannot_forge_a_line(run, tmp_path):
    assert len(run("check", tmp_path / "a\nbona_fide.png").err.splitlines()) == 1
