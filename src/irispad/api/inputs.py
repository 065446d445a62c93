"""From what users name (files, folders, manifests, arrays) to presentations."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import InputError, UsageError
from irispad.core.values import Entry, Kind
from irispad.datasets.folders import files_in, kind_by_name
from irispad.gaze.options import options_among
from irispad.gaze.recording import Recording
from irispad.image.reading import IrisImage, image_from_array, read_image

if TYPE_CHECKING:
    from irispad.core.manifest import Manifest

Presentation: TypeAlias = IrisImage | Recording
Source: TypeAlias = str | PathLike[str] | Array | Entry | Presentation

MANIFEST_NAME = "manifest.csv"
"""What `simulate` writes beside its files, and so no recording."""


@dataclass(frozen=True)
class Inputs:
    """The entries behind a command's arguments, in order."""

    arguments: Sequence[Path]
    groups: Sequence["Collection[Entry] | Manifest"]
    columns: Sequence[str]
    """`path`, and every other column of any manifest."""
    gaze: Mapping[str, object] = field(default_factory=dict)

    def __len__(self) -> int:
        return sum(map(len, self.groups))

    def __iter__(self) -> Iterator[Entry]:
        entries = chain.from_iterable(self.groups)
        return (replace(entry, gaze=self.gaze) for entry in entries) if self.gaze else entries

    def paths(self) -> Iterator[Path]:
        """Every file that is read, manifests included."""
        return chain(self.arguments, (entry.path for entry in self))


def find_inputs(
    arguments: Iterable[Path], kind: Kind | None = None, gaze: Mapping[str, object] | None = None
) -> Inputs:
    """Expand folders and manifests. `kind` says which files of a folder count."""
    arguments = list(arguments)
    groups: list[Collection[Entry] | Manifest] = []
    columns = ["path"]
    for path in arguments:
        if path.is_dir():
            files = files_in(path, kind)
            groups.append([Entry(file) for file in files if file.name != MANIFEST_NAME or len(files) == 1])
        elif manifest := _as_manifest(path):
            groups.append(manifest)
            columns += manifest.columns
        else:
            groups.append([Entry(path)])
    return Inputs(arguments, groups, list(dict.fromkeys(columns)), gaze or {})


def _as_manifest(path: Path) -> "Manifest | None":
    if kind_by_name(path) != "gaze" or not path.is_file():
        return None
    from irispad.core.manifest import is_manifest, read_manifest

    return read_manifest(path) if is_manifest(path) else None


def kind_of(path: Path) -> Kind:
    """The kind that a file is read as. An unknown ending is tried as an image."""
    return kind_by_name(path) or "image"


def stem_of(path: Path) -> str:
    """The name that outputs take after: `trial.asc.gz` gives `trial`."""
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def load(source: Source) -> Presentation:
    """The presentation in a file or array."""
    if isinstance(source, IrisImage | Recording):
        return source
    if isinstance(source, np.ndarray):
        return image_from_array(source)
    if isinstance(source, str | PathLike):
        source = Entry(Path(source))
    if not isinstance(source, Entry):
        raise UsageError(f"expected a file name, a NumPy image or a Recording, not {type(source).__name__}")
    if kind_of(source.path) == "image" and (kind_by_name(source.path) or "columns" not in source.gaze):
        return read_image(source.path)
    from irispad.gaze.reading import read_gaze

    try:
        return read_gaze(source.path, **{**source.gaze, **options_among(source.columns)})
    except UsageError as error:
        raise InputError(source.path, str(error)) from error
