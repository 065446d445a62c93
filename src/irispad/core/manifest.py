"""Manifests: tables that list files and what is known about each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import polars as pl

from irispad.core.errors import InputError
from irispad.core.tables import LINE, Table, open_table
from irispad.core.values import Entry, Label
from irispad.core.words import known_label, known_species, known_split, plain_word

_OWN_COLUMNS = {"path", "label", "species", "subject", "instrument", "split", "simulated", "presentation"}
_NO_SPECIES = {"", "_", "none", "na", "n/a", "nan", "null"}
_YES = {"yes", "true", "1"}


@dataclass(frozen=True)
class Manifest:
    """A manifest's rows. Entries are made as they are iterated, so that long lists stay small."""

    path: Path
    rows: pl.DataFrame

    @property
    def columns(self) -> list[str]:
        """Column names for output: ours in lower case, the user's as typed."""
        return [name for name in self.rows.columns if name != LINE]

    def __len__(self) -> int:
        return self.rows.height

    def examples(self) -> list[Path]:
        """One listed file for each ending."""
        endings = pl.col("path").str.extract(r"(?i)(\.[^.]*(?:\.gz)?)$")
        return list(map(Path, self.rows.filter(endings.is_first_distinct())["path"]))

    def __iter__(self) -> Iterator[Entry]:
        for row in self.rows.iter_rows(named=True):
            line = row.pop(LINE)
            yield self._entry(row, line)

    def _entry(self, row: dict[str, str], line: int) -> Entry:
        if not row["path"]:
            raise InputError(self.path, f"line {line}: the path is empty")
        try:
            label, species = label_and_species(row.get("label", ""), row.get("species", ""))
        except ValueError as error:
            raise InputError(self.path, f"line {line}: {error}") from error
        split = _split_name(row.get("split", ""))
        for name, value in (("label", label), ("species", species), ("split", split)):
            if name in row:
                row[name] = value or ""
        return Entry(
            path=self.path.parent / row["path"].replace("\\", "/"),
            label=label,
            species=species,
            subject=row.get("subject") or None,
            instrument=row.get("instrument") or None,
            split=split or None,
            simulated=row.get("simulated", "").casefold() in _YES,
            columns=row,
        )


@lru_cache(maxsize=256)
def _split_name(text: str) -> str:
    return known_split(text) or plain_word(text)


@lru_cache(maxsize=256)
def label_and_species(label_text: str, species_text: str) -> tuple[Label | None, str | None]:
    """Read a row's two cells together, since either may imply the other. Raises `ValueError`."""
    label = known_label(label_text)
    if label_text and label is None:
        raise ValueError(f"the label {label_text!r} is not known; use bona_fide or attack")
    if label == "bona_fide":
        if known_label(species_text) == "attack":
            raise ValueError(f"the label is {label_text!r}, but the species {species_text!r} is an attack")
        return label, None
    if known_label(species_text) == "bona_fide":
        if label == "attack":
            raise ValueError(f"the label is {label_text!r}, but the species is {species_text!r}")
        return "bona_fide", None
    if plain_word(species_text) in _NO_SPECIES:
        return label, known_species(label_text)
    return "attack", known_species(species_text) or plain_word(species_text)


def _open(path: Path) -> Table:
    return open_table(path, lambda names: "path" in names, "a `path` column")


def is_manifest(path: Path) -> bool:
    """Whether a file is a table with a `path` column, as opposed to a recording."""
    try:
        return path.suffix.lower() not in (".asc", ".edf") and bool(_open(path))
    except InputError:
        return False


def read_manifest(path: Path) -> Manifest:
    """Read and check a manifest, so that a bad row stops a batch before it starts."""
    table = _open(path)
    typed = {
        name: header
        for name, header in zip(table.names, table.header, strict=True)
        if name and name not in _OWN_COLUMNS
    }
    manifest = Manifest(path, table.read().fill_null("").rename(typed))
    if not len(manifest):
        raise InputError(path, "lists no file")
    # Rows that are alike in these respects are wrong alike, so one of each is tried.
    alike = pl.struct(pl.col("path") == "", *sorted({"label", "species"} & set(manifest.columns)))
    list(Manifest(path, manifest.rows.filter(alike.is_first_distinct())))
    return manifest


def read_livdet_list(path: Path) -> Manifest:
    """The `index,filename` list that LivDet-Iris 2025 gives a submission."""
    table = open_table(
        path, lambda names: {"index", "filename"} <= set(names), "`index` and `filename` columns"
    )
    rows = table.read(["index", "filename"]).fill_null("")
    if not rows.height:
        raise InputError(path, "lists no file")
    return Manifest(path, rows.with_columns(path="filename"))
