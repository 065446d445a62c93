"""A report as one HTML file that needs no other."""

import base64
import io
import platform
import warnings
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

import jinja2

import irispad
from irispad.core.errors import InputError
from irispad.core.files import write_file
from irispad.datasets.folders import kind_by_name
from irispad.evaluation.report.document import Chart, Pictures, Report

_LIBRARIES = ("numpy", "scipy", "polars", "scikit-learn", "onnxruntime", "matplotlib")
_PICTURE_PIXELS = 320
_STYLE = {
    "font.size": 9.5,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.edgecolor": "#888888",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e8e8e8",
    "legend.fontsize": 8.5,
    "svg.hashsalt": "irispad",
    # A species may be named with dollar signs.
    "text.parse_math": False,
}


def write_page(path: Path, report: Report, command: str, seed: int, images: bool = False) -> None:
    """Write `report` with what is needed to make it again. Eye images are included only with `images`."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("irispad.evaluation.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    page = environment.get_template("page.html").render(
        report=report,
        command=command,
        seed=seed,
        versions=f"irispad {irispad.__version__}, Python {platform.python_version()}, {libraries}",
        made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        images=images,
        runs=lambda blocks: [(kind.__name__, list(run)) for kind, run in groupby(blocks, type)],
        drawn=_drawn,
        thumbnails=_thumbnails,
    )
    write_file(path, page.encode(errors="backslashreplace"))


def _data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _drawn(chart: Chart) -> str:
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, buffer = Figure(chart.inches, layout="constrained"), io.BytesIO()
        chart.draw(figure)
        for artist in figure.findobj():
            artist.set_gid("")
        figure.savefig(buffer, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return _data_address("image/svg+xml", buffer.getvalue())


def _thumbnails(pictures: Pictures) -> list[tuple[str, str | None]]:
    """Captions with their images, or with None where the file is not at hand."""
    return [(caption, _thumbnail(path)) for caption, path in pictures.files if kind_by_name(path) == "image"]


def _thumbnail(path: Path) -> str | None:
    from PIL import Image

    from irispad.image.reading import read_image

    try:
        picture, buffer = Image.fromarray(read_image(path).pixels), io.BytesIO()
    except InputError:
        return None
    picture.thumbnail((_PICTURE_PIXELS, _PICTURE_PIXELS))
    picture.save(buffer, "JPEG", quality=85)
    return _data_address("image/jpeg", buffer.getvalue())
