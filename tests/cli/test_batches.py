import csv
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import polars as pl
import pytest

import irispad

COUNT = 900


@pytest.fixture
def manifest(live_folder, tmp_path, monkeypatch):
    """Relative paths, of which the first is missing."""
    shutil.copytree(live_folder / "live", tmp_path / "live")
    rows = [f"live/{index % 24:03}/{index % 2}.png,{index:04}" for index in range(1, COUNT)]
    (tmp_path / "list.csv").write_text("\n".join(["path,number", "absent.png,=0", *rows]))
    monkeypatch.chdir(tmp_path)
    return "list.csv"


def assert_whole(path):
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert [row["number"] for row in rows] == ["'=0", *(f"{index:04}" for index in range(1, COUNT))]
    scores = {name: irispad.check(name).score for name in {row["path"] for row in rows[1:]}}
    assert [float(row["score"]) for row in rows[1:]] == [scores[row["path"]] for row in rows[1:]]


def started(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)], stderr=subprocess.DEVNULL, **options
    )


def test_a_killed_batch_keeps_the_earlier_output_and_resumes(run, manifest, tmp_path):
    out = tmp_path / "scores.csv"
    out.write_text("earlier")
    # Nobody reads the pipe, so the batch cannot end before it is killed.
    with started(
        "irispad", "check", manifest, "--out", out, "--jobs", 1, "--json", stdout=subprocess.PIPE
    ) as batch:
        batch.stdout.readline()
        time.sleep(1.1)
        while not (tmp_path / "scores.csv.resume").exists():
            assert batch.stdout.readline()
        batch.kill()
    assert out.read_text() == "earlier"
    with (tmp_path / "scores.csv.partial").open("a") as partial:
        partial.write("half a ro")
    assert "other inputs" in run("check", "live", "--out", out, "--resume").err

    resumed = run("check", manifest, "--out", out, "--resume", "--jobs", 2, "--json")
    assert 0 < len(resumed.rows) < COUNT
    assert resumed.status == 2, "the unreadable file of the first run still counts"
    assert_whole(out)
    assert sorted(path.name for path in tmp_path.glob("scores*")) == ["scores.csv"]


def test_a_cluster_that_loses_a_worker_gives_the_same_rows(manifest, tmp_path):
    distributed = pytest.importorskip("distributed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, elsewhere = f"tcp://127.0.0.1:{port}", tmp_path / "elsewhere"
    elsewhere.mkdir()
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    worker = "distributed.cli.dask_worker", address, "--nthreads", 1, "--no-nanny", *local
    with ExitStack() as stack:
        processes = []
        for command in ("distributed.cli.dask_scheduler", "--port", port, *local), worker, worker:
            processes.append(stack.enter_context(started(*command, cwd=elsewhere)))
            stack.callback(processes[-1].kill)
        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        command = "irispad", "check", manifest, "--scheduler", address, "--out", "scores.csv", "--json"
        with started(*command, stdout=subprocess.PIPE) as batch:
            for _ in range(60):
                assert batch.stdout.readline()
            processes[-1].kill()
            assert len(batch.stdout.readlines()) == COUNT - 60
    assert_whole(tmp_path / "scores.csv")


def test_parquet_keeps_text_as_text_and_scores_as_numbers(run, living_png, tmp_path):
    (tmp_path / "list.csv").write_text(f'path,subject,note\n{living_png},007,"=a\nb"\nabsent.png,008,\n')
    run("check", tmp_path / "list.csv", "--out", tmp_path / "scores.parquet")
    rows = pl.read_parquet(tmp_path / "scores.parquet").select("subject", "note", "score").rows()
    assert rows == [("007", "=a\nb", irispad.check(living_png).score), ("008", None, None)]


def test_a_livdet_submission_has_its_threshold_at_one_half(run, living_png, tmp_path):
    (tmp_path / "input.csv").write_text(f"index,filename\n0,{living_png}\n1,absent.png\n")
    run("check", tmp_path / "input.csv", "--format", "livdet2025", "--out", tmp_path / "output.csv")
    header, living, absent = csv.reader((tmp_path / "output.csv").read_text().splitlines())
    assert (header, absent) == (["index", "filename", "score"], ["1", "absent.png", "1.0"])
    assert 0 <= float(living[2]) < 0.5


def test_check_all_yields_results_in_order(living_png, tmp_path):
    results = irispad.check_all([living_png, tmp_path / "absent.png", living_png.parent])
    assert [(result.verdict, result.unreadable) for result in results] == [
        ("bona_fide", False),
        ("no_response", True),
        ("bona_fide", False),
    ]
