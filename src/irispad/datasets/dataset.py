"""A dataset: a manifest, or a folder with one subfolder a class."""

from dataclasses import dataclass, replace
from pathlib import Path

from irispad.core.errors import InputError
from irispad.core.values import Entry, Kind
from irispad.datasets.folders import class_folder_entries


@dataclass(frozen=True)
class Dataset:
    """Entries that all have a label."""

    source: Path
    entries: tuple[Entry, ...]
    notes: tuple[str, ...] = ()
    """What was assumed in reading it."""


def load_dataset(source: Path, kind: Kind | None = None) -> Dataset:
    """Read a dataset. One with no labels at all is taken to be bona fide captures."""
    from irispad.core.manifest import read_manifest

    entries = class_folder_entries(source, kind) if source.is_dir() else list(read_manifest(source))
    unlabelled = [entry for entry in entries if entry.label is None]
    if len(unlabelled) == len(entries):
        _refuse_stray_labels(source, entries)
        note = "The dataset has no labels, so every file was taken to be bona fide."
        return Dataset(source, tuple(replace(entry, label="bona_fide") for entry in entries), (note,))
    if unlabelled:
        raise InputError(
            source, f"{unlabelled[0].columns['path']!r} has no label, though other rows have one"
        )
    return Dataset(source, tuple(entries))


def _refuse_stray_labels(source: Path, entries: list[Entry]) -> None:
    from irispad.core.words import known_label, plain_word

    class_like = {"class", "labels", "ground_truth", "target", "is_attack", "is_live", "liveness"}
    for entry in entries:
        for name, value in entry.columns.items():
            if known_label(value) == "attack" or known_label(name) or plain_word(name) in class_like:
                raise InputError(
                    source,
                    f"the column {name!r} seems to hold classes; call it `label`, with bona_fide or attack",
                )
