"""Training the detector."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from irispad.core.arrays import Array
from irispad.core.progress import Progress
from irispad.image.views import EYE_SIDE, STRIP_LENGTH, VIEW_SHAPE
from irispad.simulate.fields import Rng, chance, log_uniform
from irispad.training.detector_samples import UNLIT
from irispad.training.networks import Detector
from irispad.training.optimise import Optimiser, exported

BATCH = 32


def train_detector(
    views: Array, species: Array, steps: int, pretrained: bool, seed: int, progress: Progress
) -> tuple[Array, Array]:
    """The detector's ONNX bytes, and the species of its outputs after the two for living eyes."""
    torch.manual_seed(seed)
    names = ["", UNLIT, *sorted(set(species.tolist()) - {"", UNLIT})]
    classes = np.array([names.index(name) for name in species])
    optimiser = Optimiser(Detector(len(names), pretrained), steps, rate=1.5e-3, decay=0.05)
    batches = _batches(views, classes, steps, np.random.default_rng([seed, 4]))
    optimiser.run(progress(batches, steps, "Detector"), _loss)
    return exported(optimiser.network, VIEW_SHAPE), np.array(names[2:])


def _batches(views: Array, classes: Array, steps: int, rng: Rng) -> Iterator[tuple[Array, ...]]:
    order = np.concatenate([rng.permutation(len(views)) for _ in range(steps * BATCH // len(views) + 1)])
    for chosen in order[: steps * BATCH].reshape(steps, BATCH):
        yield np.stack([_jittered(views[index], rng) for index in chosen])[:, None], classes[chosen]


def _jittered(view: Array, rng: Rng) -> Array:
    """Cheap changes at every draw, so that a picture seen again is not learned by heart."""
    tones = np.linspace(0, 1, 256) ** log_uniform(rng, 0.85, 1.18) * (255 * rng.uniform(0.93, 1.1))
    view = cv2.LUT(view, np.minimum(np.rint(tones), 255).astype(np.uint8))
    eye, strip, surroundings = (
        view[:, :EYE_SIDE],
        view[:STRIP_LENGTH, EYE_SIDE:],
        view[STRIP_LENGTH:, EYE_SIDE:],
    )
    for part in (eye, strip, surroundings):
        if chance(rng, 0.5):
            part[:] = part[:, ::-1]
    right, down = rng.integers(0, 5, 2)
    eye[:] = np.pad(eye, 2, "edge")[down : down + EYE_SIDE, right : right + EYE_SIDE]
    # Real frames differ most from ours far from the eye, so the verdict must stand without that part.
    if chance(rng, 0.2):
        surroundings[:] = surroundings.mean()
    return view


def _loss(network: nn.Module, views: Tensor, classes: Tensor) -> Tensor:
    logits = network(views)[0].mean((2, 3))
    attack_log_odds = logits[:, 2:].logsumexp(1) - logits[:, :2].logsumexp(1)
    # The verdict matters more than the species. Softened targets keep the log-odds from running away.
    verdict = functional.binary_cross_entropy_with_logits(
        attack_log_odds, 0.002 + 0.996 * (classes > 1).float()
    )
    return verdict + 0.5 * functional.cross_entropy(logits, classes, label_smoothing=0.002)
