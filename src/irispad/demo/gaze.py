"""The demo's gaze channel, on generated fixations."""

from pathlib import Path

import numpy as np

from irispad.api.check import check
from irispad.api.fit import fit
from irispad.api.measure import measure
from irispad.core.progress import Progress
from irispad.demo.trials import Demonstration, write_test_set
from irispad.gaze.recording import Recording
from irispad.gaze.writing import write_gaze
from irispad.simulate.blinks import with_blinks
from irispad.simulate.calibration_maps import plot_calibration_maps
from irispad.simulate.fixations import Fixator, generate_fixation
from irispad.simulate.gaze_attacks import GAZE_ATTACKS

_PEOPLE, _RECORDINGS, _NEWCOMERS = 30, 2, 16
_SECONDS, _RATE_HZ = 3.0, 500.0


def gaze_demo(folder: Path, progress: Progress) -> Demonstration:
    rng = np.random.default_rng(0)

    def fixation(person: Fixator | None = None) -> Recording:
        return generate_fixation(rng, _SECONDS, _RATE_HZ, person)

    for number in range(_PEOPLE):
        person = Fixator.random(rng)
        for session in range(_RECORDINGS):
            write_gaze(folder / "recordings" / "live" / f"{number:03}" / f"{session}.csv", fixation(person))
    model = fit(folder / "recordings", bpcer=0.05, progress=progress)
    model.save(folder / "demo.irispad")

    shown = {
        "generated fixation": fixation(),
        "generated, with a blink": with_blinks(fixation(), rng),
        **{f"simulated {species}": attack(fixation(), rng) for species, attack in GAZE_ATTACKS.items()},
        "half a second": fixation().windows(0.5)[0],
    }
    paths = [folder / "new" / f"{truth.replace(',', '').replace(' ', '_')}.csv" for truth in shown]
    for path, recording in zip(paths, shown.values(), strict=True):
        write_gaze(path, recording)
    for path in paths[1:3]:
        measure(path).plot(folder / "plots" / f"{path.stem}.png")
    plot_calibration_maps(folder / "plots" / "calibration_maps.png")
    trials = [(truth, check(path, model)) for truth, path in zip(shown, paths, strict=True)]

    files = []
    for number in range(_NEWCOMERS):
        live = fixation()
        for species in ("", *GAZE_ATTACKS):
            files.append((folder / "test" / f"{species or 'live'}_{number}.csv", species, number))
            write_gaze(files[-1][0], GAZE_ATTACKS[species](live, rng) if species else live)
    title = "Gaze: a model for a generated eye tracker, then people it has not seen"
    return Demonstration(title, model, trials, write_test_set(folder, files))
