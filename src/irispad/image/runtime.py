"""Running an ONNX network on one core."""

import os
from typing import Any

from irispad.core.arrays import Array
from irispad.core.errors import InputError


class Network:
    """A network that takes one `uint8` picture and returns arrays."""

    def __init__(self, graph: Array) -> None:
        # Its official builds send usage events to Microsoft unless told not to, in both ways (Privacy.md).
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # One thread: these networks are too small to share out, and batches use processes.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session: Any = onnxruntime.InferenceSession(
                graph.tobytes(), options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise InputError("the model", f"holds a network that cannot be loaded ({error})") from error

    def __call__(self, picture: Array) -> list[Array]:
        return [output[0] for output in self._session.run(None, {"picture": picture[None, None]})]
