"""A fitted method with its threshold."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import irispad
from irispad.core.errors import InputError, UsageError
from irispad.core.values import Kind
from irispad.detectors import model_file
from irispad.detectors.method import Method, Weights
from irispad.detectors.provenance import Provenance
from irispad.detectors.registry import method_class


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` returns and `check` takes."""

    method: Method[Any]
    weights: Weights = field(repr=False)
    threshold: float
    paired_threshold: float
    """For half the false-reject rate, so that two fused channels together keep the promise."""
    provenance: Provenance = field(repr=False)

    @property
    def kind(self) -> Kind:
        return self.method.kind

    def save(self, path: str | PathLike[str]) -> None:
        """Write one `.irispad` file, atomically."""
        model_file.write_members(Path(path), self.members())

    def members(self) -> dict[str, bytes]:
        """The files inside a model file."""
        header = {
            "written_by": irispad.__version__,
            "method": self.method.name,
            "segmenter": self.method.segmenter,
            "params": asdict(self.method),
            "threshold": self.threshold,
            "paired_threshold": self.paired_threshold,
            "provenance": asdict(self.provenance),
        }
        return model_file.pack(header, self.weights.arrays)


def model_from_members(source: object, members: Mapping[str, bytes]) -> Model:
    """The inverse of `Model.members`."""
    header, arrays = model_file.unpack(source, members)
    try:
        model = Model(
            method_class(header["method"]).with_params(header["params"]),
            Weights(arrays),
            float(header["threshold"]),
            float(header["paired_threshold"]),
            Provenance.from_dict(header["provenance"]),
        )
    except UsageError as error:
        raise InputError(source, f"is damaged, or needs a newer irispad: {error}") from error
    except (KeyError, TypeError, ValueError, OverflowError, AttributeError) as error:
        raise InputError(source, f"is a damaged model: {error} is missing or wrong") from error
    if not 0 <= model.threshold <= model.paired_threshold <= 1:
        raise InputError(source, "is a damaged model: its threshold is not between 0 and 1")
    return model


def load_model(path: str | PathLike[str]) -> Model:
    """Open a `.irispad` file. Nothing in it is unpickled or run."""
    return model_from_members(path, model_file.read_members(Path(path)))
