"""Writing simulated attacks, with a manifest that ties each to its source."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from irispad.api.inputs import Inputs, Presentation, kind_of, load, stem_of
from irispad.api.measure_image import find_eye
from irispad.core.batch import run_batch
from irispad.core.csv_output import csv_rows
from irispad.core.errors import InputError, NoResponseError, UsageError
from irispad.core.files import OutputNames, file_digest
from irispad.core.values import Entry
from irispad.core.words import known_species
from irispad.datasets.folders import MANIFEST_NAME
from irispad.gaze.options import options_among
from irispad.gaze.recording import Recording
from irispad.gaze.writing import write_gaze
from irispad.image.writing import write_png
from irispad.simulate.clip_attacks import CLIP_ATTACKS, attack_clip
from irispad.simulate.gaze_attacks import GAZE_ATTACKS
from irispad.simulate.image_attacks import IMAGE_ATTACKS, recaptured
from irispad.video.clip import Clip

_SPECIES = {"image": list(IMAGE_ATTACKS), "gaze": list(GAZE_ATTACKS), "video": list(CLIP_ATTACKS)}
_SUFFIXES = {"image": ".png", "gaze": ".csv", "video": ".mp4"}
SPECIES = tuple(dict.fromkeys(name for names in _SPECIES.values() for name in names))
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
    names = OutputNames(folder, inputs.paths())
    tasks = ((entry, names.claim(f"{stem_of(entry)}_{species}", _suffix(entry, species))) for entry in inputs)
    outcomes = run_batch(partial(_simulate_entry, species, seed), tasks, len(inputs), jobs)
    # The source's geometry and physical artefact are not the simulated attack's.
    carried = [
        name
        for name in inputs.columns
        if name not in ("instrument", "mask", "presentation") and not name.startswith(("pupil_", "iris_"))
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
    # A table with an odd ending is taken for an image until it is read.
    return _SUFFIXES["gaze" if species.startswith("print_sas") else kind_of(entry.path)]


def _simulate_entry(species: str, seed: int, task: tuple[Entry, Path]) -> Simulated:
    entry, target = task
    if entry.label == "attack":
        return Simulated(entry.path, None, "it is an attack already")
    try:
        presentation = load(entry)
        if species not in _SPECIES[presentation.kind]:
            raise NoResponseError(
                f"{presentation.kind} attacks are: {', '.join(_SPECIES[presentation.kind])}"
            )
        rng = np.random.default_rng([seed, int(file_digest(entry.path)[:16], 16), *species.encode()])
        write = _attack_writer(presentation, species, rng)
    except InputError as error:
        return Simulated(entry.path, None, f"file unreadable: {error.cause}", unreadable=True)
    except NoResponseError as refusal:
        return Simulated(entry.path, None, str(refusal))
    write(target)
    return Simulated(entry.path, target)


def _attack_writer(live: Presentation, species: str, rng: np.random.Generator) -> Callable[[Path], None]:
    if isinstance(live, Recording):
        recording = GAZE_ATTACKS[species](live.resampled(), rng)
        return lambda path: write_gaze(path, recording)
    find = partial(find_eye, segmenter="network")
    if isinstance(live, Clip):
        from irispad.video.files import write_clip

        return partial(write_clip, clip=attack_clip(live, species, find, rng))
    return partial(write_png, pixels=recaptured(live, find(live), IMAGE_ATTACKS[species], rng).pixels)
