"""Every `irispad` command and Python example in the manual, run on generated files of the names it uses."""

import re
import shlex
import shutil
import socket
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import irispad
from irispad.cli.app import main
from irispad.gaze.writing import write_gaze
from irispad.image.writing import write_png
from irispad.simulate.camera import recapture
from irispad.simulate.clips import generate_clip
from irispad.simulate.eyes import generate_eye
from irispad.simulate.fixations import generate_fixation
from irispad.simulate.gaze_attacks import GAZE_ATTACKS
from irispad.simulate.prints import printed
from irispad.video.files import write_clip

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# So few generated people back no useful threshold, and the experiments need not be repeated here.
QUICKER = {"fit": ["--max-apcer", "1"], "reproduce": ["--repeats", "2", "--no-default-method"]}


def blocks(language):
    for page in PAGES:
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            yield page.name, block


COMMANDS = [
    pytest.param(shlex.split(line, comments=True)[1:], id=f"{page}: {line[:50]}")
    for page, block in blocks("sh")
    for line in block.replace("\\\n", "").splitlines()
    if line.startswith("irispad ")
]


def write_images(folder, rng):
    rows = []
    for person, side in np.ndindex(12, 2):
        scene = generate_eye(2 * person + side, size=(320, 240))
        for kind, shown in ("REAL", scene), ("FAKE", printed(scene, rng)):
            name = f"ATVS-FIr_DB/{kind}/u{person:04}/u{person:04}_{'lr'[side]}_1.png"
            write_png(folder / name, recapture(shown, rng))
            rows.append((name, kind, person, "AB"[person % 2]))
    shutil.copytree(folder / "ATVS-FIr_DB/REAL", folder / "captures/live")
    for name in "captures.csv", "test.csv", "archive.csv":
        pl.DataFrame(rows, ["path", "label", "subject", "sensor"], orient="row").write_csv(folder / name)


def write_recordings(folder, rng):
    rows = []
    for person in range(12):
        live = generate_fixation(rng, 2, 250)
        write_gaze(folder / f"recordings/{person}/0.csv", live)
        for name, species in ("LIVE", None), ("SAS_I", "print_sas1"), ("SAS_II", "print_sas2"):
            shown = GAZE_ATTACKS[species](live, rng) if species else live
            rows.append((f"gaze/{name}{person}.csv", species or "live", person))
            write_gaze(folder / rows[-1][0], shown)
            x, y = np.nan_to_num(shown.resampled(1000).position, nan=-90)
            path = folder / f"ETPAD_v2/{name}_EYE_MOVEMENTS/{name}_{person + 1:03}_1.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            pl.DataFrame({"X degree": x, "Y degree": y, "Data is valid": (x == -90) * 1}).write_csv(
                path, separator="\t"
            )
    pl.DataFrame(rows, ["path", "label", "subject"], orient="row").write_csv(folder / "dataset.csv")
    x, y = 40 * generate_fixation(rng, 3, 500).position
    samples = "".join(f"{2 * at}\t{x[at] + 640:.2f}\t{y[at] + 512:.2f}\t900\t...\n" for at in range(len(x)))
    head = "MSG\t0 GAZE_COORDS 0 0 1279 1023\nSTART\t0\tRIGHT\tSAMPLES\n"
    for name in "visitor.asc", "trial.asc":
        (folder / name).write_text(f"{head}{samples}END\t3000\tSAMPLES\tRES\t40\t40\n")
    pl.DataFrame({"timestamp": 2 * np.arange(len(x)), "gaze_x": x, "gaze_y": y}).write_csv(
        folder / "trial.tsv", separator="\t"
    )


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, living_png, living_mp4, gaze_model):
    folder, rng = tmp_path_factory.mktemp("manual"), np.random.default_rng(0)
    shutil.copy(living_png, folder / "eye.png")
    shutil.copy(living_mp4, folder / "clip.mp4")
    write_images(folder, rng)
    write_recordings(folder, rng)
    gaze_model.save(folder / "gaze.irispad")
    irispad.fit(folder / "captures", max_apcer=1).save(folder / "kiosk.irispad")
    with pytest.raises(SystemExit):
        main(["check", str(folder / "test.csv"), "--out", str(folder / "scores.csv")])
    tables = {
        "a.csv": "0,0.1,live\n1,0.9,print\n",
        "b.csv": "0,0.6,live\n1,0.7,print\n",
        "lab.csv": "is_live,liveness\n1,80\n0,20\n0,-1000\n",
        "input.csv": "index,filename\n0,eye.png\n",
        "pairs.csv": "path,presentation\neye.png,1\ntrial.asc,1\n",
    }
    for name, text in tables.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def workspace(prepared, monkeypatch):
    """One folder for all, since a page's later commands use what its earlier ones wrote."""
    monkeypatch.chdir(prepared)


@pytest.mark.usefixtures("workspace")
@pytest.mark.parametrize("words", COMMANDS)
def test_command(run, words, living_frames, monkeypatch, request):
    listen = socket.create_server
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    monkeypatch.setattr(
        socket, "create_server", lambda address, **options: listen((address[0], 0), **options)
    )
    monkeypatch.setattr(
        "irispad.video.camera.camera_frames", lambda _: ((it, at / 30) for at, it in enumerate(living_frames))
    )
    if "--scheduler" in words:
        from distributed import LocalCluster

        cluster = LocalCluster(n_workers=1, processes=False, dashboard_address="127.0.0.1:0")
        request.addfinalizer(cluster.close)
        words[words.index("--scheduler") + 1] = cluster.scheduler_address
    if "clips/" in words:
        for person in range(16):
            write_clip(Path(f"clips/{person}/0.mp4"), generate_clip(person, 2, size=(320, 240)).clip)
    if "--retrain" in words:
        words = [re.sub(r"IMAGES/.*", "captures.csv", word) for word in words]
        if find_spec("torch"):
            pytest.skip("takes an hour; tests/training runs a short one")
        assert 'pip install ".[train]"' in run(*words).err
        return
    outcome = run(*words, *QUICKER.get(words[0], []))
    assert outcome.status in ((0, 1) if words[0] == "check" else (0,)), outcome.err
    assert outcome.out


@pytest.mark.usefixtures("workspace")
@pytest.mark.parametrize(
    ("page", "block"), list(blocks("python")), ids=lambda text: text if text.endswith(".md") else ""
)
def test_example(page, block, living_frames, monkeypatch):
    fit, fixation = irispad.fit, generate_fixation(np.random.default_rng(0), 3, 500)
    monkeypatch.setattr(irispad, "fit", lambda *given, **options: fit(*given, **options, max_apcer=1))
    names = {"irispad": irispad, "frame": living_frames[0], "frames": living_frames}
    names |= {"x_deg": fixation.x_deg, "y_deg": fixation.y_deg}
    names |= {"scores": [0.1, 0.9], "is_attack": [False, True], "subjects": ["a", "b"]}
    exec(compile(block, page, "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings], anchor
