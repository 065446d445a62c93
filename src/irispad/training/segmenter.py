"""Training the segmenter."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from irispad.core.arrays import Array
from irispad.core.progress import Progress
from irispad.image.network_segmenter import INPUT_HEIGHT, INPUT_WIDTH, MASK_SIDE, find_eye
from irispad.image.runtime import Network
from irispad.simulate.fields import Rng
from irispad.training.captures import Capture, located_by
from irispad.training.networks import Segmenter
from irispad.training.optimise import Optimiser, exported
from irispad.training.segmenter_samples import Pooled, anywhere, close_up, make_pool

_BATCH = 16
# Of the visible iris, the iris disc and the pupil disc, and of whether there is an eye.
_SEGMENTER_WEIGHTS = 0.3, 0.35, 0.35, 0.7
_MASKER_WEIGHTS = 0.9, 0.05, 0.05, 0.0
_WEIGHT_OF_FOUND_MASKS = 0.3


def train_segmenter(
    captures: Sequence[Capture], steps: int, seed: int, progress: Progress
) -> dict[str, Array]:
    """The ONNX bytes of the segmenter and of the masker, which is the segmenter trained on for close-ups.

    The first half of training uses the captures that are located already. The half-trained network
    then locates all that have no truth, and the second half uses those too.
    """
    torch.manual_seed(seed)
    rng = np.random.default_rng([seed, 1])
    optimiser = Optimiser(Segmenter(), steps, rate=4e-3, decay=0.02)
    for half in (1, 2):
        pool = make_pool(captures, max(_BATCH, steps * half // 2), rng)
        batches = progress(_batches(pool, anywhere, steps // 2, rng), steps // 2, f"Segmenter {half}/2")
        optimiser.run(batches, partial(_loss, _SEGMENTER_WEIGHTS))
        graphs = {
            "segmenter.onnx": exported(optimiser.network, (INPUT_HEIGHT, INPUT_WIDTH)),
            "masker.onnx": exported(optimiser.network, (MASK_SIDE, MASK_SIDE)),
        }
        if half == 1:
            captures = located_by_network(graphs, captures)

    steps = max(2, steps // 2)
    best = [capture for capture in captures if capture.truth] or captures
    pool = [sample for sample in make_pool(best, max(_BATCH, 2 * steps), rng) if sample.circles]
    optimiser = Optimiser(optimiser.network, steps, rate=3e-3, decay=0.02)
    optimiser.run(
        progress(_batches(pool, close_up, steps, rng), steps, "Masker"), partial(_loss, _MASKER_WEIGHTS)
    )
    return {**graphs, "masker.onnx": exported(optimiser.network, (MASK_SIDE, MASK_SIDE))}


def located_by_network(graphs: dict[str, Array], captures: Sequence[Capture]) -> list[Capture]:
    segmenter, masker = Network(graphs["segmenter.onnx"]), Network(graphs["masker.onnx"])
    return located_by(lambda image: find_eye(image.pixels, segmenter, lambda: masker), captures)


def _batches(
    pool: Sequence[Pooled], framed: Callable[[Pooled, Rng], tuple[Array, Array]], count: int, rng: Rng
) -> Iterator[tuple[Array, ...]]:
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


def _loss(
    weights: tuple[float, ...],
    network: nn.Module,
    pictures: Tensor,
    targets: Tensor,
    has_eye: Tensor,
    trust: Tensor,
) -> Tensor:
    maps, eye = network(pictures)
    targets = functional.avg_pool2d(targets, 2)
    wrong = functional.binary_cross_entropy_with_logits(maps.contiguous(), targets, reduction="none").sum(
        (2, 3)
    )
    # By the outline's length, so that a small iris or pupil counts as much as a large one.
    outlines = torch.where(has_eye > 0, targets.sum((2, 3)).sqrt() + 4, 120.0)
    per_picture = (wrong / outlines) @ wrong.new_tensor(weights[:3]) * trust
    return per_picture.mean() + weights[3] * functional.binary_cross_entropy_with_logits(eye, has_eye)
