"""Writing simulated attacks, with a manifest that ties each to its source."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from irispad.api.inputs import Inputs, load
from irispad.api.measure_image import find_eye
from irispad.core.batch import run_batch
from irispad.core.csv_output import csv_rows
from irispad.core.errors import InputError, NoResponseError, UsageError
from irispad.core.files import OutputNames, file_digest
from irispad.core.values import Entry
from irispad.core.words import known_species
from irispad.image.writing import write_png
from irispad.simulate.image_attacks import IMAGE_ATTACKS, recaptured

MANIFEST_NAME = "manifest.csv"
_OWN_COLUMNS = ("path", "label", "species", "subject", "simulated", "source")


@dataclass(frozen=True)
class Simulated:
    """What became of one input: a written file, or the reason for none."""

    source: Path
    written: Path | None
    reason: str | None = None
    unreadable: bool = False


def simulate_all(
    inputs: Inputs, species: str, folder: Path, seed: int = 0, jobs: int | None = None
) -> Iterator[Simulated]:
    """One attack for each bona fide input. The manifest is in place once the iterator is exhausted."""
    species = known_species(species) or species
    if species not in IMAGE_ATTACKS:
        raise UsageError(f"cannot simulate {species!r}; choose from: {', '.join(IMAGE_ATTACKS)}")
    manifest = folder / MANIFEST_NAME
    if manifest.exists():
        raise InputError(manifest, "exists already and would be lost; choose another folder for --out")
    names = OutputNames(folder, [*inputs.paths(), *(folder.iterdir() if folder.is_dir() else ())])
    tasks = ((entry, names.claim(f"{entry.path.stem}_{species}", ".png")) for entry in inputs)
    outcomes = run_batch(partial(_simulate_entry, species, seed), tasks, len(inputs), jobs)
    # The source's geometry and physical artefact are not the simulated attack's.
    carried = [
        name
        for name in inputs.columns
        if name not in ("instrument", "mask") and not name.startswith(("pupil_", "iris_"))
    ]
    with csv_rows(manifest, list(dict.fromkeys([*_OWN_COLUMNS, *carried]))) as write:
        for entry, outcome in zip(inputs, outcomes, strict=True):
            if outcome.written:
                own = (
                    f"./{outcome.written.name}",
                    "attack",
                    species,
                    entry.subject,
                    "yes",
                    entry.path.resolve(),
                )
                write({**entry.columns, **dict(zip(_OWN_COLUMNS, own, strict=True))})
            yield outcome


def _simulate_entry(species: str, seed: int, task: tuple[Entry, Path]) -> Simulated:
    entry, target = task
    if entry.label == "attack":
        return Simulated(entry.path, None, "it is an attack already")
    try:
        image = load(entry)
        rng = np.random.default_rng([seed, int(file_digest(entry.path)[:16], 16), *species.encode()])
        attack = recaptured(image, find_eye(image, "network"), IMAGE_ATTACKS[species], rng)
    except InputError as error:
        return Simulated(entry.path, None, f"file unreadable: {error.cause}", unreadable=True)
    except NoResponseError as refusal:
        return Simulated(entry.path, None, str(refusal))
    write_png(target, attack.pixels)
    return Simulated(entry.path, target)
