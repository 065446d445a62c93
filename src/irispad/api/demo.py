"""The demo: fit, check and draw, on generated data alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from irispad.api.check import check
from irispad.api.demo_gaze import gaze_demo
from irispad.api.fit import fit
from irispad.api.measure import measure
from irispad.core.progress import Progress, no_progress
from irispad.core.values import Result
from irispad.detectors.model import Model
from irispad.image.writing import write_png
from irispad.simulate.camera import recapture
from irispad.simulate.eyes import generate_eye
from irispad.simulate.prints import printed
from irispad.simulate.scene import Scene

_PEOPLE, _CAPTURES, _NEWCOMERS = 40, 2, 4
_FRAME = 400, 300


@dataclass(frozen=True)
class Demonstration:
    """One channel's model, and its results on new presentations with what each truly was."""

    title: str
    model: Model
    trials: list[tuple[str, Result]]


def run_demo(folder: Path, progress: Progress = no_progress) -> Iterator[Demonstration]:
    """Write generated data, models and pictures under `folder`."""
    yield _image_demo(folder / "image", progress)
    title = "Gaze: a model for a generated eye tracker, then people it has not seen"
    yield Demonstration(title, *gaze_demo(folder / "gaze", progress))


def _image_demo(folder: Path, progress: Progress) -> Demonstration:
    rng = np.random.default_rng(0)

    def captured(scene: Scene, path: Path) -> Path:
        write_png(path, recapture(scene, rng))
        return path

    for person in progress(range(_PEOPLE), _PEOPLE, "Generating eyes"):
        for capture in range(_CAPTURES):
            path = folder / "captures" / "live" / f"{person:03}" / f"{capture}.png"
            captured(generate_eye(person, capture, _FRAME), path)
    model = fit(folder / "captures", method="galbally2012", bpcer=0.05, progress=progress)
    model.save(folder / "demo.irispad")

    shown = []
    for person in range(_PEOPLE, _PEOPLE + _NEWCOMERS):
        scene = generate_eye(person, 0, _FRAME)
        shown.append(("generated eye", captured(scene, folder / "new" / f"eye_{person}.png")))
        shown.append(
            ("simulated print", captured(printed(scene, rng), folder / "new" / f"print_{person}.png"))
        )
    shut = generate_eye(_PEOPLE, 0, _FRAME, openness=0)
    shown.append(("closed eye", captured(shut, folder / "new" / "closed.png")))
    for _, path in shown[:2]:
        measure(path, "hough").plot(folder / "plots" / path.name)
    trials = [(truth, check(path, model)) for truth, path in shown]
    return Demonstration("Images: a model for a generated sensor, then people it has not seen", model, trials)
