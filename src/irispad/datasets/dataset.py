"""A dataset: a manifest, a folder with one subfolder a class, or a known database."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from irispad.core.errors import InputError
from irispad.core.values import Entry, Kind
from irispad.datasets.folders import class_folder_entries, require_listed_file
from irispad.datasets.records import each_image


@dataclass(frozen=True)
class Dataset:
    """Entries that all have a label."""

    source: Path
    entries: tuple[Entry, ...]
    notes: tuple[str, ...] = ()
    """What was assumed in reading it."""
    layout: str = "manifest"

    def paths(self) -> list[Path]:
        """What must not be written over."""
        return [self.source, *(entry.path for entry in self.entries)]


def load_dataset(source: Path, kind: Kind | None = None) -> Dataset:
    """Read a dataset. One with no labels at all is taken to be bona fide captures."""
    dataset = _read_folder(source, kind) if source.is_dir() else _read_list(source)
    dataset = replace(dataset, entries=tuple(each_image(dataset.entries)))
    unlabelled = [entry for entry in dataset.entries if entry.label is None]
    if not unlabelled:
        return dataset
    _refuse_stray_labels(source, unlabelled)
    return replace(
        dataset,
        entries=tuple(replace(entry, label="bona_fide") for entry in unlabelled),
        notes=("The dataset has no labels, so every file was taken to be bona fide.",),
    )


def with_gaze_options(dataset: Dataset, gaze: Mapping[str, object]) -> Dataset:
    """The dataset with options, as `read_gaze` takes them, for all its recordings."""
    return replace(dataset, entries=tuple(replace(it, gaze={**it.gaze, **gaze}) for it in dataset.entries))


def _read_folder(folder: Path, kind: Kind | None) -> Dataset:
    from irispad.datasets.databases import read_database

    if database := read_database(folder, kind):
        return Dataset(folder, *database)
    return Dataset(folder, tuple(class_folder_entries(folder, kind)), layout="class folders")


def _read_list(path: Path) -> Dataset:
    from irispad.core.manifest import read_manifest
    from irispad.core.tables import LINE, NoHeaderError
    from irispad.datasets.lists import read_dnetpad_list

    try:
        manifest = read_manifest(path)
    except NoHeaderError:
        if entries := read_dnetpad_list(path):
            return Dataset(path, entries, layout="D-NetPAD list")
        raise
    entries = tuple(manifest)
    labelled = any(entry.label for entry in entries)
    for line, entry in zip(manifest.rows[LINE], entries, strict=True):
        if labelled and entry.label is None:
            raise InputError(
                path, f"line {line}: {entry.columns['path']!r} has no label, though other rows have one"
            )
        require_listed_file(path, line, entry.path)
    return Dataset(path, entries)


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
