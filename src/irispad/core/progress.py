"""How long work reports its progress."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypeVar

Item = TypeVar("Item")

Progress: TypeAlias = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Wraps an iterable of a known length, with a title, to show how far it has come."""


def no_progress(items: Iterable[Item], total: int, title: str) -> Iterable[Item]:
    """The `Progress` that shows nothing."""
    return items
