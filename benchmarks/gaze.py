"""The figures of docs/gaze.md.

    python benchmarks/gaze.py formats|real|prints DATA

DATA is a folder with `live.csv` (sensors `psa` and `engbert`), `attacks.csv` and `formats/`.
`formats` needs the `bench` and `edf` extras.
"""

import argparse
import csv
import gzip
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

import irispad
from irispad.api.fit import Goal, fit_measured, left_out_scores
from irispad.api.sampling import measure_dataset
from irispad.core.values import Entry
from irispad.datasets.dataset import load_dataset
from irispad.detectors.oculomotor import Oculomotor
from irispad.detectors.rigas2015 import Rigas2015
from irispad.gaze.blinks import blink_samples
from irispad.gaze.signals import runs
from irispad.gaze.writing import write_gaze
from irispad.learning.rates import equal_error_ace
from irispad.simulate.blinks import with_blinks
from irispad.simulate.fixations import Fixator, generate_fixation
from irispad.simulate.gaze_attacks import GAZE_ATTACKS

GOAL = Goal(bpcer=0.05, max_apcer=1)
SCREEN = {"screen_px": (1280, 1024), "screen_mm": (380, 300), "distance_mm": 680}


def live_entries(data, sensor):
    return [entry for entry in load_dataset(data / "live.csv").entries if entry.columns["sensor"] == sensor]


