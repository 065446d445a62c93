"""From what users name (files, folders, manifests, arrays) to presentations."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import UsageError
from irispad.core.values import Entry, Kind
from irispad.datasets.folders import files_in, kind_by_name
from irispad.image.reading import IrisImage, image_from_array, read_image

if TYPE_CHECKING:
    from irispad.core.manifest import Manifest

Presentation: TypeAlias = IrisImage
Source: TypeAlias = str | PathLike[str] | Array | Entry | Presentation


@dataclass(frozen=True)
class Inputs:
    """The entries behind a command's arguments, in order."""

    arguments: Sequence[Path]
    groups: Sequence["Collection[Entry] | Manifest"]
    columns: Sequence[str]
    """`path`, and every other column of any manifest."""

    def __len__(self) -> int:
        return sum(map(len, self.groups))

    def __iter__(self) -> Iterator[Entry]:
        return chain.from_iterable(self.groups)

    def paths(self) -> Iterator[Path]:
        """Every file that is read, manifests included."""
        return chain(self.arguments, (entry.path for entry in self))


def find_inputs(arguments: Iterable[Path], kind: Kind | None = None) -> Inputs:
    """Expand folders and manifests. `kind` says which files of a folder count."""
    arguments = list(arguments)
    groups: list[Collection[Entry] | Manifest] = []
    columns = ["path"]
    for path in arguments:
        if path.is_dir():
            groups.append([Entry(file) for file in files_in(path, kind)])
        elif manifest := _as_manifest(path):
            groups.append(manifest)
            columns += manifest.columns
        else:
            groups.append([Entry(path)])
    return Inputs(arguments, groups, list(dict.fromkeys(columns)))


def _as_manifest(path: Path) -> "Manifest | None":
    if kind_by_name(path) != "gaze" or not path.is_file():
        return None
    from irispad.core.manifest import read_manifest

    return read_manifest(path)


def kind_of(path: Path) -> Kind:
    """The kind that a file is read as. An unknown ending is tried as an image."""
    return kind_by_name(path) or "image"


def load(source: Source) -> Presentation:
    """The presentation in a file or array."""
    if isinstance(source, IrisImage):
        return source
    if isinstance(source, np.ndarray):
        return image_from_array(source)
    if isinstance(source, str | PathLike):
        source = Entry(Path(source))
    if not isinstance(source, Entry):
        raise UsageError(f"expected a file name or a NumPy image, not {type(source).__name__}")
    return read_image(source.path)
