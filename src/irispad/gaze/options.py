"""What a user says about a tracker file, on the command line, in a manifest's columns or in Python."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

from irispad.core.errors import UsageError
from irispad.core.words import plain_word

Eye: TypeAlias = Literal["left", "right"]
Pair: TypeAlias = tuple[float, float]

_ROLES = ("time", "x", "y", "valid", "block")


@dataclass(frozen=True)
class GazeOptions:
    """None leaves a matter to the file. A value that is given overrides the file."""

    eye: Eye | None = None
    block: int | None = None
    """Counted from 1."""
    rate: float | None = None
    screen_mm: Pair | None = None
    screen_px: Pair | None = None
    distance_mm: float | None = None
    target: Pair | None = None
    """Degrees right of and above the screen's centre."""
    columns: Mapping[str, str] | None = None
    units: str | None = None
    origin: str | None = None
    y_axis: str | None = None
    lost_flag: str | None = None

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Options from text as typed, or from numbers, pairs and dictionaries. Empty values are skipped."""
        parsed: dict[str, Any] = {}
        for name, value in given.items():
            if name not in _PARSERS:
                raise UsageError(f"there is no gaze option {name!r}; there are: {', '.join(_PARSERS)}")
            if value is not None and (text := _as_typed(value)):
                parse, example = _PARSERS[name]
                try:
                    parsed[name] = parse(text)
                except ValueError:
                    raise UsageError(f"{flag(name)} takes {example}, not {text!r}") from None
        return cls(**parsed)


def flag(name: str) -> str:
    """An option's name on the command line."""
    return "--" + name.replace("_", "-")


def options_among(columns: Mapping[str, str]) -> dict[str, str]:
    """The cells of a manifest's row that are gaze options."""
    named = {plain_word(name).lstrip("_"): value for name, value in columns.items()}
    return {name: value for name, value in named.items() if name in _PARSERS and value}


def _as_typed(value: object) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{role}={name}" for role, name in value.items())
    return ";".join(map(str, value)) if isinstance(value, tuple | list) else str(value).strip()


def _number(text: str) -> float:
    if not math.isfinite(number := float(text.replace(",", "."))):
        raise ValueError
    return number


def _positive(text: str) -> float:
    if (number := _number(text)) <= 0 or re.fullmatch(r"\d+,\d{3}", text):
        raise ValueError
    return number


def _whole(text: str) -> int:
    if not (number := _positive(text)).is_integer():
        raise ValueError
    return int(number)


def _pair(number: Callable[[str], float]) -> Callable[[str], Pair]:
    def parse(text: str) -> Pair:
        parts = re.split("[xX;\N{MULTIPLICATION SIGN}]", text)
        first, second = parts if len(parts) > 1 else text.split(",")
        return number(first), number(second)

    return parse


def _choice(*words: str, **aliases: str) -> tuple[Callable[[str], str], str]:
    known = {plain_word(word): word for word in words} | aliases

    def parse(text: str) -> str:
        if plain_word(text) not in known:
            raise ValueError
        return known[plain_word(text)]

    return parse, " or ".join(words)


def _columns(text: str) -> dict[str, str]:
    pairs = [part.split("=", 1) for part in re.split(r",(?=\s*\w+\s*=)", text)]
    columns = {plain_word(role): plain_word(name) for role, name in pairs}
    if not {"x", "y"} <= columns.keys() <= set(_ROLES) or len(set(columns.values()) - {""}) < len(pairs):
        raise ValueError
    return columns


_PARSERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "eye": _choice("left", "right", l="left", r="right"),
    "block": (_whole, "a block's number, from 1"),
    "rate": (_positive, "samples a second, such as 1000"),
    "screen_mm": (_pair(_positive), "a width and height, such as 474x297"),
    "screen_px": (_pair(_positive), "a width and height, such as 1680x1050"),
    "distance_mm": (_positive, "millimetres, such as 550"),
    "target": (_pair(_number), "degrees right and up, such as 0,3.5"),
    "columns": (
        _columns,
        "time=T,x=X,y=Y,valid=V,block=B, each a different column, of which x and y are needed",
    ),
    "units": _choice("deg", "px", "norm"),
    "origin": _choice("centre", "top-left", "bottom-left", center="centre"),
    "y_axis": _choice("up", "down"),
    "lost_flag": (str, "a value"),
}
