"""Reading score files."""

import os
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import polars as pl

from irispad.core.errors import InputError
from irispad.core.files import file_digest
from irispad.core.manifest import label_and_species
from irispad.core.tables import (
    LINE,
    NoHeaderError,
    Table,
    find_table,
    numbers,
    open_headerless,
    open_in_parts,
)
from irispad.core.words import counted, known_label, known_species, known_split, plain_word
from irispad.evaluation.score_formats import FORMATS, ScoreFormat
from irispad.evaluation.scores import BONA_FIDE, SIMULATED, Scores

_NO_SCORE = ("None", "none", "NA", "N/A", "n/a", "null", "NULL")
_OWN_COLUMNS = ("threshold", "verdict", "reason", "elapsed_ms", "simulated", "split")
_MOST_SPECIES = 500


def read_scores(
    path: Path,
    form: ScoreFormat | None = None,
    by: str | None = None,
    split: str | None = None,
    digests: bool = False,
) -> Scores:
    """Read one file, or its rows in `split`. Without `form`, the header tells irispad's from bob.pad's.

    With `digests`, the files that the rows name are hashed, if they lie relative to it or to here.
    """
    tables = open_in_parts(path, lambda content: _open(path, content, form))
    first = next(tables)
    form = form or FORMATS["bob" if "is_bonafide" in first.names else "irispad"]
    reader = _Reader(form, by and plain_word(by), split and _split_name(split), set() if digests else None)
    scores = Scores.joined([reader.read(table) for table in chain([first], tables)])
    if not scores.rows.height:
        raise InputError(path, f"has no row in the split {split!r}" if split else "has no rows")
    scores = replace(scores, negated=form.higher == "bona_fide", folder=path.parent, notes=reader.notes())
    scores = replace(scores, digests=frozenset(reader.digests or ()))
    threshold = next(iter(reader.thresholds)) if len(reader.thresholds) == 1 else form.threshold
    return scores if threshold is None else replace(scores, threshold=scores.own_threshold(threshold))


def _open(path: Path, content: bytes, form: ScoreFormat | None) -> Table:
    score = form.score if form else "score"
    try:
        table = find_table(
            path, content, lambda names: score in names and not score.isdigit(), f"a {score!r} column"
        )
    except NoHeaderError:
        if not form or not (form.headerless or score.isdigit()):
            raise
        table = open_headerless(path, form.headerless, content)
    return replace(table, missing=_NO_SCORE)


def _split_name(text: str) -> str:
    return known_split(text) or plain_word(text)


def _same_label(cell: str, wanted: str | None) -> bool:
    try:
        return wanted is not None and float(cell.replace(",", ".")) == float(wanted)
    except ValueError:
        return plain_word(cell) == plain_word(wanted or "")


