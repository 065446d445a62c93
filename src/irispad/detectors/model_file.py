"""The `.irispad` container: a ZIP of `model.json`, `.npy` arrays and `.onnx` networks. Never a pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import InputError, naming_file
from irispad.core.files import atomic_write
from irispad.core.limits import MAX_MODEL_BYTES

FORMAT_VERSION = 1
_HEADER = "model.json"


def pack(header: Mapping[str, Any], arrays: Mapping[str, Array]) -> dict[str, bytes]:
    """A model's members by file name."""
    members = {}
    for name, array in arrays.items():
        if name.endswith(".onnx"):
            members[name] = array.tobytes()
        else:
            buffer = io.BytesIO()
            np.save(buffer, array, allow_pickle=False)
            members[f"{name}.npy"] = buffer.getvalue()
    checksums = {name: zlib.crc32(content) for name, content in members.items()}
    versioned = {"format": "irispad", "format_version": FORMAT_VERSION, **header, "members": checksums}
    return {_HEADER: json.dumps(versioned, indent=1, default=sorted, allow_nan=False).encode(), **members}


def unpack(source: object, members: Mapping[str, bytes]) -> tuple[dict[str, Any], dict[str, Array]]:
    """The inverse of `pack`."""
    try:
        header = json.loads(members[_HEADER])
        if header["format"] != "irispad":
            raise KeyError("format")
        if header["format_version"] > FORMAT_VERSION:
            raise InputError(
                source,
                f"has model format {header['format_version']}, and this irispad reads up to "
                f"{FORMAT_VERSION}; upgrade irispad",
            )
        arrays: dict[str, Array] = {}
        for name, checksum in dict(header["members"]).items():
            if name not in members or zlib.crc32(content := members[name]) != checksum:
                raise InputError(source, f"is a damaged model: {name} is missing or was changed")
            if name.endswith(".onnx"):
                arrays[name] = np.frombuffer(content, np.uint8)
            elif name.endswith(".npy"):
                arrays[name.removesuffix(".npy")] = np.load(io.BytesIO(content), allow_pickle=False)
    except (KeyError, TypeError, ValueError, EOFError, MemoryError, RecursionError) as error:
        raise InputError(source, "is not an irispad model, or is damaged") from error
    return header, arrays


def write_members(path: Path, members: Mapping[str, bytes]) -> None:
    """Write the container atomically."""
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def read_members(path: Path) -> dict[str, bytes]:
    """Read the container."""
    try:
        with naming_file(path), zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                raise InputError(path, f"unpacks to more than the limit of {MAX_MODEL_BYTES >> 20} MiB")
            return {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(path, "is not an irispad model, or is damaged") from error
