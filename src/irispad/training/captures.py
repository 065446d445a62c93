"""The training images, and where the eye is in each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from irispad.core.arrays import Flags
from irispad.core.errors import InputError, NoResponseError
from irispad.core.values import Entry
from irispad.image.geometry import Circle, Eye, require_judgeable
from irispad.image.reading import IrisImage, read_image
from irispad.simulate.scene import Scene

_CIRCLE_COLUMNS = [f"{circle}_{part}" for circle in ("pupil", "iris") for part in "xyr"]


@dataclass(frozen=True, eq=False)
class Capture:
    """An image's entry and its eye. Pixels stay on disk, so that a large database fits in memory."""

    entry: Entry
    truth: tuple[Circle, Circle, Path] | None = None
    """Pupil, iris and the mask's file, where the dataset gives them."""
    found: tuple[Circle, Circle, bytes] | None = None
    """Pupil, iris and the packed mask, as a segmenter found them."""

    @property
    def located(self) -> bool:
        return bool(self.truth or self.found)

    def scene(self) -> Scene:
        pixels = read_image(self.entry.path).pixels
        if self.truth:
            pupil, iris, mask_path = self.truth
            mask = read_image(mask_path).pixels > 127
            if mask.shape != pixels.shape:
                raise InputError(mask_path, f"is not the size of {self.entry.path}")
        else:
            assert self.found is not None
            pupil, iris, packed = self.found
            mask = np.unpackbits(np.frombuffer(packed, np.uint8), count=pixels.size).reshape(pixels.shape) > 0
        return Scene.of(pixels, Eye(pupil, iris, lambda: mask)).trimmed()


def captures_of(entries: Sequence[Entry], segmentation: Path | None) -> list[Capture]:
    """Join entries with a manifest of `mask`, `pupil_x` ... `iris_r`, if there is one."""
    truths = {}
    if segmentation:
        from irispad.core.manifest import read_manifest

        for entry in read_manifest(segmentation):
            try:
                values = [float(entry.columns[name].replace(",", ".")) for name in _CIRCLE_COLUMNS]
                mask = segmentation.parent / entry.columns["mask"].replace("\\", "/")
            except (KeyError, ValueError) as error:
                needed = ", ".join(["mask", *_CIRCLE_COLUMNS])
                raise InputError(segmentation, f"the row of {entry.path.name} needs {needed}") from error
            truths[entry.path.resolve()] = Circle(*values[:3]), Circle(*values[3:]), mask
    return [Capture(entry, truths.get(entry.path.resolve())) for entry in entries]


def located_by(find: Callable[[IrisImage], Eye], captures: Sequence[Capture]) -> list[Capture]:
    """The captures with the eye as `find` sees it, wherever the dataset does not say."""

    def locate(capture: Capture) -> Capture:
        image = read_image(capture.entry.path)
        try:
            eye = find(image)
            require_judgeable(image, eye)
        except NoResponseError:
            return replace(capture, found=None)
        mask: Flags = eye.mask
        return replace(capture, found=(eye.pupil, eye.iris, np.packbits(mask).tobytes()))

    return [capture if capture.truth else locate(capture) for capture in captures]


def draw_counts(
    captures: Sequence[Capture], total: int, rng: np.random.Generator, truth_weight: float = 1
) -> list[int]:
    """How many samples to make of each capture. A sensor's share grows with the root of its size."""
    _, sensor, sizes = np.unique(
        [capture.entry.columns.get("sensor", "") for capture in captures],
        return_inverse=True,
        return_counts=True,
    )
    shares = sizes[sensor] ** -0.5 * np.array([truth_weight if capture.truth else 1 for capture in captures])
    expected = total * shares / shares.sum()
    return list(map(int, np.floor(expected + rng.random(len(expected)))))
