"""From what users name (files, folders, manifests, arrays) to presentations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import InputError, UsageError
from irispad.core.values import Entry, Kind
from irispad.datasets.folders import Folder, Wanted, kind_by_name
from irispad.datasets.records import each_image
from irispad.gaze.options import options_among
from irispad.gaze.recording import Recording
from irispad.image.reading import IrisImage, image_from_array, read_images
from irispad.video.clip import Clip

if TYPE_CHECKING:
    from irispad.core.manifest import Manifest

Presentation: TypeAlias = IrisImage | Recording | Clip
Source: TypeAlias = str | PathLike[str] | Array | Iterable[Array] | Entry | Presentation
Group: TypeAlias = "Sequence[Entry] | Folder | Manifest"


@dataclass(frozen=True)
class Inputs:
    """The entries behind a command's arguments, in order."""

    arguments: Sequence[Path]
    groups: Sequence[Group]
    columns: Sequence[str]
    """`path`, and every other column of any manifest."""
    kinds: frozenset[Kind]
    gaze: Mapping[str, object] = field(default_factory=dict)

    def __len__(self) -> int:
        return sum(map(len, self.groups))

    def __iter__(self) -> Iterator[Entry]:
        entries = chain.from_iterable(self.groups)
        return (replace(entry, gaze=self.gaze) for entry in entries) if self.gaze else entries

    def paths(self) -> Iterator[Path]:
        """Every file that is read, manifests included."""
        return chain(self.arguments, (entry.path for entry in self))

    def listed(self) -> "Inputs":
        """With an entry for each image, fixed now, so that what is then written into a folder is no input."""
        return replace(self, groups=[list(each_image(group)) for group in self.groups])

    def presentations(self) -> Iterator[tuple[Entry, ...]]:
        """Each entry alone, but rows of one manifest that share a `presentation` value together."""
        for group in self.groups:
            entries = replace(self, groups=[group])
            if "presentation" not in self.columns:
                yield from zip(entries)
                continue
            together: dict[object, list[Entry]] = {}
            for index, entry in enumerate(entries):
                together.setdefault(entry.columns.get("presentation") or index, []).append(entry)
            yield from map(tuple, together.values())


def find_inputs(
    arguments: Iterable[Path], kind: Wanted = None, gaze: Mapping[str, object] | None = None
) -> Inputs:
    """Expand folders and manifests. `kind` says which files of a folder count."""
    arguments = list(arguments)
    groups: list[Group] = []
    columns, kinds = ["path"], set[Kind]()
    for path in arguments:
        if path.is_dir():
            groups.append(folder := Folder(path, kind))
            kinds |= folder.kinds
        elif manifest := _as_manifest(path):
            groups.append(manifest)
            columns += manifest.columns
            kinds |= set(map(kind_of, manifest.examples()))
        else:
            groups.append([Entry(path)])
            kinds.add(kind_of(path))
    return Inputs(arguments, groups, list(dict.fromkeys(columns)), frozenset(kinds), gaze or {})


def _as_manifest(path: Path) -> "Manifest | None":
    if kind_by_name(path) != "gaze" or not path.is_file():
        return None
    from irispad.core.manifest import is_manifest, read_manifest

    return read_manifest(path) if is_manifest(path) else None


def kind_of(path: Path) -> Kind:
    """The kind that a file is read as. An unknown ending is tried as an image."""
    return kind_by_name(path) or "image"


def stem_of(entry: Entry) -> str:
    """The name that outputs take after: `trial.asc.gz` gives `trial`, and a record's left eye `name_left`."""
    path = entry.path
    stem = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    return (
        f"{stem}_{entry.columns['eye']}"
        if entry.part is not None and entry.columns.get("eye") in ("left", "right")
        else stem
    )


def load(source: Source) -> Presentation:
    """The one presentation in a file, an array or a series of arrays."""
    presentation, *others = load_all(source)
    if others:
        raise InputError(
            presentation.name, f"holds {len(others) + 1} images; take each from irispad.read_images"
        )
    return presentation


def load_all(source: Source) -> Sequence[Presentation]:
    """Several only for an ISO/IEC 19794-6 record of several images."""
    if isinstance(source, IrisImage | Recording | Clip):
        return [source]
    if isinstance(source, np.ndarray) and not (source.ndim == 4 or source.shape[2:] >= (32,)):
        return [image_from_array(source)]
    if isinstance(source, str | PathLike):
        source = Entry(Path(source))
    if isinstance(source, Entry):
        return _read(source)
    if isinstance(source, Iterable) and not isinstance(source, bytes | bytearray):
        return [Clip.from_frames(source)]
    raise UsageError(
        f"expected a file name, a NumPy image, frames or a Recording, not {type(source).__name__}"
    )


def _read(entry: Entry) -> Sequence[Presentation]:
    kind = kind_by_name(entry.path) or ("gaze" if "columns" in entry.gaze else "image")
    if kind == "image":
        images = read_images(entry.path)
        return images if entry.part is None else images[entry.part : entry.part + 1]
    if kind == "video":
        from irispad.video.files import read_clip

        return [read_clip(entry.path)]
    from irispad.gaze.reading import read_gaze

    try:
        return [read_gaze(entry.path, **{**entry.gaze, **options_among(entry.columns)})]
    except UsageError as error:
        raise InputError(entry.path, str(error)) from error
