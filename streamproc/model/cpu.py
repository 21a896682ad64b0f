"""The CPU back end: the exported graphs on ONNX Runtime.

Each call takes one turn. int8 scales are taken from the whole input of a call, so batching
would make a turn's result depend on its neighbours, and a replay would give other events.
"""

from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from streamproc.model.folder import GRAPHS


class Graph:
    """Callable from several threads at once; a call runs on its own thread, without the GIL."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        # A turn is too small to share between cores. A backlog uses them by running turns abreast.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs: list[NDArray[Any]] = self._session.run(self._outputs, inputs)
        return outputs


def load_graphs(folder: Path) -> list[Graph]:
    onnxruntime.disable_telemetry_events()
    return [Graph(folder / name) for name in GRAPHS]
