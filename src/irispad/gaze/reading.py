"""Any supported tracker file as a `Recording`."""

from os import PathLike
from pathlib import Path

from irispad.core.text_files import read_text
from irispad.gaze import asc
from irispad.gaze.bids import is_bids, read_bids
from irispad.gaze.options import GazeOptions
from irispad.gaze.recording import Recording
from irispad.gaze.tabular import read_tabular
from irispad.gaze.track import Track, to_recording

_BYTES_PEEKED = 2048


def read_gaze(path: str | PathLike[str], **options: object) -> Recording:
    """Read one eye of an eye-tracker file, gzipped or not, in degrees from the target.

    The options are the command line's: `eye`, `block`, `rate`, `screen_mm`, `screen_px`, `distance_mm`,
    `target`, `columns`, `units`, `origin`, `y_axis` and `lost_flag`, as text or as numbers and pairs.
    """
    parsed, file = GazeOptions.parse(options), Path(path)
    return to_recording(file, _track(file, parsed), parsed)


def _track(path: Path, options: GazeOptions) -> Track:
    name = path.name.lower().removesuffix(".gz")
    if name.endswith(".edf"):
        from irispad.gaze.edf import read_edf

        return read_edf(path)
    if is_bids(path):
        return read_bids(path, options)
    content = read_text(path)
    if asc.SIGNATURE.search(content[:_BYTES_PEEKED]) or (name.endswith(".asc") and not options.columns):
        return asc.read_asc(path, content)
    return read_tabular(path, content, options)
