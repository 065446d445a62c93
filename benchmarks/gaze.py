"""The figures of docs/gaze.md, and the gaze channel's speed and memory against its peers.

    python benchmarks/gaze.py formats|real|prints|speed|memory DATA

DATA is a folder with `live.csv` (sensors `psa` and `engbert`), `attacks.csv` and `formats/`.
`formats` and `speed` need the `bench` and `edf` extras.
"""

import argparse
import csv
import gzip
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

# Before NumPy and Polars start their thread pools: every figure is for one core.
os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1"))
os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

import numpy as np
import polars as pl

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


def best_seconds(*works, rounds=15):
    """The least processor time of each, taking turns so that all meet the same load."""

    def once(work):
        started = time.process_time()
        work()
        return time.process_time() - started

    return np.min([[once(work) for work in works] for _ in range(rounds)], axis=0)


def speed(data, scratch):
    import mne

    path = unzipped(data / "formats" / "eyelink" / "left_eye.asc.gz", scratch)
    ours, peer = best_seconds(
        lambda: irispad.measure(path).features, lambda: mne.io.read_raw_eyelink(path, verbose="error")
    )
    print(f"ASC to 18 features {1e3 * ours:.1f} ms; MNE's reading {1e3 * peer:.0f} ms; {peer / ours:.1f}x")
    for name, columns, separator, skipped in (
        ("gazebase/S_2001_S1_TEX.csv.gz", [0, 1, 2, 3], ",", 0),
        ("texas-state/step_ramp.txt.gz", [1, 2, 3, 5, 7, 8, 10], "\t", 0),
        ("tobii/pro_lab.tsv.gz", [0, 1, 2, 15, 16, 36, 41, 42, 43, 44, 57, 58, 61, 64, 65, 67], "\t", 0),
        ("smi/iview.txt.gz", [0, 1, 2, 21, 22, 23, 24], "\t", 38),
    ):
        path = unzipped(data / "formats" / name, scratch)
        options = {"columns": columns, "separator": separator, "skip_lines": skipped, "ignore_errors": True}
        ours, peer = best_seconds(
            lambda path=path: irispad.read_gaze(path),
            lambda path=path, options=options: pl.read_csv(path, **options),
        )
        print(f"{name}: read_gaze {1e3 * ours:.1f} ms, {ours / peer:.1f}x Polars parsing the columns used")


def memory(data, scratch):
    """Peak memory of whole commands on an hour at 1000 Hz."""
    rng = np.random.default_rng(4)
    model, hour = Path(scratch, "m.irispad"), Path(scratch, "hour.asc")
    for person in range(10):
        write_gaze(Path(scratch, "live", str(person), "0.csv"), generate_fixation(rng, 4))
    irispad.fit(Path(scratch, "live"), max_apcer=1, jobs=1).save(model)
    with hour.open("wb") as stream:
        stream.write(b"MSG\t0 GAZE_COORDS 0 0 1279 1023\r\nSTART\t0\tLEFT\tRIGHT\tSAMPLES\r\n")
        for part in range(360):
            x, y = 40 * with_blinks(generate_fixation(rng, 10), rng).position + 600
            eye = {"x": x, "y": y, "pupil": np.full(len(x), 1234.0)}
            cells = pl.DataFrame(eye | {f"right_{name}": it for name, it in eye.items()}, nan_to_null=True)
            rows = cells.with_row_index(offset=1_000_000 + part * len(x)).with_columns(status=pl.lit("....."))
            layout = {
                "separator": "\t",
                "line_terminator": "\r\n",
                "null_value": "   .",
                "float_precision": 1,
            }
            rows.write_csv(stream, include_header=False, **layout)
        stream.write(b"END\t0\tSAMPLES\tRES\t40.0\t40.0\r\n")
    plain = Path(scratch, "hour.csv")
    # In a process of its own, since a child's peak memory starts at its parent's.
    convert = (
        "import irispad, pathlib, sys; from irispad.gaze.writing import write_gaze; "
        "write_gaze(pathlib.Path(sys.argv[2]), irispad.read_gaze(sys.argv[1]))"
    )
    subprocess.run([sys.executable, "-c", convert, hour, plain], check=True)
    for path in (hour, plain):
        for command in (["measure"], ["check", "--model", model]):
            process = subprocess.Popen([sys.executable, "-m", "irispad", *command, path])
            usage = os.wait4(process.pid, 0)[2]
            size, peak = path.stat().st_size >> 20, usage.ru_maxrss >> 10
            print(f"{command[0]} on {size} MB: {peak} MB at the peak, {usage.ru_utime:.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (formats, real, prints, speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts[arguments.part](arguments.data, folder)
