"""Finding presentations in folders, and reading their classes from the folders' names."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypeAlias

from irispad.core.errors import InputError, UsageError, naming_file
from irispad.core.values import Entry, Kind
from irispad.core.words import known_label, known_species, known_split, plain_word
from irispad.datasets.records import is_record

Wanted: TypeAlias = Kind | Literal["any"] | None

MANIFEST_NAME = "manifest.csv"
"""What `simulate` writes beside its files, and so no recording."""

_SUFFIXES: dict[Kind, set[str]] = {
    "image": {".png", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff", ".pgm", ".ppm", ".jp2", ".j2k", ".npy"},
    "gaze": {".asc", ".edf", ".csv", ".tsv", ".txt"},
    "video": {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm"},
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}


def kind_by_name(path: Path) -> Kind | None:
    """The kind of presentation that a file's ending suggests."""
    return _KINDS.get("." + path.name.lower().removesuffix(".gz").rpartition(".")[2])


def named_path(name: str | os.PathLike[str]) -> Path:
    """An empty name, as from an unset variable, would otherwise mean the current folder."""
    if name == "":
        raise UsageError("a file's name is empty")
    return Path(name)


class Folder:
    """Presentations under a folder in order of name, listed anew at each pass so that millions take no room.

    Without `kind`, tables count only when there is nothing else: beside images they are notes and lists.
    For gaze, clips count when there is no recording. With `any`, everything counts.
    """

    def __init__(self, path: Path, kind: Wanted = None) -> None:
        self._path = path
        counts = Counter(kind for _, kind in self._found())
        choices: list[set[Kind]] = [{"image", "video"}, {"gaze"}]
        if kind == "any":
            choices, kind = [set(_SUFFIXES)], None
        elif kind:
            choices = [{"gaze"}, {"video"}] if kind == "gaze" else [{kind}]
        self.kinds = next(filter(None, (choice & counts.keys() for choice in choices)), set())
        self._count = sum(counts[kind] for kind in self.kinds)
        if not self._count:
            raise InputError(path, f"holds no {f'{kind} file' if kind else 'image, clip or recording'}")

    def _found(self) -> Iterator[tuple[Path, Kind]]:
        for path in walk(self._path):
            if path.name != MANIFEST_NAME and (kind := kind_by_name(path) or (is_record(path) and "image")):
                yield path, kind

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Entry]:
        return (Entry(path) for path, kind in self._found() if kind in self.kinds)


def require_listed_file(listing: Path, line: int, path: Path) -> None:
    """Stop before any work is spent on a list that names a file which is not there."""
    with naming_file(listing):
        if not path.is_file():
            raise InputError(listing, f"line {line}: there is no file {str(path)!r}")


def walk(folder: Path) -> Iterator[Path]:
    """Every file under `folder` that is not hidden, in order of name."""

    def refuse(error: OSError) -> None:
        raise InputError(error.filename, f"cannot be listed: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        here = Path(parent)
        folders[:] = sorted(
            name
            for name in folders
            # A link to a folder above itself would never end.
            if not name.startswith(".") and not here.resolve().is_relative_to((here / name).resolve())
        )
        yield from (here / name for name in sorted(names) if not name.startswith("."))


def class_folder_entries(folder: Path, kind: Kind | None = None) -> list[Entry]:
    """Entries of a folder laid out as `[split/]class/[species/][subject/]file`.

    A folder that names no class is left unlabelled, and its subfolders are its subjects.
    """
    files = [entry.path for entry in Folder(folder, kind)]
    places = {path.parent: path.parent.relative_to(folder).parts for path in files}
    if known_label(folder.resolve().name) and not _class_parents(places):
        places = {place: (folder.resolve().name, *parts) for place, parts in places.items()}
    class_parents = _class_parents(places)
    if not class_parents:
        _refuse_unknown_classes(folder, {parts[0] for parts in places.values() if parts})
    return [_entry(path, places[path.parent], class_parents) for path in files]


def _class_parents(places: dict[Path, tuple[str, ...]]) -> set[tuple[str, ...]]:
    return {
        parts[:depth] for parts in places.values() for depth, part in enumerate(parts) if known_label(part)
    }


def _refuse_unknown_classes(folder: Path, names: set[str]) -> None:
    # Taking a folder of attacks for one more living subject would teach the model to pass them.
    worded = sorted(name for name in names if not known_split(name) and not any(map(str.isdigit, name)))
    if worded and 1 < len(names) < 5:
        raise InputError(
            folder,
            f"cannot tell whether {worded[0]!r} is a class or a subject; "
            "put bona fide captures under `live` and attacks under `attack`",
        )


def _entry(path: Path, parts: tuple[str, ...], class_parents: set[tuple[str, ...]]) -> Entry:
    split = next(filter(None, map(known_split, parts)), None)
    labels = {known_label(part) for part in parts} - {None}
    if len(labels) > 1:
        raise InputError(path, "lies in both a bona fide folder and an attack folder")
    label = next(iter(labels), None)
    species = next(filter(None, map(known_species, parts)), None)
    others = [part for part in parts if not known_label(part) and not known_split(part)]
    if class_parents and label is None:
        # A folder beside the class folders is a species in the user's own word.
        beside = [
            part for depth, part in enumerate(parts) if parts[:depth] in class_parents and part in others
        ]
        if not beside:
            raise InputError(path, "lies outside the class folders, so its class is not known")
        label, species = "attack", plain_word(beside[0])
        others.remove(beside[0])
    subject = others[0] if others else None
    columns = {"label": label, "species": species, "subject": subject, "split": split}
    return Entry(path, label, species, subject, split=split, columns={k: v or "" for k, v in columns.items()})
