"""Clocks, inputs and rows that the parts share."""

import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from irispad.image.writing import write_png
from irispad.simulate.camera import recapture
from irispad.simulate.eyes import generate_eye

IRISPAD = str(Path(sys.executable).with_name("irispad"))


def seconds_each(*works, rounds=15):
    """The median time of each work, which take turns so that all meet the same load."""

    def once(work):
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return np.median([[once(work) for work in works] for _ in range(rounds + 1)][1:], axis=0)


def shown(seconds):
    return f"{1e3 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def faster(work, ours, peer, theirs, target=""):
    return work, shown(ours), f"{peer}, {shown(theirs)}", f"{float(f'{theirs / ours:.3g}'):g}x faster", target


def as_long(work, ours, peer, theirs, target=""):
    return work, shown(ours), f"{peer}, {shown(theirs)}", f"{ours / theirs:.2f}x the time", target


def generated_frames(count, size=(640, 480)):
    return [recapture(generate_eye(5000 + it, size=size), np.random.default_rng(it)) for it in range(count)]


def image_manifest(scratch, rows, people=100):
    """`rows` lines over that many generated 640x480 PNGs."""
    if not (scratch / f"eyes/{people - 1}.png").exists():
        for person, pixels in enumerate(generated_frames(people)):
            write_png(scratch / f"eyes/{person}.png", pixels)
    lines = (f"eyes/{row % people}.png,bona_fide,{row % people}\n" for row in range(rows))
    (scratch / f"{rows}.csv").write_text("path,label,subject\n" + "".join(lines))
    return scratch / f"{rows}.csv"


class Spent(NamedTuple):
    seconds: float
    largest_mb: float
    """The peak of the largest single process."""
    all_mb: float


def watched(arguments, *command):
    """Wall time and memory of one `irispad` command with its workers."""
    started, largest, together = time.perf_counter(), 0, 0
    with psutil.Popen(
        [IRISPAD, *map(str, command)], stdout=subprocess.DEVNULL, env=arguments.environment
    ) as process:
        while True:
            try:
                status = process.wait(0.1)
                break
            except psutil.TimeoutExpired:
                sizes = memory_of(process)
                largest, together = max(largest, *sizes), max(together, sum(sizes))
    assert status in (0, 1), command
    return Spent(time.perf_counter() - started, largest, together)


def memory_of(process):
    try:
        return [it.memory_info().rss / 1e6 for it in (process, *process.children(recursive=True))]
    except psutil.NoSuchProcess:
        return [0]