def unzipped(path, folder):
    copy = Path(folder, path.name.removesuffix(".gz"))
    copy.write_bytes(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
    return copy


def formats(data, scratch):
    """Counts against expected.csv; positions against pymovements and MNE wherever they read the file."""
    import mne
    import pymovements as pm

    warnings.simplefilter("ignore")
    screen = pm.Screen(*SCREEN["screen_px"], 38, 30, 68, origin="upper left")

    def by_pymovements(path):
        pixels = pm.gaze.from_asc(path).samples["pixel"].list.slice(0, 2).list.to_array(2).to_numpy()
        return screen.pix2deg(pixels).T

    def by_mne(path):
        raw = mne.io.read_raw_eyelink(path, verbose="error")
        position = raw.get_data([name for name in raw.ch_names if "pos_" in name][:2])
        return np.degrees(position) if "HREF" in path.name else screen.pix2deg(position.T).T

    def visited(position):
        # MNE fills the pauses between blocks, and may repeat a sample there or drop the last one.
        valid = position[:, ~np.isnan(position).any(axis=0)]
        return valid[:, np.diff(valid, prepend=np.inf).any(axis=0)]

    for row in csv.DictReader((data / "formats" / "expected.csv").read_text().splitlines()):
        path = data / "formats" / row.pop("path")
        found = irispad.measure(path).to_dict()
        line = [path.name, "matches" if all(float(v) == found[k] for k, v in row.items() if v) else "DIFFERS"]
        for name, read in (("pymovements", by_pymovements), ("MNE", by_mne)):
            if ".asc" in path.suffixes and found["samples"]:
                try:
                    theirs = read(unzipped(path, scratch)) * [[1], [-1]]
                except Exception as error:
                    line.append(f"{name} fails ({type(error).__name__})")
                    continue
                # pymovements takes head-referenced units for pixels.
                ours = irispad.read_gaze(path, **SCREEN, units="px" if name == "pymovements" else None)
                theirs, ours = visited(theirs), visited(ours.position)
                line.append(f"{name} within {np.abs(theirs - ours[:, : theirs.shape[1]]).max():.0e} deg")
        print(*line, sep="; ")


def real_blinks(data):
    """Real blinks after which gaze comes back, as changes of position at 500 Hz, with 50 ms to spare."""
    files = [*sorted((data / "formats" / "gazebase").iterdir()), data / "formats/eyelink/left_eye.asc.gz"]
    blinks = []
    for recording in (irispad.read_gaze(path).resampled(500) for path in files):
        for start, stop in zip(*runs(blink_samples(recording)), strict=True):
            position = recording.position[:, max(0, start - 25) : stop + 25]
            change = position - position[:, :1]
            if stop - start < 400 and np.hypot(*change[:, -1]) < 3:
                # These people moved on meanwhile; one who fixates does not.
                blinks.append(change - change[:, -1:] * np.linspace(0, 1, change.shape[1]))
    return blinks


def inserted(live, blink, rng):
    position, start = live.position.copy(), rng.integers(len(live) - blink.shape[1])
    position[:, start : start + blink.shape[1]] += blink
    return live.with_position(position)


def real(data, scratch):
    """Each `psa` person against a model fitted, threshold and all, without them; then the real replica."""
    entries, blinks = live_entries(data, "psa"), real_blinks(data)
    replicas = [irispad.read_gaze(entry.path) for entry in load_dataset(data / "attacks.csv").entries]
    windows = [window for replica in replicas if replica.rate_hz == 1000 for window in replica.windows(3.75)]
    offsets = [np.median(irispad.read_gaze(entry.path).position, axis=1, keepdims=True) for entry in entries]
    print(f"{len(blinks)} real blinks")
    for method in (Oculomotor(), Rigas2015()):
        rng = np.random.default_rng(1)
        measured = measure_dataset(method, entries, jobs=1)
        subjects = np.array([entry.subject for entry in entries])
        shown = []
        for subject in np.unique(subjects):
            model = fit_measured(measured, GOAL, rows=subjects[measured.sources] != subject)
            for live in (irispad.read_gaze(entry.path) for entry in entries if entry.subject == subject):
                shown.append(("live", live, model))
                shown += [("live, real blink", inserted(live, blink, rng), model) for blink in blinks]
                for _ in range(5):
                    shown.append(("live, simulated blink", with_blinks(live, rng), model))
                    shown += [
                        (f"simulated {name}", it(live, rng), model) for name, it in GAZE_ATTACKS.items()
                    ]
        model = fit_measured(measured, GOAL)
        for window in windows:
            shown.append(("real artificial eye", window, model))
            for moved in (window.with_position(window.position + offset) for offset in offsets):
                shown.append(("real artificial eye, each live offset", moved, model))
                shown.append(("real artificial eye, offset and blink", with_blinks(moved, rng), model))
        verdicts = {name: Counter() for name, _, _ in shown}
        for name, recording, judge in shown:
            verdicts[name][irispad.check(recording, judge).verdict] += 1
        for name, counts in verdicts.items():
            print(method.name, name, f"passed {counts['bona_fide']} of {counts.total()}", sep="; ")


def prints(data, scratch):
    """Equal error rates on simulated prints, subjects left out. The baseline is set up in three ways."""
    rng = np.random.default_rng(2)

    def sessions(sensor):
        return [(entry.subject, irispad.read_gaze(entry.path)) for entry in live_entries(data, sensor)]

    people = [Fixator.random(rng) for _ in range(100)]
    generated = [
        (f"g{n}", generate_fixation(rng, 15, 500, it)) for n, it in enumerate(people) for _ in range(2)
    ]
    for title, seconds, recordings in (
        ("1 s, psa", 1, [(subject, part) for subject, whole in sessions("psa") for part in whole.windows(1)]),
        ("15 s, engbert and generated", 15, sessions("engbert") + generated),
    ):
        entries = []
        for index, (subject, recording) in enumerate(recordings):
            entries.append(Entry(Path(scratch, f"{index}.csv"), "bona_fide", subject=subject))
            write_gaze(entries[-1].path, recording.windows(seconds)[0])
        for method in (Oculomotor(), Rigas2015(), Rigas2015(scenario="sas1"), Rigas2015(scenario="sas2")):
            measured = measure_dataset(method, entries, seed=3, jobs=1)
            samples = measured.samples
            scores = np.nan_to_num(left_out_scores(measured.method, samples, measured.weights, 3)[0], nan=2)
            for species in sorted(set(samples.species) & {"print_sas1", "print_sas2"}):
                rows = measured.captured | (samples.species == species)
                rate = equal_error_ace(scores[rows][None], samples.is_attack[rows])[0]
                counts = f"{len(entries)} live, {rows.sum() - len(entries)} simulated"
                print(
                    title,
                    method.name,
                    getattr(method, "scenario", ""),
                    species,
                    f"EER {rate:.1%}",
                    counts,
                    sep="; ",
                )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (formats, real, prints)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[arguments.part](arguments.data, folder)
