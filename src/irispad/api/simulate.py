"""Writing simulated attacks, with a manifest that ties each to its source."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from irispad.api.inputs import MANIFEST_NAME, Inputs, kind_of, load, stem_of
from irispad.api.measure_image import find_eye
from irispad.core.batch import run_batch
from irispad.core.csv_output import csv_rows
from irispad.core.errors import InputError, NoResponseError, UsageError
from irispad.core.files import OutputNames, file_digest
from irispad.core.values import Entry
from irispad.core.words import known_species
from irispad.gaze.options import options_among
from irispad.gaze.recording import Recording
from irispad.gaze.writing import write_gaze
from irispad.image.writing import write_png
from irispad.simulate.gaze_attacks import GAZE_ATTACKS
from irispad.simulate.image_attacks import IMAGE_ATTACKS, recaptured

SPECIES = tuple(dict.fromkeys([*IMAGE_ATTACKS, *GAZE_ATTACKS]))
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
    if species not in SPECIES:
        raise UsageError(f"cannot simulate {species!r}; choose from: {', '.join(SPECIES)}")
    manifest = folder / MANIFEST_NAME
    if manifest.exists():
        raise InputError(manifest, "exists already and would be lost; choose another folder for --out")
    names = OutputNames(folder, [*inputs.paths(), *(folder.iterdir() if folder.is_dir() else ())])
    tasks = (
        (entry, names.claim(f"{stem_of(entry.path)}_{species}", _suffix(entry, species))) for entry in inputs
    )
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
                # A recording is written in degrees from the target, so its source's options no longer apply.
                is_gaze = outcome.written.suffix == ".csv"
                kept = {k: v for k, v in entry.columns.items() if not (is_gaze and options_among({k: v}))}
                write({**kept, **dict(zip(_OWN_COLUMNS, own, strict=True))})
            yield outcome


def _suffix(entry: Entry, species: str) -> str:
    return ".csv" if kind_of(entry.path) == "gaze" or species not in IMAGE_ATTACKS else ".png"


def _simulate_entry(species: str, seed: int, task: tuple[Entry, Path]) -> Simulated:
    entry, target = task
    if entry.label == "attack":
        return Simulated(entry.path, None, "it is an attack already")
    try:
        presentation = load(entry)
        possible = GAZE_ATTACKS if isinstance(presentation, Recording) else IMAGE_ATTACKS
        if species not in possible:
            raise NoResponseError(f"{presentation.kind} attacks are: {', '.join(possible)}")
        rng = np.random.default_rng([seed, int(file_digest(entry.path)[:16], 16), *species.encode()])
        if isinstance(presentation, Recording):
            write = partial(write_gaze, target, GAZE_ATTACKS[species](presentation.resampled(), rng))
        else:
            attack = recaptured(presentation, find_eye(presentation, "network"), IMAGE_ATTACKS[species], rng)
            write = partial(write_png, target, attack.pixels)
    except InputError as error:
        return Simulated(entry.path, None, f"file unreadable: {error.cause}", unreadable=True)
    except NoResponseError as refusal:
        return Simulated(entry.path, None, str(refusal))
    write()
    return Simulated(entry.path, target)
