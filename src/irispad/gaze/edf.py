"""EyeLink EDF files, through the `edf` extra."""

import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from irispad.core.errors import InputError, needing_extra
from irispad.core.text_files import read_bytes
from irispad.gaze import edf_to_asc
from irispad.gaze.asc import read_asc
from irispad.gaze.track import Track

_MAGIC = b"SR_RESEARCH"
_PATIENCE_SECONDS, _SLOWEST_BYTES_A_SECOND = 60, 100_000


def read_edf(path: Path) -> Track:
    """The vendor's library runs in a process of its own, since a damaged file can crash it."""
    content = read_bytes(path)
    if not content.startswith(_MAGIC):
        raise InputError(path, "is not a gaze recording: it does not start as an EyeLink EDF file does")
    with needing_extra("edf"):
        if not find_spec("eyelinkio"):
            raise ModuleNotFoundError(name="eyelinkio")
    # The library opens only unzipped files, and on Windows only those with plain names.
    with tempfile.TemporaryDirectory(prefix="irispad-") as folder:
        copy = Path(folder, "recording.edf")
        copy.write_bytes(content)
        try:
            converted = subprocess.run(
                [sys.executable, "-P", edf_to_asc.__file__, str(copy)],
                capture_output=True,
                check=True,
                timeout=_PATIENCE_SECONDS + len(content) / _SLOWEST_BYTES_A_SECOND,
            )
        except subprocess.SubprocessError as error:
            raise InputError(path, "the EDF library cannot read it; it may be cut off or damaged") from error
    return read_asc(path, converted.stdout)
