"""The demo's image channel, on generated eyes."""

from pathlib import Path

import numpy as np

from irispad.api.check import check
from irispad.api.fit import fit
from irispad.api.measure import measure
from irispad.core.progress import Progress
from irispad.demo.trials import Demonstration, write_test_set
from irispad.image.writing import write_png
from irispad.simulate.camera import recapture
from irispad.simulate.eyes import generate_eye
from irispad.simulate.image_attacks import IMAGE_ATTACKS
from irispad.simulate.scene import Scene

_PEOPLE, _NEWCOMERS = 60, 16
_FRAME = 560, 420


def image_demo(folder: Path, progress: Progress) -> Demonstration:
    rng = np.random.default_rng(0)

    def captured(scene: Scene, name: str) -> Path:
        write_png(folder / name, recapture(scene, rng))
        return folder / name

    for person in progress(range(_PEOPLE), _PEOPLE, "Generating eyes"):
        captured(generate_eye(person, size=_FRAME), f"captures/live/{person:03}/0.png")
    # The networks rightly take many drawn eyes for replicas, so this fit may overrule them freely.
    model = fit(folder / "captures", bpcer=0.05, params={"max_relief": 20}, progress=progress)
    model.save(folder / "demo.irispad")

    files = []
    for person in range(_PEOPLE, _PEOPLE + _NEWCOMERS):
        scene = generate_eye(person, size=_FRAME)
        files.append((captured(scene, f"new/eye_{person}.png"), "", person))
        files += [
            (captured(attack(scene, rng), f"new/{name}_{person}.png"), name, person)
            for name, attack in IMAGE_ATTACKS.items()
        ]
    shown = [
        (f"simulated {name}" if name else "generated eye", path)
        for path, name, person in files
        if person == _PEOPLE
    ]
    shown.append(("closed eye", captured(generate_eye(_PEOPLE, size=_FRAME, openness=0), "new/closed.png")))
    for _, path in shown[:3]:
        measure(path).plot(folder / "plots" / path.name)
    title = "Images: a model for a generated sensor, then people it has not seen"
    return Demonstration(
        title, model, [(truth, check(path, model)) for truth, path in shown], write_test_set(folder, files)
    )
