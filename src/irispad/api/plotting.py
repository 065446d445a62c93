"""What every measurement shares in drawing itself."""

import io
import warnings
from abc import ABC, abstractmethod
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from irispad.core.files import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Plotted(ABC):
    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def figure(self) -> "Figure | None":
        """None if there is nothing to draw."""

    def png(self, comment: str | None = None) -> bytes | None:
        if not (figure := self.figure()):
            return None
        title, buffer = f"{Path(self.to_dict()['input']).name}: {self.summary()}", io.BytesIO()
        figure.suptitle(title if title.isprintable() else ascii(title), parse_math=False)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(buffer, format="png", dpi=100, metadata={"Comment": comment})
        return buffer.getvalue()

    def plot(self, path: str | PathLike[str]) -> None:
        """Write the picture of `irispad measure --plot`."""
        if content := self.png():
            write_file(Path(path), content)
