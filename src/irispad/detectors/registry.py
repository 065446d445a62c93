"""The methods by name. Each is imported only when it is used."""

from importlib import import_module
from typing import Any

from irispad.core.errors import UsageError
from irispad.core.values import Kind
from irispad.detectors.method import Method

METHODS = {
    "network": "NetworkMethod",
    "galbally2012": "Galbally2012",
    "oculomotor": "Oculomotor",
    "rigas2015": "Rigas2015",
}
"""Module in this package, and class in that module."""

DEFAULT_METHODS: dict[Kind, str] = {"image": "network", "gaze": "oculomotor", "video": "oculomotor"}


def method_class(name: str) -> type[Method[Any]]:
    """The class of the method called `name`."""
    if name not in METHODS:
        raise UsageError(f"there is no method {name!r}; choose from: {', '.join(METHODS)}")
    found: type[Method[Any]] = getattr(import_module(f"irispad.detectors.{name}"), METHODS[name])
    return found
