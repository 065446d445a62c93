"""Recognising a folder as one of the declared layouts, and reading it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from irispad.core.errors import InputError
from irispad.core.values import Entry, Kind, Label
from irispad.core.words import counted, known_label
from irispad.datasets.folders import kind_by_name, walk
from irispad.datasets.layouts import LAYOUTS, LIVE, Layout

Fields: TypeAlias = dict[str, str]

_EYES = {"l": "left", "r": "right"}
# So that a part of a database, such as its folder of fakes, is recognised too.
_PARENTS_SEEN = 2


def read_database(folder: Path, kind: Kind | None) -> tuple[tuple[Entry, ...], tuple[str, ...], str] | None:
    """Entries, notes and the database's name, if `folder` is laid out as a known one."""
    files = list(walk(folder))
    above = folder.resolve().parts[-_PARENTS_SEEN:]
    by_kind: dict[Kind | None, dict[Path, str]] = {}
    for path in files:
        place = "/" + "/".join([*above, *path.relative_to(folder).parts])
        by_kind.setdefault(kind_by_name(path), {})[path] = place
    readings = []
    for layout in LAYOUTS:
        places = by_kind.get(layout.kind, {}) if kind in (None, layout.kind) else {}
        matched = _matches(layout, places)
        listings = [path for path in files if layout.lists and path.name.lower() in layout.lists.splits]
        if 2 * len(matched) > len(places):
            readings.append((layout, places, matched, listings))
    if not readings:
        return None
    layout, places, matched, listings = max(readings, key=lambda found: (len(found[2]), len(found[3])))
    if layout.lists and not listings and not _classed_by_name(matched):
        if any(map(known_label, {part for place in places.values() for part in place.split("/")})):
            return None
        # Its attacks would otherwise be taken for bona fide captures.
        needed = ", ".join(layout.lists.splits)
        raise InputError(folder, f"looks like {layout.name}, whose classes need {needed} or a manifest")
    if listings:
        entries = _listed_entries(layout, list(places), matched, listings)
    else:
        entries = [_entry(layout, path, fields) for path, fields in matched.items()]
    notes = list(layout.notes)
    if left_out := sorted(places.keys() - {entry.path for entry in entries}):
        cause = "in none of its lists" if listings else "not named as its files are"
        example = left_out[0].relative_to(folder)
        notes.append(f"Left out, being {cause}: {counted(len(left_out), 'file')}, such as {example}.")
    return tuple(entries), tuple(notes), layout.name


def _matches(layout: Layout, places: Mapping[Path, str]) -> dict[Path, Fields]:
    if not any(re.search(layout.signature, place, re.IGNORECASE) for place in places.values()):
        return {}
    pattern = re.compile(layout.pattern, re.IGNORECASE)
    return {path: match.groupdict("") for path, place in places.items() if (match := pattern.search(place))}


def _classed_by_name(matched: Mapping[Path, Fields]) -> bool:
    return all("class" in fields for fields in matched.values())


def _meaning(meanings: Mapping[str, str], text: str) -> str | None:
    return next((meant for key, meant in meanings.items() if re.fullmatch(key, text, re.IGNORECASE)), None)


def _entry(layout: Layout, path: Path, fields: Fields, label: Label | None = None, split: str = "") -> Entry:
    species = _meaning(layout.classes, fields.get("class") or label or "")
    named: Label | None = None if species is None else "bona_fide" if species == LIVE else "attack"
    stated = {named, label, known_label(path.parent.name)} - {None}
    if len(stated) > 1:
        raise InputError(path, f"its name, folder and list disagree on its class, read as {layout.name}")
    label = label or named
    subject, split = (
        fields.get("subject", ""),
        split or _meaning(layout.splits, fields.get("split", "")) or "",
    )
    columns = {"label": label or "", "species": species or "", "subject": subject, "split": split}
    if "eye" in fields:
        columns["eye"] = _EYES.get(fields["eye"].lower(), "")
    if "sensor" in fields:
        columns["sensor"] = fields["sensor"].upper()
    return Entry(path, label, species or None, subject or None, split=split or None, columns=columns)


def _listed_entries(
    layout: Layout, files: Sequence[Path], matched: Mapping[Path, Fields], listings: Sequence[Path]
) -> list[Entry]:
    from irispad.datasets.lists import name_key, read_list

    assert layout.lists
    by_name: dict[str, list[Path]] = {}
    for path in files:
        by_name.setdefault(name_key(path.name), []).append(path)
    entries = []
    for row in (row for listing in listings for row in read_list(listing, layout.lists)):
        found = by_name.get(name_key(row.name), [])
        if len(found) > 1:
            splits = {path: _meaning(layout.splits, matched.get(path, {}).get("split", "")) for path in found}
            found = [path for path in found if splits[path] == row.split] or found
        if len(found) != 1:
            count = "no file is" if not found else f"{len(found)} files are"
            raise InputError(row.listing, f"line {row.line}: {count} named {row.name!r}")
        entries.append(_entry(layout, found[0], matched.get(found[0], {}), row.label, row.split))
    return entries
