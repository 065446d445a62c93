"""DenseNet-121 (Huang et al. 2017) with random weights: the network of D-NetPAD, as a yardstick for speed."""

from collections.abc import Callable

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

GROWTH, LAYERS = 32, (6, 12, 24, 16)


class Graph:
    def __init__(self) -> None:
        self.nodes: list = []
        self.weights: list = []
        self.rng = np.random.default_rng(0)

    def add(self, operator: str, inputs: list[str], *weights: np.ndarray, **attributes: object) -> str:
        name = f"n{len(self.nodes)}"
        stored = [numpy_helper.from_array(w.astype(np.float32), f"{name}w{i}") for i, w in enumerate(weights)]
        self.weights += stored
        self.nodes.append(
            helper.make_node(operator, [*inputs, *(w.name for w in stored)], [name], **attributes)
        )
        return name

    def convolve(self, x: str, inputs: int, outputs: int, size: int, stride: int = 1) -> str:
        kernel = self.rng.normal(0, (2 / (inputs * size * size)) ** 0.5, (outputs, inputs, size, size))
        return self.add("Conv", [x], kernel, pads=[size // 2] * 4, strides=[stride] * 2)

    def activate(self, x: str, channels: int) -> str:
        return self.add(
            "Relu", [self.add("BatchNormalization", [x], *self.rng.uniform(0.5, 1, (4, channels)))]
        )


def forward_pass() -> Callable[[], object]:
    """One pass over a 224x224 picture, in fp32 on one thread."""
    graph, channels = Graph(), 64
    x = graph.activate(graph.convolve("picture", 3, channels, 7, 2), channels)
    x = graph.add("MaxPool", [x], kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block, layers in enumerate(LAYERS):
        for _ in range(layers):
            narrow = graph.convolve(graph.activate(x, channels), channels, 4 * GROWTH, 1)
            grown = graph.convolve(graph.activate(narrow, 4 * GROWTH), 4 * GROWTH, GROWTH, 3)
            x, channels = graph.add("Concat", [x, grown], axis=1), channels + GROWTH
        x = graph.activate(x, channels)
        if block < len(LAYERS) - 1:
            x, channels = graph.convolve(x, channels, channels // 2, 1), channels // 2
            x = graph.add("AveragePool", [x], kernel_shape=[2, 2], strides=[2, 2])
    x = graph.add("Flatten", [graph.add("GlobalAveragePool", [x])])
    x = graph.add("MatMul", [x], graph.rng.normal(0, 0.03, (channels, 2)))

    picture = helper.make_tensor_value_info("picture", TensorProto.FLOAT, [1, 3, 224, 224])
    logits = helper.make_tensor_value_info(x, TensorProto.FLOAT, [1, 2])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "densenet121", [picture], [logits], graph.weights),
        opset_imports=[helper.make_opsetid("", 18)],
        ir_version=10,
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    feed = {"picture": graph.rng.normal(size=(1, 3, 224, 224)).astype(np.float32)}
    return lambda: session.run(None, feed)
