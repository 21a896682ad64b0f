"""The CUDA back end. Apart from its CUDA graphs it also runs on a CPU, where it is tested.

Kernels are chosen by shape, and each rounds in its own way. So an input is padded to a length that
follows from it alone, and each length always runs with the same number of rows.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from streamproc.errors import DeviceError
from streamproc.model.backend import RoleQuery
from streamproc.model.decoding import Scores
from streamproc.model.folder import Manifest
from streamproc.model.network import RoleHead
from streamproc.model.pieces import Pieces
from streamproc.model.spans import role_candidates
from streamproc.model.weights import load_network

Row = Sequence[NDArray[Any]]
"""One input's arrays. The first axis of each is the one that is padded."""

# Nearly every turn fits one of these. Launching their kernels one by one would take longer than
# running them, so they are CUDA graphs.
_GRAPH_LENGTHS = (16, 32, 64)
# Rows times length. An H100 takes little longer for this many than for one turn.
_CALL_CELLS = 1024


def _padded_length(length: int) -> int:
    return max(_GRAPH_LENGTHS[0], 1 << (length - 1).bit_length())


class _FixedCall:
    """`compute` on tensors that keep their shape. It must treat each row by itself."""

    def __init__(self, compute: Callable[..., Tensor], given: Sequence[Tensor]) -> None:
        self._compute, self._given = compute, given
        self._graph: torch.cuda.CUDAGraph | None = None

    def capture(self) -> None:
        # Capturing needs a run beforehand, on a stream of its own.
        side = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            self._compute(*self._given)
        torch.cuda.current_stream().wait_stream(side)
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph):
            self._result = self._compute(*self._given)

    def __call__(self, rows: Sequence[Row]) -> Iterator[Scores]:
        size = len(self._given[0])
        for start in range(0, len(rows), size):
            yield from self._call(rows[start : start + size])

    def _call(self, rows: Sequence[Row]) -> Scores:
        """Only the rows in use travel. The others keep what an earlier call left there."""
        for given, arrays in zip(self._given, zip(*rows, strict=True), strict=True):
            padded = np.zeros((len(rows), *given.shape[1:]), arrays[0].dtype)
            for row, array in zip(padded, arrays, strict=True):
                row[: len(array)] = array
            given[: len(rows)].copy_(torch.from_numpy(padded))
        if self._graph:
            self._graph.replay()
        result = self._result if self._graph else self._compute(*self._given)
        return result[: len(rows)].cpu().numpy()


