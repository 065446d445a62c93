"""The model that ships inside the package: a model file's members, unpacked."""

from functools import cache
from importlib.resources import files

from irispad.detectors.model import Model, model_from_members


@cache
def builtin_model() -> Model:
    """The image model that `check` uses when given none."""
    folder = files("irispad") / "builtin"
    members = {member.name: member.read_bytes() for member in folder.iterdir() if member.is_file()}
    return model_from_members("the built-in model", members)
