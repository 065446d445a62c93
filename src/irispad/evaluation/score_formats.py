"""The conventions of score files, as data."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

from irispad.core.errors import UsageError
from irispad.core.values import Label
from irispad.core.words import known_label, plain_word

NonResponse: TypeAlias = Literal["attack", "exclude"]


def require_known_rule(non_response: str) -> None:
    if non_response not in get_args(NonResponse):
        raise UsageError(f"--non-response must be attack or exclude, not {non_response!r}")


@dataclass(frozen=True)
class ScoreFormat:
    """Which columns hold what, and how to read them. In a table with no header, columns are `1`, `2`, ..."""

    score: str = "score"
    label: str = "label"
    species: str = "species"
    subject: str = "subject"
    instrument: str = "instrument"
    file: str = "path"
    higher: Label | None = None
    """The class with the higher scores. None is irispad's own scale: 0 to 1, higher for attacks."""
    attack_label: str | None = None
    bona_fide_label: str | None = None
    """With only one of these two, every other label is the other class."""
    failure: float | None = None
    """The score that stands for a non-response, besides an empty cell."""
    threshold: float | None = None
    headerless: tuple[str, ...] = ()
    """The columns of a format that has no header."""


FORMATS = {
    "irispad": ScoreFormat(),
    "livdet2025": ScoreFormat(
        higher="attack",
        attack_label="1",
        bona_fide_label="0",
        failure=-1.0,
        threshold=0.5,
        headerless=("label", "score", "species"),
    ),
    "bob": ScoreFormat(
        label="is_bonafide",
        species="attack_type",
        subject="claimed_id",
        file="test_label",
        higher="bona_fide",
        attack_label="false",
        bona_fide_label="true",
    ),
}


def score_format(
    name: str | None = None,
    *,
    higher: str | None = None,
    attack_label: str | None = None,
    bona_fide_label: str | None = None,
    failure: float | None = None,
    **columns: str | None,
) -> ScoreFormat | None:
    """A named format with the user's changes, such as `score="liveness"`; None if nothing was said."""
    if name is not None and name not in FORMATS:
        raise UsageError(f"there is no score format {name!r}; choose from: {', '.join(FORMATS)}")
    direction = known_label(higher) if higher else None
    if higher and not direction:
        raise UsageError(f"--higher must be attack or bona_fide, not {higher!r}")
    named = {role: plain_word(column) for role, column in columns.items() if column}
    if name is None and "score" in named and not direction:
        raise UsageError("say which class has the higher scores: --higher attack or --higher bona_fide")
    said = {"higher": direction, "attack_label": attack_label, "bona_fide_label": bona_fide_label}
    changes = {key: value for key, value in {**said, "failure": failure}.items() if value is not None}
    if name is None and not named and not changes:
        return None
    return replace(FORMATS[name or "irispad"], **named, **changes)  # type: ignore[arg-type]
