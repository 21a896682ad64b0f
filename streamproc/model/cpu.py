"""The CPU back end: the exported graphs on ONNX Runtime.

A turn's result must not depend on its batch, or a replay would give other events. So the encoder's
int8 scales are fixed, and a call takes only turns of one length, which need no padding.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from streamproc.model.backend import RoleQuery
from streamproc.model.decoding import Scores
from streamproc.model.folder import ROLES, WORDS, Manifest
from streamproc.model.labels import FrameRoles, role_offsets
from streamproc.model.pieces import Pieces
from streamproc.model.spans import role_candidates

_BATCHING_FORMAT = 3
# More would no longer fit into the cache.
_CALL_PIECES = 256


class Graph:
    """Callable from several threads at once; a call runs on its own thread, without the GIL."""

    def __init__(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()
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


class RoleGraph:
    def __init__(self, path: Path, frames: Sequence[FrameRoles], nested: bool = False) -> None:
        self._graph, self._offsets, self._nested = Graph(path), role_offsets(frames), nested

    def __call__(self, queries: Sequence[RoleQuery]) -> list[Scores]:
        return [scores for query in queries for scores in self._pass(query)]

    def _pass(self, query: RoleQuery) -> Iterator[Scores]:
        """One pass for all targets, scoring only the roles of their frames."""
        count = len(query.vectors)
        candidates = [role_candidates(count, target, self._nested) for target in query.targets]
        pairs = [range(self._offsets[frame], self._offsets[frame + 1]) for frame in query.frames]
        (scores,) = self._graph(
            vectors=query.vectors,
            targets=np.array(query.targets),
            frames=np.array(query.frames),
            spans=np.concatenate([spans + row * count for row, spans in enumerate(candidates)], 1),
            pairs=np.array([pair for own in pairs for pair in own]),
        )
        for spans, own in zip(candidates, pairs, strict=True):
            yield scores[: spans.shape[1], : len(own)]
            scores = scores[spans.shape[1] :, len(own) :]


class OnnxBackend:
    device = "cpu"
    batch_turns = 192

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._words = Graph(folder / WORDS)
        self._roles = RoleGraph(folder / ROLES, manifest.labels.frames)
        self._takes_batches = manifest.version >= _BATCHING_FORMAT

    def words(self, inputs: Sequence[Pieces]) -> list[list[Scores]]:
        by_length: dict[int, list[int]] = defaultdict(list)
        for place, pieces in enumerate(inputs):
            by_length[len(pieces.ids)].append(place)
        outputs: dict[int, list[Scores]] = {}
        for length, places in by_length.items():
            size = 1 + _CALL_PIECES // length if self._takes_batches else 1
            for some in (places[start : start + size] for start in range(0, len(places), size)):
                outputs.update(zip(some, self._alike([inputs[p] for p in some]), strict=True))
        return [outputs[place] for place in range(len(inputs))]

    def _alike(self, inputs: Sequence[Pieces]) -> Iterator[list[Scores]]:
        ids = np.array([pieces.ids for pieces in inputs])
        starts = list(zip(range(0, ids.size, ids.shape[1]), inputs, strict=True))
        outputs = self._words(
            ids=ids if self._takes_batches else ids[0],
            first=np.array([start + piece for start, own in starts for piece in own.first]),
            last=np.array([start + piece for start, own in starts for piece in own.last]),
        )
        for start, end in pairwise(accumulate((len(own.first) for own in inputs), initial=0)):
            yield [output[start:end] for output in outputs]

    def roles(self, queries: Sequence[RoleQuery]) -> list[Scores]:
        return self._roles(queries)
