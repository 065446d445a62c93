"""The models that a check uses: at most one for images and one for gaze."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TypeAlias

from irispad.core.errors import InputError, UsageError
from irispad.core.values import Kind
from irispad.datasets.folders import Wanted
from irispad.detectors.builtin import builtin_model
from irispad.detectors.model import Model, load_model

_OneModel: TypeAlias = Model | str | PathLike[str]
ModelSource: TypeAlias = "_OneModel | Sequence[_OneModel] | Models | None"


@dataclass(frozen=True)
class Models:
    given: tuple[Model, ...] = ()

    @classmethod
    def of(cls, source: ModelSource) -> "Models":
        if isinstance(source, Models):
            return source
        named = [source] if isinstance(source, Model | str | PathLike) else source or []
        given = tuple(model if isinstance(model, Model) else load_model(model) for model in named)
        if len({model.kind for model in given}) < len(given):
            raise UsageError("give at most one image model and one gaze model")
        return cls(given)

    @property
    def image(self) -> Model:
        return next((model for model in self.given if model.kind == "image"), None) or builtin_model()

    @property
    def gaze(self) -> Model | None:
        return next((model for model in self.given if model.kind == "gaze"), None)

    @property
    def folder_kind(self) -> Wanted:
        """Which files of a folder these models are meant for, if not images and clips alike."""
        if self.gaze and len(self.given) == 1:
            return self.gaze.method.source
        return "any" if self.gaze and self.gaze.method.source == "gaze" else None

    def digest(self) -> str:
        """Differs whenever a score or verdict could."""
        digest = hashlib.sha256()
        for model in (self.image, *self.given):
            digest.update(repr((model.method, model.threshold, model.paired_threshold)).encode())
            for array in model.weights.arrays.values():
                digest.update(array.tobytes())
        return digest.hexdigest()

    def require_fit_for(self, name: str, kind: Kind) -> None:
        """A user who names a model must never get a verdict that it had no part in."""
        if kind == "gaze" and not self.given:
            raise UsageError(
                f"{name!r} is gaze. A gaze model belongs to one tracker and stimulus, so none is built in.\n"
                "Put live recordings in one folder a person, then run:\n"
                "  irispad fit FOLDER --out gaze.irispad\n"
                "  irispad check RECORDING --model gaze.irispad"
            )
        sources = [model.method.source for model in self.given]
        if sources and kind not in sources and not (kind == "video" and "image" in sources):
            raise InputError(name, f"its kind is {kind}, but the model's is {' and '.join(sources)}")
