"""The training loop that both networks share, and export to ONNX."""

import copy
import logging
import warnings
from collections.abc import Callable, Iterable

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from irispad.core.arrays import Array


class Optimiser:
    """AdamW under one warm-up and cosine decay, on a GPU if there is one."""

    def __init__(self, network: nn.Module, steps: int, rate: float, decay: float) -> None:
        torch.set_flush_denormal(True)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = network.to(self.device, memory_format=torch.channels_last)
        groups = [
            {"params": [p for p in network.parameters() if p.ndim > 1], "weight_decay": decay},
            {"params": [p for p in network.parameters() if p.ndim <= 1], "weight_decay": 0.0},
        ]
        self._adam = torch.optim.AdamW(groups, rate, foreach=True)
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._adam,
            lambda step: min((step + 1) / (0.04 * steps + 1), 0.5 + 0.5 * np.cos(np.pi * step / steps)),
        )

    def run(self, batches: Iterable[tuple[Array, ...]], loss_of: Callable[..., Tensor]) -> None:
        """One step a batch. `loss_of` gets the network and the batch's arrays as tensors."""
        self.network.train()
        for batch in batches:
            loss = loss_of(self.network, *(torch.from_numpy(array).to(self.device) for array in batch))
            self._adam.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
            self._adam.step()
            self._schedule.step()


def exported(network: nn.Module, input_shape: tuple[int, int]) -> Array:
    """The network's ONNX bytes, without denormal weights and without the exporter's notes of this machine."""
    frozen = copy.deepcopy(network).to("cpu", memory_format=torch.contiguous_format).eval()
    example = torch.zeros((1, 1, *input_shape), dtype=torch.uint8)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            frozen, (example,), input_names=["picture"], opset_version=18, verbose=False
        )
    model = program.model_proto
    graph = model.graph
    for weights in graph.initializer:
        values = onnx.numpy_helper.to_array(weights)
        if values.dtype == np.float32:
            # Products of tiny weights are denormal, which slows a CPU tenfold.
            weights.CopyFrom(onnx.numpy_helper.from_array(values * (np.abs(values) > 1e-12), weights.name))
    del graph.value_info[:]
    for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]
        part.ClearField("doc_string")
    return np.frombuffer(model.SerializeToString(), np.uint8)