@dataclass
class _Reader:
    """Turns each part of one file into scores, and remembers what is worth saying about the whole."""

    form: ScoreFormat
    by: str | None
    split: str | None
    digests: set[str] | None
    thresholds: set[float] = field(default_factory=set)
    splits: set[str] = field(default_factory=set)
    oddities: Counter[str] = field(default_factory=Counter)
    bona_fide_label: str | None = None

    def read(self, table: Table) -> Scores:
        form = self.form
        columns = self._columns(table)
        numeric = {form.score, "threshold", "elapsed_ms"} - {self.by}
        table.require_whole_last_row({form.score, "verdict"})
        rows = table.read(list(columns.values()), numeric)
        if "split" in columns:
            names = {cell: _split_name(cell) for cell in rows["split"].unique().drop_nulls()}
            self.splits |= set(names.values())
            if self.split:
                rows = rows.filter(pl.col("split").is_in([c for c, n in names.items() if n == self.split]))
        if "threshold" in columns:
            self.thresholds |= set(numbers(table, rows, "threshold").drop_nulls().drop_nans().unique())
        if "reason" in columns:
            self.oddities["unreadable"] += int(rows["reason"].str.starts_with("file unreadable").sum())
        if self.digests is not None and "file" in columns:
            names_given = rows[columns["file"]].drop_nulls().str.replace_all("\\", "/", literal=True)
            places = (folder / name for name in names_given for folder in (table.path.parent, Path()))
            self.digests |= {file_digest(place) for place in places if os.path.isfile(place)}  # noqa: PTH113
        found: dict[str, pl.Series] = {
            "name": rows[columns.get("file", LINE)],
            "score": self._scores(table, rows),
            "species": self._species(table, rows, columns),
            **{role: rows[columns[role]] for role in ("subject", "instrument", "by") if role in columns},
        }
        if "elapsed_ms" in columns:
            found["elapsed_ms"] = numbers(table, rows, "elapsed_ms")
        scores = Scores.of(str(table.path), pl.DataFrame(found))
        if "file" in columns:
            return scores
        return replace(scores, extremes=scores.extremes.with_columns(name="line " + pl.col("name")))

    def _columns(self, table: Table) -> dict[str, str]:
        """Each role's column. One that the user named must be there; the usual ones may be absent."""
        roles = ("score", "label", "species", "subject", "instrument", "file")
        wanted = {role: getattr(self.form, role) for role in roles} | {name: name for name in _OWN_COLUMNS}
        usual = {getattr(form, role) for form in FORMATS.values() for role in roles[2:]} | set(_OWN_COLUMNS)
        required = [name for name in wanted.values() if name not in usual] + ["split"] * bool(self.split)
        if self.by:
            wanted["by"] = self.by
            required.append(self.by)
        for name in required:
            if name not in table.names:
                hint = "; name the one with the classes by --label-column" if name == self.form.label else ""
                present = ", ".join(filter(None, table.header))
                raise InputError(table.path, f"has no column {name!r}, only {present}{hint}")
        return {role: name for role, name in wanted.items() if name in table.names}

    def _scores(self, table: Table, rows: pl.DataFrame) -> pl.Series:
        form = self.form
        scores = numbers(table, rows, form.score).fill_nan(None)
        if form.failure is not None:
            scores = scores.replace(form.failure, None)

        def refuse(wrong: pl.Series, cause: str) -> None:
            if wrong.any():
                row = wrong.arg_true()[0]
                raise InputError(table.path, f"line {rows[LINE][row]}: {cause.format(scores[row])}")

        refuse(scores.is_infinite(), "the score is {}, not a finite number")
        outside = ~scores.is_between(0, 1)
        if form.higher is None:
            refuse(outside, "the score {:g} is not from 0 to 1; for another scale, give --higher")
        elif form.threshold is not None:
            self.oddities["outside"] += int(outside.sum())
        if "verdict" in rows.columns:
            verdicts = rows["verdict"].unique().drop_nulls()
            judged = rows["verdict"].is_in([word for word in verdicts if known_label(word)])
            refuse(scores.is_null() & judged, "there is a verdict, but no score")
            silent = rows["verdict"].is_in([word for word in verdicts if plain_word(word) == "no_response"])
            scores = scores.scatter(silent.arg_true(), None)
        return -scores if form.higher == "bona_fide" else scores

    def _species(self, table: Table, rows: pl.DataFrame, columns: dict[str, str]) -> pl.Series:
        """Each row's class. Each distinct spelling is read once."""
        roles = [role for role in ("label", "species", "simulated") if role in columns]
        cells = rows.select(LINE, *(pl.col(columns[role]).fill_null("").alias(role) for role in roles))
        distinct = cells.group_by(roles).agg(pl.col(LINE).min()).sort(LINE)
        names = []
        for cell in distinct.head(_MOST_SPECIES).iter_rows(named=True):
            try:
                name = self._class_of(cell["label"], cell.get("species", ""))
            except ValueError as error:
                raise InputError(table.path, f"line {cell[LINE]}: {error}") from error
            simulated = name != BONA_FIDE and plain_word(cell.get("simulated", "")) in ("yes", "true", "1")
            names.append(name + SIMULATED * simulated)
        if distinct.height > _MOST_SPECIES:
            raise InputError(
                table.path, f"has over {_MOST_SPECIES} labels and species; is a column misnamed?"
            )
        known = distinct.select(*roles, found=pl.Series(names, dtype=pl.Categorical))
        return cells.join(known, on=roles, how="left", maintain_order="left")["found"]

    def _class_of(self, label_text: str, species_text: str) -> str:
        stated = {"attack": self.form.attack_label, "bona_fide": self.form.bona_fide_label}
        given = [label for label, text in stated.items() if text is not None]
        matches = [label for label in given if label_text and _same_label(label_text, stated[label])]
        word = label_text
        if matches:
            word = matches[0]
        elif label_text and len(given) == 1:
            word = "attack" if given == ["bona_fide"] else "bona_fide"
            self._require_other_class(label_text, word, str(stated[given[0]]))
        elif label_text and not known_label(label_text):
            choices = " or ".join(map(str, stated.values())) if given else "bona_fide or attack"
            hint = "" if given else ", or give --attack-label or --bona-fide-label"
            raise ValueError(f"the label {label_text!r} is not known; use {choices}{hint}")
        label, species = label_and_species(word, species_text)
        if label is None:
            raise ValueError("the label is empty")
        if label == "bona_fide":
            return BONA_FIDE
        # The file's own word: merging two of its species under one of ours could hide the worse.
        if species and species_text:
            return plain_word(species_text)
        names_class_only = matches or (known_label(label_text) and not known_species(label_text))
        return "attack" if names_class_only else plain_word(label_text)

    def _require_other_class(self, label_text: str, label: str, stated: str) -> None:
        """Labels that were not stated are the other class: any species, but only one bona fide label."""
        if known_label(label_text) not in (None, label):
            raise ValueError(f"the label {label_text!r} is not {stated!r}, but names the same class")
        if label == "bona_fide" and not known_label(label_text):
            self.bona_fide_label = self.bona_fide_label or label_text
            if not _same_label(label_text, self.bona_fide_label):
                raise ValueError(
                    f"the label {label_text!r} is neither {stated!r} nor {self.bona_fide_label!r}; "
                    "if there are several labels of attack, give --bona-fide-label alone"
                )

    def notes(self) -> tuple[str, ...]:
        notes = []
        if len(self.thresholds) > 1:
            notes.append("The rows have different thresholds, so they may come from different models.")
        if not self.split and len(self.splits) > 1:
            names = ", ".join(sorted(self.splits))
            notes.append(f"The rows mix the splits {names}; --split takes one of them alone.")
        if count := self.oddities["unreadable"]:
            notes.append(f"Unreadable, and so counted as non-responses: {counted(count, 'file')}.")
        if count := self.oddities["outside"]:
            notes.append(
                f"Outside the format's range of 0 to 1, and used as they are: {counted(count, 'score')}."
            )
        return tuple(notes)
