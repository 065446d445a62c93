"""What was found in a dataset, so that a misread layout is seen at once."""

from collections import Counter
from collections.abc import Sequence

from irispad.core.values import Entry
from irispad.core.words import counted
from irispad.datasets.dataset import Dataset


def contents(dataset: Dataset) -> list[tuple[str, str]]:
    """Headings and their text: the layout, then classes and subjects, overall and in each split."""
    splits: dict[str, list[Entry]] = {}
    for entry in dataset.entries:
        splits.setdefault(entry.split or "(none)", []).append(entry)
    facts = [("Dataset", f"{dataset.source}, read as {dataset.layout}"), ("Found", _tally(dataset.entries))]
    if any(entry.split for entry in dataset.entries):
        facts += [(f"Split {name}", _tally(entries)) for name, entries in splits.items()]
        seen = Counter(subject for part in splits.values() for subject in {entry.subject for entry in part})
        if shared := sum(count > 1 for subject, count in seen.items() if subject):
            facts.append(("Overlap", f"{counted(shared, 'subject')} in more than one split"))
    return facts


def _tally(entries: Sequence[Entry]) -> str:
    classes = Counter(
        "bona fide"
        if entry.label == "bona_fide"
        else f"{'simulated ' * entry.simulated}{entry.species or 'attack'}"
        for entry in entries
    )
    subjects = Counter(entry.subject for entry in entries)
    unnamed = subjects.pop(None, 0)
    people = counted(len(subjects), "subject") if subjects else "subjects not named"
    rest = f", and {counted(unnamed, 'file')} with none named" if subjects and unnamed else ""
    ordered = sorted(classes.items(), key=lambda item: (item[0] != "bona fide", item[0]))
    return f"{', '.join(f'{count:,} {name}' for name, count in ordered)}; {people}{rest}"
