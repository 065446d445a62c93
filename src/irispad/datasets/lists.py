"""Lists of files that come with databases and with other people's programs."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from irispad.core.errors import InputError
from irispad.core.manifest import label_and_species
from irispad.core.tables import open_headerless, open_table
from irispad.core.values import Entry, Label
from irispad.core.words import known_split, plain_word
from irispad.datasets.folders import require_listed_file
from irispad.datasets.layouts import Lists

_CLASSES: dict[str | None, Label] = {"0": "bona_fide", "1": "attack"}


@dataclass(frozen=True)
class Listed:
    """One row of a database's list."""

    listing: Path
    line: int
    name: str
    label: Label
    split: str


def name_key(name: str) -> str:
    """What a list's row and its file share: lists cut endings short and respell spaces."""
    return plain_word(Path(name.replace("\\", "/")).stem)


def read_list(path: Path, lists: Lists) -> Iterator[Listed]:
    """The rows of one of a database's `lists`."""
    if lists.headed:
        expected = f"the columns {' and '.join(lists.columns)}"
        table = open_table(path, lambda names: set(lists.columns) <= set(names), expected)
    else:
        table = open_headerless(path, lists.columns)
    for line, name, label in table.read(lists.columns).iter_rows():
        if label not in _CLASSES or not name:
            raise InputError(path, f"line {line}: expected a file and 0 or 1, not {name!r} and {label!r}")
        yield Listed(path, line, name, _CLASSES[label], lists.splits[path.name.lower()])


def read_dnetpad_list(path: Path) -> tuple[Entry, ...]:
    """Rows of `train` or `test`, `Live` or `Spoof`, and a path. Empty if the file begins otherwise."""
    try:
        table = open_headerless(path, ("split", "label", "path"))
    except InputError:
        return ()
    entries: list[Entry] = []
    for line, split_text, label_text, name in table.read().fill_null("").iter_rows():
        try:
            if not (split := known_split(split_text)):
                if not entries:
                    return ()
                raise ValueError(f"the split {split_text!r} is not known; use train or test")
            label, species = label_and_species(label_text, "")
            if label is None:
                raise ValueError("the label is empty")
        except ValueError as error:
            raise InputError(path, f"line {line}: {error}") from error
        # D-NetPAD appends the path to a root, so a leading slash need not mean an absolute path.
        written = name.replace("\\", "/")
        file = path.parent / written.lstrip("/")
        if not file.exists() and (path.parent / written).exists():
            file = path.parent / written
        require_listed_file(path, line, file)
        columns = {"path": name, "label": label, "split": split}
        entries.append(Entry(file, label, species, split=split, columns=columns))
    return tuple(entries)