def _by_length(call_for: Callable[[int], _FixedCall], rows: Sequence[Row]) -> list[Scores]:
    buckets: dict[int, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        buckets[_padded_length(len(row[0]))].append(place)
    outputs: dict[int, Scores] = {}
    for length, places in buckets.items():
        outputs.update(zip(places, call_for(length)([rows[p] for p in places]), strict=True))
    return [outputs[place] for place in range(len(rows))]


class _PaddedRoleHead(RoleHead):
    def _read(self, cells: Tensor, lengths: Tensor | None) -> Tensor:
        """Packing would change the shape. Instead each direction gets its padding last."""
        assert lengths is not None
        rows, length, hidden = cells.shape
        places = torch.arange(length, device=cells.device)

        def rolled(values: Tensor, by: Tensor) -> Tensor:
            return values.gather(1, ((places + by[:, None]) % length)[:, :, None].expand_as(values))

        read = self.reader(torch.cat([cells, rolled(cells, lengths)]))[0]
        backward = rolled(read[rows:, :, hidden:], length - lengths)
        return torch.cat([read[:rows, :, :hidden], backward], -1)


def _all_spans(length: int) -> NDArray[np.int64]:
    """A target past the end rules none out."""
    return role_candidates(length, length)


@lru_cache(maxsize=1024)
def _candidate_places(words: int, target: int) -> NDArray[np.intp]:
    """Where the target's candidates stand among all the spans of its padded row."""
    length = _padded_length(words)
    numbering = np.array([length, 1])
    every: NDArray[np.int64] = numbering @ _all_spans(length)
    own: NDArray[np.int64] = numbering @ role_candidates(words, target)
    return every.searchsorted(own)


class TorchBackend:
    batch_turns = 512

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        device: str,
        dtype: torch.dtype,
        call_cells: int = _CALL_CELLS,
    ) -> None:
        self.device, self._dtype, self._call_cells = device, dtype, call_cells
        network, frames = load_network(folder, manifest), manifest.labels.frames
        self._width = network.shape.width
        self._encoder, self._heads = network.encoder.to(device), network.word_heads.to(device)
        for layer in self._encoder.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.to(dtype)
        self._role_head = _PaddedRoleHead(self._width, frames).to(device).eval()
        self._role_head.load_state_dict(network.role_head.state_dict())
        self._role_counts = [len(frame.roles) for frame in frames]
        self._lock = threading.Lock()
        self._word_call, self._role_call = cache(self._new_word_call), cache(self._new_role_call)
        if device == "cuda":
            with self._computing():
                for length in _GRAPH_LENGTHS:
                    self._word_call(length).capture()
                    self._role_call(length).capture()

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

    def _row_starts(self, length: int) -> Tensor:
        """A column with the first cell of each row."""
        return torch.arange(0, max(self._call_cells, length), length, device=self.device)[:, None]

    def words(self, inputs: Sequence[Pieces]) -> list[list[Scores]]:
        with self._computing():
            tables = _by_length(self._word_call, list(map(_piece_row, inputs)))
        pairs = zip(tables, inputs, strict=True)
        return [self._columns(table[1 : 1 + len(pieces.first)]) for table, pieces in pairs]

    def _new_word_call(self, length: int) -> _FixedCall:
        starts = self._row_starts(length)
        rows = len(starts)
        positions = torch.arange(length, device=self.device).repeat(rows)

        def encode(given: Tensor) -> Tensor:
            """Every output of a word side by side, for one copy back to the host."""
            ids, is_piece, first, last = given.unbind(-1)
            mask = ((is_piece - 1) * 1e4).to(self._dtype)[:, None, None]
            first, last = (first + starts).flatten(), (last + starts).flatten()
            vectors = self._encoder(ids.flatten(), positions, first, last, mask)
            outputs = (vectors, *self._heads(vectors))
            return torch.cat([output.float().reshape(rows, length, -1) for output in outputs], -1)

        return _FixedCall(encode, [starts.new_zeros(rows, length, 4)])

    def _columns(self, rows: Scores) -> list[Scores]:
        width, tags_end = self._width, self._width + 1 + 3 * self._heads.layers
        tags = rows[:, width + 1 : tags_end].reshape(len(rows), -1, 3)
        scores = rows[:, tags_end], rows[:, tags_end + 1], rows[:, tags_end + 2 :]
        return [rows[:, :width], rows[:, width], tags, *scores]

    def roles(self, queries: Sequence[RoleQuery]) -> list[Scores]:
        asked = [
            (query.vectors, target, frame)
            for query in queries
            for target, frame in zip(query.targets, query.frames, strict=True)
        ]
        rows = [(words, np.array([len(words), target, frame])) for words, target, frame in asked]
        with self._computing():
            tables = _by_length(self._role_call, rows)
        return [
            table[_candidate_places(len(words), target), : self._role_counts[frame]]
            for table, (words, target, frame) in zip(tables, asked, strict=True)
        ]

    def _new_role_call(self, length: int) -> _FixedCall:
        head, starts = self._role_head, self._row_starts(length)
        rows = len(starts)
        grid = starts + torch.arange(length, device=self.device)
        spans = (torch.tensor(_all_spans(length), device=self.device)[:, None] + starts).flatten(1)
        # Every span is scored for every distinct role, and a frame's own are then picked out.
        pairs, columns = torch.unique(head.alike, return_inverse=True)
        own = head.offsets[:-1, None] + torch.arange(max(self._role_counts), device=self.device)
        by_frame = columns[own.clamp(max=len(columns) - 1)]

        def score(words: Tensor, given: Tensor) -> Tensor:
            lengths, targets, frames = given.unbind(-1)
            targets = targets + starts[:, 0]
            scores: Tensor = head(words.flatten(0, 1), grid, targets, frames, spans, pairs, lengths)
            scores = scores.view(rows, -1, len(pairs))
            return scores.gather(2, by_frame[frames, None].expand(-1, scores.shape[1], -1))

        words = torch.zeros(rows, length, self._width, device=self.device)
        return _FixedCall(score, [words, starts.new_zeros(rows, 3)])


def _piece_row(pieces: Pieces) -> Row:
    """Ids, whether each is a piece, and the first and last piece of each word."""
    table = np.zeros((len(pieces.ids), 4), np.int64)
    table[:, 0], table[:, 1] = pieces.ids, 1
    # The first word stands twice: a boundary looks one word back, and must not see another turn.
    words = [*zip(pieces.first, pieces.last, strict=True)]
    table[: len(words) + 1, 2:] = words[:1] + words
    return (table,)
