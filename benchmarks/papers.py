"""The tables of docs/experiments.md, and the time of both commands at the papers' sizes.

    python benchmarks/papers.py galbally rigas --data DIR [--update docs/experiments.md] [--reports DIR]
    python benchmarks/papers.py time-galbally time-rigas

DIR holds images/live.csv and gaze/live.csv: manifests of real bona fide captures, with a `sensor` column.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from irispad.datasets.contents import contents
from irispad.datasets.dataset import load_dataset
from irispad.evaluation.papers import galbally2012, galbally2012_report, rigas2015, rigas2015_report
from irispad.evaluation.papers.experiment import Settings
from irispad.evaluation.report.page import write_page
from irispad.image.writing import write_png
from irispad.simulate.camera import recapture
from irispad.simulate.eyes import generate_eye
from irispad.simulate.fixations import Fixator, generate_fixation
from irispad.simulate.gaze_attacks import GAZE_ATTACKS
from irispad.simulate.prints import printed

# The paper has one sensor, and its features are in pixels.
IMAGE_SENSOR = "iitd"


def markdown(report):
    """What the terminal shows of a report."""
    parts = [f"Data: {report.facts[1][1]}.", *(f"**{warning}**" for warning in report.warnings)]
    for section in (section for section in report.sections if section.brief):
        parts.append(f"### {section.title}")
        for table in section.brief_tables():
            rules = ["---" if index < table.words else "---:" for index in range(len(table.header))]
            lines = [f"| {' | '.join(map(str, row))} |" for row in (table.header, rules, *table.rows)]
            parts += filter(None, [table.title and f"{table.title}:", "\n".join(lines), table.note])
        if section.notes:
            parts.append("\n".join(f"- {note}" for note in section.notes))
    return "\n\n".join(parts)


def tables(name, arguments):
    settings = Settings(jobs=arguments.jobs, default_method=not arguments.no_default_method)
    if name == "galbally":
        dataset = load_dataset(arguments.data / "images" / "live.csv")
        entries = tuple(entry for entry in dataset.entries if entry.columns["sensor"] == IMAGE_SENSOR)
        report = galbally2012_report.report(
            galbally2012.reproduce(replace(dataset, entries=entries), settings)
        )
    else:
        dataset = load_dataset(arguments.data / "gaze" / "live.csv")
        report = rigas2015_report.report(rigas2015.reproduce(dataset, settings))
    text = markdown(report)
    print(text, end="\n\n")
    if arguments.reports:
        write_page(
            arguments.reports / f"{name}.html", report, f"python benchmarks/papers.py {name}", settings.seed
        )
    if arguments.update:
        marked = re.compile(f"(<!-- {name} -->).*(<!-- end of {name} -->)", re.DOTALL)
        page = marked.sub(
            lambda found: f"{found[1]}\n{text}\n{found[2]}", arguments.update.read_text("utf-8")
        )
        arguments.update.write_text(page, "utf-8")


def generated_atvs(folder):
    """50 users, two eyes, eight captures and a print of each, at 640x480."""
    for user, eye, capture in np.ndindex(50, 2, 8):
        rng = np.random.default_rng([user, eye, capture])
        scene = generate_eye(2 * user + eye, capture, (640, 480))
        name = Path(f"u{user + 1:04}", f"u{user + 1:04}_{'lr'[eye]}_{capture}.png")
        write_png(folder / "ATVS-FIr_DB" / "REAL" / name, recapture(scene, rng))
        write_png(folder / "ATVS-FIr_DB" / "FAKE" / name, recapture(printed(scene, rng), rng))


def generated_etpad(folder):
    """200 subjects, two sessions of 15 s at 1000 Hz, and both attacks on each."""
    for subject, session in np.ndindex(200, 2):
        rng = np.random.default_rng([subject, session])
        live = generate_fixation(rng, person=Fixator.random(np.random.default_rng(subject)))
        attacks = {"SAS_I": "print_sas1", "SAS_II": "print_sas2"}
        for name, shown in {
            "LIVE": live,
            **{key: GAZE_ATTACKS[it](live, rng) for key, it in attacks.items()},
        }.items():
            path = folder / f"{name}_EYE_MOVEMENTS" / f"{name}_{subject + 1:03}_{session + 1}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            x, y = np.nan_to_num(shown.position, nan=-90)
            columns = {"X degree": x, "Y degree": y, "Data is valid": shown.lost.astype(int)}
            pl.DataFrame(columns).write_csv(path, separator="\t", float_precision=4)


def timed(name, arguments):
    paper, generate = (
        ("galbally2012", generated_atvs) if name == "galbally" else ("rigas2015", generated_etpad)
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)) / paper
        if not folder.exists():
            generate(folder)
        report = (arguments.reports or Path(scratch)) / f"{paper}-generated.html"
        command = [sys.executable, "-m", "irispad", "reproduce", paper, folder, "--report", report]
        command += ["--jobs", str(arguments.jobs)] * bool(arguments.jobs)
        command += ["--no-default-method"] * arguments.no_default_method
        before, started = os.times(), time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        wall, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])
        print(f"{paper}, generated ({contents(load_dataset(folder))[1][1]}): {wall:.0f} s, CPU {cpu:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=["galbally", "rigas", "time-galbally", "time-rigas"])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--update", type=Path, metavar="PAGE", help="replace the marked tables in this page")
    parser.add_argument("--reports", type=Path, metavar="DIR", help="also write the HTML reports here")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the generated databases here, for reuse"
    )
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--no-default-method", action="store_true")
    chosen = parser.parse_args()
    for part in chosen.parts:
        (timed if part.startswith("time-") else tables)(part.removeprefix("time-"), chosen)
