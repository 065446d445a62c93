"""The figures of docs/model-card.md and docs/galbally2012.md.

    python benchmarks/images.py circles|galbally|builtin|altered|fit IMAGES
    python benchmarks/images.py unseen IMAGES SENSOR[,SENSOR] [NAME=VALUE]...

IMAGES is a folder with `live.csv`, `segmentation.csv` and `attacks.csv`, each with a `sensor` column.
`unseen` trains both networks without the named sensors, and needs the `train` extra.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np

import irispad
from irispad.api.fit import Goal, fit_measured, score_samples
from irispad.api.retrain import left_out_of_training
from irispad.api.sampling import Measured, measure_dataset
from irispad.core.errors import NoResponseError
from irispad.core.files import file_digest
from irispad.core.manifest import read_manifest
from irispad.core.values import Entry
from irispad.datasets.dataset import Dataset
from irispad.detectors.galbally2012 import Galbally2012
from irispad.detectors.network import NetworkMethod, find_eye
from irispad.image import hough
from irispad.image.geometry import Circle, Eye
from irispad.image.reading import IrisImage
from irispad.learning.splits import subject_folds
from irispad.learning.thresholds import passes

SPLITS = 20
LARGE_SENSORS = "iitd", "mmu1", "mmu2"


def entries(images: Path, name: str, sensor: str | None = None) -> list[Entry]:
    return [
        entry for entry in read_manifest(images / f"{name}.csv") if sensor in (None, entry.columns["sensor"])
    ]


def kept_from_builtin(images: Path) -> list[Entry]:
    """The captures whose subjects the built-in networks never saw."""
    live = entries(images, "live")
    kept_out = left_out_of_training(live, [file_digest(entry.path) for entry in live], seed=0)
    return [entry for entry, out in zip(live, kept_out, strict=True) if out]


def segmented(title: str, find: Callable[[IrisImage], Eye], images: Path, shown: Iterable[Entry]) -> None:
    by_sensor = defaultdict(list)
    for entry in shown:
        pupil, iris = (Circle(*(float(entry.columns[f"{c}_{p}"]) for p in "xyr")) for c in ("pupil", "iris"))
        truth = irispad.read_image(images / entry.columns["mask"]).pixels > 127
        try:
            found = find(irispad.read_image(entry.path))
            right = found.pupil.error(pupil) < 0.1 * iris.r and found.iris.error(iris) < 0.15 * iris.r
            outcome = right, np.sum(found.mask & truth) / np.sum(found.mask | truth)
        except NoResponseError:
            outcome = False, 0
        by_sensor[entry.columns["sensor"]].append(outcome)
    for sensor, rows in by_sensor.items():
        right, overlap = np.array(rows).T
        print(f"{title} {sensor}: {right.sum():.0f} of {len(right)} right, IoU {overlap.mean():.3f}")


def circles(images: Path) -> None:
    known, unseen = entries(images, "segmentation"), {entry.subject for entry in kept_from_builtin(images)}
    segmented("hough", lambda image: hough.find_eye(image.pixels), images, known)
    network = partial(find_eye, weights=irispad.builtin_model().weights)
    segmented("network", network, images, (entry for entry in known if entry.subject in unseen))


def tally(title: str, model: irispad.Model, shown: Sequence[Entry]) -> None:
    groups = defaultdict(Counter)
    for entry in shown:
        groups[entry.species or "bona fide"][irispad.check(entry.path, model).verdict] += 1
    for name, verdicts in groups.items():
        print(f"{title}, {name} ({verdicts.total()}): {dict(verdicts)}")


def halves(title: str, measured: Measured, bpcer: float, real_attacks: Sequence[Entry] = ()) -> None:
    """Fit on half of the subjects and test on the others, many times."""
    rejected, caught, real_caught = [], [], []
    for seed in range(SPLITS):
        half = subject_folds(measured.samples.subjects, measured.samples.species, 2, seed)[0]
        model = fit_measured(measured, Goal(bpcer, max_apcer=1), rows=half)
        others = measured.samples[~half]
        stopped = ~passes(score_samples(model.method, others, model.weights), model.threshold)
        rejected.append(100 * stopped[measured.captured[~half]].mean())
        caught.append(100 * stopped[others.is_attack].mean())
        real_caught.append(sum(not irispad.check(entry.path, model) for entry in real_attacks))
    figures = {"% rejected": rejected, "% of simulated attacks caught": caught}
    if real_attacks:
        figures[f"of {len(real_attacks)} real attacks caught"] = real_caught
    for name, values in figures.items():
        print(
            f"{title}, {SPLITS} splits: {np.mean(values):.1f} ({min(values):.1f} to {max(values):.1f}) {name}"
        )


def galbally(images: Path) -> None:
    for sensor in LARGE_SENSORS:
        halves(sensor, measure_dataset(Galbally2012(), entries(images, "live", sensor)), 0.01)
    real = [
        entry
        for entry in entries(images, "attacks")
        if entry.species in (None, "print") and irispad.read_image(entry.path).pixels.shape == (480, 640)
    ]
    for camera in sorted({entry.columns["sensor"] for entry in real}):
        others = Dataset(images, tuple(entry for entry in real if entry.columns["sensor"] != camera))
        model = irispad.fit(others, method="galbally2012", max_apcer=1)
        tally(f"without {camera}", model, [entry for entry in real if entry.columns["sensor"] == camera])


def builtin(images: Path) -> None:
    tally("real attacks and their cameras", irispad.builtin_model(), entries(images, "attacks"))
    kept_out = kept_from_builtin(images)
    for sensor in dict.fromkeys(entry.columns["sensor"] for entry in kept_out):
        tally(
            f"left-out subjects of {sensor}",
            irispad.builtin_model(),
            [e for e in kept_out if e.columns["sensor"] == sensor],
        )


def altered(images: Path) -> None:
    changes = {
        "As they are": lambda it: it,
        "Twice the size": lambda it: cv2.resize(it, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC),
        "Half the size": lambda it: cv2.resize(it, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        "Mirrored": lambda it: it[:, ::-1],
        "JPEG, quality 75": lambda it: cv2.imdecode(
            cv2.imencode(".jpg", it, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], 0
        ),
        "Upside down": lambda it: it[::-1],
        "Negative": lambda it: 255 - it,
        "Half as bright": lambda it: it // 2,
        "Blurred, sigma 1.5 px": lambda it: cv2.GaussianBlur(it, (0, 0), 1.5),
    }
    real = entries(images, "attacks")
    groups = [e for e in real if e.species], [e for e in real if not e.species], kept_from_builtin(images)
    for name, change in changes.items():
        cells = []
        for group in groups:
            pictures = (change(irispad.read_image(entry.path).pixels) for entry in group)
            verdicts = Counter(irispad.check(it).verdict for it in pictures)
            cells.append(" / ".join(str(verdicts[it]) for it in ("bona_fide", "attack", "no_response")))
        print(f"| {name} | {' | '.join(cells)} |")


def fit(images: Path) -> None:
    real_attacks = [entry for entry in entries(images, "attacks") if entry.label == "attack"]
    for sensor in LARGE_SENSORS:
        halves(sensor, measure_dataset(NetworkMethod(), entries(images, "live", sensor)), 0.02, real_attacks)


def unseen(images: Path, sensors: str, *params: str) -> None:
    left_out = sensors.split(",")
    others = Dataset(images, tuple(e for e in entries(images, "live") if e.columns["sensor"] not in left_out))
    settings = dict(param.split("=", 1) for param in params)
    model = irispad.fit(
        others, retrain=True, segmentation=images / "segmentation.csv", params=settings, jobs=1
    )
    model.save(f"without-{'-'.join(left_out)}.irispad")
    for sensor in left_out:
        tally(f"unseen {sensor}", model, entries(images, "live", sensor))
        segmented(
            "unseen",
            partial(find_eye, weights=model.weights),
            images,
            entries(images, "segmentation", sensor),
        )
    tally("real attacks and their cameras", model, entries(images, "attacks"))


if __name__ == "__main__":
    commands = {command.__name__: command for command in (circles, galbally, builtin, altered, fit, unseen)}
    if len(sys.argv) < 3 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
