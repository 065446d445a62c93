"""What each part of the demo gives."""

from dataclasses import dataclass
from pathlib import Path

from irispad.core.csv_output import csv_rows
from irispad.core.values import Result
from irispad.detectors.model import Model


@dataclass(frozen=True)
class Demonstration:
    """A fitted model, if any, and results on new presentations with what each truly was."""

    title: str
    model: Model | None
    trials: list[tuple[str, Result]]
    test_set: Path | None = None
    """A manifest of further new people, for the report."""


def write_test_set(folder: Path, files: list[tuple[Path, str, int]]) -> Path:
    """A manifest of files with their species, empty for bona fide, and their person."""
    with csv_rows(folder / "test.csv", ("path", "label", "species", "subject", "simulated")) as write:
        for path, species, person in files:
            label, simulated = ("attack", "yes") if species else ("bona_fide", "")
            name = path.relative_to(folder).as_posix()
            write(
                {
                    "path": name,
                    "label": label,
                    "species": species,
                    "subject": f"new {person}",
                    "simulated": simulated,
                }
            )
    return folder / "test.csv"
