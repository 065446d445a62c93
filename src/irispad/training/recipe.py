"""Both networks from a dataset: the code that makes the built-in model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from irispad.core.arrays import Array
from irispad.core.errors import FitError, UsageError
from irispad.core.progress import Progress
from irispad.core.values import Entry
from irispad.image import hough
from irispad.training.captures import captures_of, located_by
from irispad.training.detector_samples import make_samples


@dataclass(frozen=True)
class Recipe:
    """How long to train. The defaults made the built-in model."""

    segmenter_steps: int = 14_000
    detector_steps: int = 7_000
    samples: int = 70_000
    """Detector views held in memory, at 36 kB each."""
    pretrained: bool = True
    """Start the detector from ImageNet weights, downloaded from huggingface.co."""
    threshold: float = 0.0
    """Replaces the one that `bpcer` would give, which says little about sensors outside the dataset."""
    terms: str = "Trained by the model's owner; the terms of that training data apply."

    def __post_init__(self) -> None:
        if min(self.segmenter_steps, self.detector_steps) < 2 or self.samples < 64:
            raise UsageError("segmenter_steps and detector_steps must be at least 2, and samples at least 64")

    def train(
        self,
        entries: Sequence[Entry],
        segmentation: Path | None,
        seed: int,
        jobs: int | None,
        progress: Progress,
    ) -> dict[str, Array]:
        """The networks' weights, not yet calibrated.

        Without true circles, the segmenter starts from Hough's circles and from generated eyes.
        """
        from irispad.training.detector import train_detector
        from irispad.training.segmenter import located_by_network, train_segmenter

        captures = captures_of(entries, segmentation)
        if not any(capture.truth for capture in captures):
            captures = located_by(lambda image: hough.find_eye(image.pixels), captures)
        if not any(capture.located for capture in captures):
            raise FitError("no eye was found in any training image")
        graphs = train_segmenter(captures, self.segmenter_steps, seed, progress)
        views, species = make_samples(
            located_by_network(graphs, captures), self.samples, seed, jobs, progress
        )
        detector, names = train_detector(views, species, self.detector_steps, self.pretrained, seed, progress)
        return {
            **graphs,
            "detector.onnx": detector,
            "species": names,
            "calibration": np.array([1.0, 0.0]),
            "terms": np.array(self.terms),
        }
