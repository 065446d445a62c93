"""The one shape of a detection method: measure, fit, score."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from irispad.core.arrays import Array, Flags, Floats
from irispad.core.errors import UsageError
from irispad.core.values import Kind

Presentation = TypeVar("Presentation")
Built = TypeVar("Built")

BONA_FIDE = ""
"""The species of a sample that is no attack."""


@dataclass(frozen=True, eq=False)
class Weights:
    """A model's named arrays. A name ending in `.onnx` holds a network's bytes."""

    arrays: Mapping[str, Array] = field(default_factory=dict)
    _built: dict[str, Any] = field(default_factory=dict, repr=False)

    def __getitem__(self, name: str) -> Array:
        return self.arrays[name]

    def __contains__(self, name: str) -> bool:
        return name in self.arrays

    def __reduce__(self) -> tuple[Any, ...]:
        # Worker processes get the arrays, and build their own network sessions.
        return Weights, (dict(self.arrays),)

    def adding(self, arrays: Mapping[str, Array]) -> "Weights":
        """These weights and more."""
        return Weights({**self.arrays, **arrays}, {k: v for k, v in self._built.items() if k not in arrays})

    def built(self, name: str, build: Callable[[Array], Built]) -> Built:
        """`build(self[name])`, made once."""
        if name not in self._built:
            self._built[name] = build(self[name])
        built: Built = self._built[name]
        return built


@dataclass(frozen=True)
class Samples:
    """Measured presentations, one row each."""

    vectors: Floats
    """All NaN where the method gave no response."""
    species: Array
    """`BONA_FIDE`, or the attack's species."""
    subjects: Array
    """What must stay on one side of a split. A simulated sample has its source's subject."""
    simulated: Flags

    @property
    def is_attack(self) -> Flags:
        return np.asarray(self.species != BONA_FIDE)

    @property
    def judged(self) -> Flags:
        return np.asarray(~np.isnan(self.vectors).all(axis=1))

    def __len__(self) -> int:
        return len(self.species)

    def __getitem__(self, rows: Array) -> "Samples":
        return Samples(self.vectors[rows], self.species[rows], self.subjects[rows], self.simulated[rows])


@dataclass(frozen=True)
class Method(ABC, Generic[Presentation]):
    """A method is a frozen dataclass whose fields are its parameters (text, numbers or booleans).

    The parameters are saved in the model file, and `--param NAME=VALUE` sets them.
    """

    name: ClassVar[str]
    kind: ClassVar[Kind]
    segmenter: ClassVar[str | None] = None

    @property
    def source(self) -> Kind:
        """The kind of file that it is fitted on, and judges."""
        return self.kind

    @classmethod
    def with_params(cls, params: Mapping[str, object]) -> Self:
        """The method with `params`, which may be text as typed."""
        return cls(**typed_params(cls.name, fields(cls), params))

    def prepared(self, examples: Sequence[Presentation]) -> tuple[Self, Weights]:
        """The method set to the sensor of some bona fide `examples`, and the weights that `measure` needs."""
        return self, Weights()

    @abstractmethod
    def measure(self, presentation: Presentation, weights: Weights) -> Floats:
        """One vector of fixed length, or `NoResponseError`.

        Given fitted weights, entries that `score` will not read may be left as NaN.
        """

    @abstractmethod
    def variants(
        self,
        presentation: Presentation,
        weights: Weights,
        real_species: frozenset[str],
        rng: "np.random.Generator",
    ) -> Iterator[tuple[str, Presentation]]:
        """Training samples simulated from one bona fide presentation, each with its species or `BONA_FIDE`.

        `real_species` are those of the attacks that the dataset holds already.
        """

    def attack_variants(
        self, presentation: Presentation, rng: "np.random.Generator"
    ) -> Iterator[Presentation]:
        """Training samples made from one attack, so that what `variants` adds does not mark one class."""
        return iter(())

    @abstractmethod
    def fit(self, samples: Samples, weights: Weights, seed: int) -> Weights:
        """`weights` with the classifier added. Every sample is judged, and both classes are present."""

    @abstractmethod
    def score(self, vectors: Floats, weights: Weights) -> Floats:
        """A score from 0 to 1 for each row, higher meaning attack, by NumPy alone."""

    def for_moving_eye(self, weights: Weights) -> Weights:
        """The weights for an eye whose own movement has ruled out a print."""
        return weights

    def likely_species(self, vector: Floats, weights: Weights) -> str | None:
        """The species that an attack most resembles, if the method can tell."""
        return None

    def advice(self, vector: Floats, weights: Weights) -> str | None:
        """What a person could change for a rejected presentation to be captured better."""
        return None

    def describe(self, weights: Weights) -> dict[str, str]:
        """Facts about a fitted model for `info`, by heading."""
        return {}


def typed_params(owner: str, known: Sequence[Field[Any]], params: Mapping[str, object]) -> dict[str, Any]:
    """`params`, which may be text as typed, each as the type of its default among the `known` fields."""
    defaults = {parameter.name: parameter.default for parameter in known}
    for name in params.keys() - defaults.keys():
        raise UsageError(f"{owner} has no parameter {name!r}; it has: {', '.join(defaults)}")
    return {name: _converted(name, value, defaults[name]) for name, value in params.items()}


def _converted(name: str, value: object, default: object) -> object:
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value).strip()
    try:
        if isinstance(default, bool):
            return {"true": True, "yes": True, "false": False, "no": False}[text.lower()]
        return type(default)(text) if isinstance(default, int | float) else text
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "a whole number"}.get(type(default), "a number")
        raise UsageError(f"the parameter {name} must be {wanted}, not {text!r}") from None
