"""Training the segmenter."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from irispad.core.arrays import Array
from irispad.core.progress import Progress
from irispad.image.network_segmenter import INPUT_HEIGHT, INPUT_WIDTH, find_eye
from irispad.image.runtime import Network
from irispad.simulate.fields import Rng
from irispad.training.captures import Capture, located_by
from irispad.training.networks import Segmenter
from irispad.training.optimise import Optimiser, exported
from irispad.training.segmenter_samples import Pooled, framed, make_pool

_BATCH = 16
_MAP_WEIGHTS = 0.55, 0.25, 0.2
_WEIGHT_OF_FOUND_MASKS = 0.3


def train_segmenter(captures: Sequence[Capture], steps: int, seed: int, progress: Progress) -> Array:
    """The segmenter's ONNX bytes.

    The first half of training uses the captures that are located already. The half-trained network
    then locates all that have no truth, and the second half uses those too.
    """
    torch.manual_seed(seed)
    rng = np.random.default_rng([seed, 1])
    optimiser = Optimiser(Segmenter(), steps, rate=4e-3, decay=0.02)
    for half in (1, 2):
        pool = make_pool(captures, max(_BATCH, steps * half // 2), rng)
        optimiser.run(progress(_batches(pool, steps // 2, rng), steps // 2, f"Segmenter {half}/2"), _loss)
        graph = exported(optimiser.network, (INPUT_HEIGHT, INPUT_WIDTH))
        if half == 1:
            captures = located_by_network(graph, captures)
    return graph


def located_by_network(graph: Array, captures: Sequence[Capture]) -> list[Capture]:
    network = Network(graph)
    return located_by(lambda image: find_eye(image.pixels, network), captures)


def _batches(pool: Sequence[Pooled], count: int, rng: Rng) -> Iterator[tuple[Array, ...]]:
    for _ in range(count):
        samples = [pool[index] for index in rng.integers(len(pool), size=_BATCH)]
        pictures, targets = zip(*(framed(sample, rng) for sample in samples), strict=True)
        yield (
            np.stack(pictures)[:, None],
            np.stack(targets),
            np.array([[sample.circles is not None] for sample in samples], np.float32),
            np.array(
                [1 if sample.mask_is_true else _WEIGHT_OF_FOUND_MASKS for sample in samples], np.float32
            ),
        )


def _loss(network: nn.Module, pictures: Tensor, targets: Tensor, has_eye: Tensor, trust: Tensor) -> Tensor:
    maps, eye = network(pictures)
    targets = functional.avg_pool2d(targets, 2)
    wrong = functional.binary_cross_entropy_with_logits(maps.contiguous(), targets, reduction="none").sum(
        (2, 3)
    )
    # By the outline's length, so that a small iris or pupil counts as much as a large one.
    outlines = torch.where(has_eye > 0, targets.sum((2, 3)).sqrt() + 4, 120.0)
    per_picture = (wrong / outlines) @ wrong.new_tensor(_MAP_WEIGHTS) * trust
    return per_picture.mean() + 0.7 * functional.binary_cross_entropy_with_logits(eye, has_eye)
