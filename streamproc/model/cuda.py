"""The CUDA back end. Apart from its CUDA graphs it also runs on a CPU, where it is tested."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from streamproc.errors import DeviceError
from streamproc.model.backend import RoleQuery
from streamproc.model.decoding import Scores
from streamproc.model.folder import Manifest
from streamproc.model.pieces import Pieces
from streamproc.model.spans import role_candidates
from streamproc.model.weights import load_network

_In = TypeVar("_In")
_Out = TypeVar("_Out")

_LENGTHS = (16, 32, 64, 128, 256, 512)
# Launching the kernels takes longer than running them, until the batch is larger than this.
_GRAPH_ROWS = (1, 4, 16)
_GRAPH_LENGTH = 64


def in_halves(work: Callable[[Sequence[_In]], list[_Out]], items: Sequence[_In]) -> list[_Out]:
    """Splits a batch for as long as it does not fit into memory."""
    try:
        return work(items)
    except torch.OutOfMemoryError:
        if len(items) == 1:
            raise
    middle = len(items) // 2
    return in_halves(work, items[:middle]) + in_halves(work, items[middle:])


class TorchBackend:
    batch_turns = 512

    def __init__(self, folder: Path, manifest: Manifest, device: str, dtype: torch.dtype) -> None:
        self.device, self._dtype = device, dtype
        self._network = load_network(folder, manifest).to(device)
        for layer in self._network.encoder.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.to(dtype)
        self._role_counts = np.array([len(frame.roles) for frame in manifest.labels.frames])
        self._width = self._network.shape.width
        self._layers = self._network.word_heads.layers
        self._lock = threading.Lock()
        self._graphs: dict[tuple[int, int], tuple[torch.cuda.CUDAGraph, Tensor, Tensor]] = {}
        if device == "cuda":
            with self._computing():
                for length in _LENGTHS[: _LENGTHS.index(_GRAPH_LENGTH) + 1]:
                    for rows in _GRAPH_ROWS:
                        self._capture(rows, length)
        # The first call of each pass loads its kernels.
        vectors, *_ = self.words([Pieces([0, 1, 2, 3], [1, 2], [1, 2])])[0]
        self.roles([RoleQuery(vectors, [0], [int(self._role_counts.argmax())])])

    @contextmanager
    def _computing(self) -> Iterator[None]:
        halved = self._dtype != torch.float32
        precision = torch.autocast(
            self.device, self._dtype if halved else None, halved, cache_enabled=False
        )
        try:
            with self._lock, torch.no_grad(), precision:
                yield
        except RuntimeError as error:
            raise DeviceError(f"the {self.device} device failed: {error}") from error

    def words(self, inputs: Sequence[Pieces]) -> list[list[Scores]]:
        buckets: dict[int, list[int]] = defaultdict(list)
        for place, pieces in enumerate(inputs):
            buckets[next(size for size in _LENGTHS if size >= len(pieces.ids))].append(place)
        outputs: dict[int, list[Scores]] = {}
        with self._computing():
            for places in buckets.values():
                found = in_halves(self._bucket, [inputs[place] for place in places])
                outputs.update(zip(places, found, strict=True))
        return [outputs[place] for place in range(len(inputs))]

    def _bucket(self, inputs: Sequence[Pieces]) -> list[list[Scores]]:
        length = next(size for size in _LENGTHS if size >= max(len(p.ids) for p in inputs))
        fitting = (r for r in _GRAPH_ROWS if r >= len(inputs) and (r, length) in self._graphs)
        rows = next(fitting, len(inputs))
        # Ids, whether each is a piece, and the first and last piece of each word: one upload.
        packed = np.zeros((4, rows * length), np.int64)
        ends = list(accumulate(len(pieces.first) for pieces in inputs))
        for row, (pieces, end) in enumerate(zip(inputs, ends, strict=True)):
            start = row * length
            packed[0, start : start + len(pieces.ids)] = pieces.ids
            packed[1, start : start + len(pieces.ids)] = 1
            packed[2:, end - len(pieces.first) : end] = np.add([pieces.first, pieces.last], start)
        if captured := self._graphs.get((rows, length)):
            graph, given, result = captured
            given.copy_(torch.from_numpy(packed))
            graph.replay()
        else:
            result = self._encode(torch.from_numpy(packed).to(self.device), length)
        table = result[: ends[-1]].cpu().numpy()
        return [self._columns(table[start:end]) for start, end in pairwise([0, *ends])]

    def _encode(self, packed: Tensor, length: int) -> Tensor:
        """A row for each word, with every output side by side, for one copy back to the host."""
        ids, is_piece, first, last = packed
        positions = torch.arange(len(ids), device=self.device) % length
        mask = ((is_piece - 1) * 1e4).to(self._dtype).view(-1, 1, 1, length)
        vectors = self._network.encoder(ids, positions, first, last, mask)
        outputs = (vectors, *self._network.word_heads(vectors))
        return torch.cat([output.float().reshape(len(vectors), -1) for output in outputs], 1)

    def _columns(self, rows: Scores) -> list[Scores]:
        width, tags_end = self._width, self._width + 1 + 3 * self._layers
        tags = rows[:, width + 1 : tags_end].reshape(len(rows), -1, 3)
        scores = rows[:, tags_end], rows[:, tags_end + 1], rows[:, tags_end + 2 :]
        return [rows[:, :width], rows[:, width], tags, *scores]

    def _capture(self, rows: int, length: int) -> None:
        given = torch.zeros((4, rows * length), dtype=torch.int64, device=self.device)
        # Capturing needs a run beforehand, on a stream of its own.
        side = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            self._encode(given, length)
        torch.cuda.current_stream().wait_stream(side)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            result = self._encode(given, length)
        self._graphs[rows, length] = graph, given, result

    def roles(self, queries: Sequence[RoleQuery]) -> list[Scores]:
        with self._computing():
            return in_halves(self._role_pass, queries) if queries else []

    def _role_pass(self, queries: Sequence[RoleQuery]) -> list[Scores]:
        """Every target of the batch at once, each in a row of its own."""
        starts = accumulate((len(query.vectors) for query in queries), initial=0)
        rows = [
            (start, len(query.vectors), target, frame)
            for start, query in zip(starts, queries, strict=False)
            for target, frame in zip(query.targets, query.frames, strict=True)
        ]
        first_words, lengths, targets, frames = np.array(rows).T
        grid = first_words[:, None] + np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        candidates = [role_candidates(length, target) for _, length, target, _ in rows]
        sizes = [spans.shape[1] for spans in candidates]
        arrays = (
            np.concatenate([query.vectors for query in queries]),
            grid,
            first_words + targets,
            frames,
            np.concatenate(candidates, 1) + np.repeat(np.arange(len(rows)), sizes) * grid.shape[1],
        )
        words, cells, at, of, spans = (torch.tensor(array, device=self.device) for array in arrays)
        head = self._network.role_head
        scores = head.own_scores(words, cells, at, of, spans, torch.tensor(lengths))
        by_target = np.split(scores.cpu().numpy(), np.cumsum(sizes[:-1]).astype(int))
        return [
            table[:, :count]
            for table, count in zip(by_target, self._role_counts[frames], strict=True)
        ]
