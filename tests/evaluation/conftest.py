import csv

import numpy as np
import pytest

from irispad.gaze.writing import write_gaze
from irispad.simulate.fixations import Fixator, generate_fixation
from irispad.simulate.gaze_attacks import GAZE_ATTACKS


@pytest.fixture(scope="session")
def gaze_manifest(tmp_path_factory):
    """24 generated people on two trackers, with both print attacks. The last 8 are the test split."""
    folder = tmp_path_factory.mktemp("gaze")
    rows = [("path", "label", "species", "subject", "sensor", "split")]
    for person in range(24):
        rng = np.random.default_rng(person)
        live = generate_fixation(rng, 2.5, 250, Fixator.random(rng))
        for species in "", "print_sas1", "print_sas2":
            name = f"{person}_{species}.csv"
            write_gaze(folder / name, GAZE_ATTACKS[species](live, rng) if species else live)
            label, split = "attack" if species else "bona_fide", "train" if person < 16 else "test"
            rows.append((name, label, species, f"p{person}", "AB"[person % 2], split))
    with (folder / "list.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return folder / "list.csv"
