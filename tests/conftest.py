import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import irispad
from irispad.cli.app import main
from irispad.gaze.writing import write_gaze
from irispad.image.writing import write_png
from irispad.simulate.camera import recapture
from irispad.simulate.clips import generate_clip
from irispad.simulate.eyes import generate_eye
from irispad.simulate.fixations import generate_fixation
from irispad.video.files import write_clip

FRAME = (320, 240)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared/data, which is not part of the project")
    return folder


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capfd):
    def run_command(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capfd.readouterr())

    return run_command


@pytest.fixture(scope="session")
def capture():
    """Pixels of a generated eye, as the tests' one sensor sees it."""

    def captured(person, number=0, **options):
        scene = generate_eye(person, number, **{"size": FRAME, **options})
        return recapture(scene, np.random.default_rng([person, number]))

    return captured


@pytest.fixture(scope="session")
def live_folder(tmp_path_factory, capture):
    """Two captures each of 24 generated people, as `live/<subject>/<n>.png`."""
    folder = tmp_path_factory.mktemp("captures")
    for person in range(24):
        for number in range(2):
            write_png(folder / "live" / f"{person:03}" / f"{number}.png", capture(person, number))
    return folder


@pytest.fixture(scope="session")
def quality_model(live_folder):
    return irispad.fit(live_folder, method="galbally2012", bpcer=0.05, max_apcer=0.4, jobs=1)


@pytest.fixture(scope="session")
def quality_model_file(quality_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "quality.irispad"
    quality_model.save(path)
    return path


@pytest.fixture(scope="session")
def living_png(tmp_path_factory, capture):
    """A generated eye that the built-in model passes."""
    path = tmp_path_factory.mktemp("living") / "eye.png"
    captures = (capture(person, size=(640, 480)) for person in range(20))
    write_png(path, next(pixels for pixels in captures if (irispad.check(pixels).score or 1) < 0.1))
    return path


@pytest.fixture(scope="session")
def living_frames():
    """Six seconds of a generated eye at 30 Hz, with a blink."""
    return [frame.image.pixels for frame in generate_clip(19, 6, size=(400, 300), blink_at_s=2).clip]


@pytest.fixture(scope="session")
def living_mp4(tmp_path_factory, living_frames):
    path = tmp_path_factory.mktemp("clips") / "eye.mp4"
    write_clip(path, irispad.Clip.from_frames(living_frames[:90]))
    return path


@pytest.fixture(scope="session")
def gaze_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fixations")
    for person in range(30):
        write_gaze(folder / f"live/{person}/0.csv", generate_fixation(np.random.default_rng(person), 3, 250))
    return irispad.fit(folder, bpcer=0.2, max_apcer=1, jobs=1)
