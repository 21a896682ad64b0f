"""Exports the trained network as ONNX graphs, in float or in int8."""

import copy
import warnings
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from streamproc.model import tracking
from streamproc.model.context import FEATURES, MEMORY_WIDTH, WINDOW
from streamproc.model.folder import graphs_of
from streamproc.model.network import TRACKER_HEADS, Attention, Network, RoleHead, TrackerHead
from streamproc.model.pieces import Pieces
from streamproc.training.fit.quantizing import input_ranges, quantize

# Of any other input, the first axis is free.
_FREE_AXES = {"spans": (1,), "earlier": (), "features": ()}
_FREE_AXES |= dict.fromkeys(("ids", "mentions", "relations"), (0, 1))


class _OnnxAttention(torch.autograd.Function):
    """Traces as ONNX Runtime's one attention node, in place of ten."""

    @staticmethod
    def forward(_: Any, heads: int, query: Tensor, *others: Tensor) -> Tensor:
        return query.clone()

    @staticmethod
    def symbolic(graph: Any, heads: int, query: Any, key: Any, value: Any, *bias: Any) -> Any:
        absent = graph.op("prim::Constant").setType(torch.OptionalType.ofTensor())
        inputs = query, key, value, *((absent, absent, *bias) if bias else ())
        node = graph.op("com.microsoft::MultiHeadAttention", *inputs, num_heads_i=heads)
        return node.setType(query.type())


class _FusedAttention(Attention):
    """The tokens are those of so many `turns`, all of one length."""

    turns = 1

    def forward(self, qkv: Tensor, mask: Tensor | None) -> Tensor:
        width = int(qkv.shape[1]) // 3
        parts = torch.split(qkv.view(self.turns, -1, 3 * width), width, dim=2)
        mixed: Tensor = _OnnxAttention.apply(self.heads, *parts, *([] if mask is None else [mask]))
        return mixed.view(-1, width)


class _Traced(nn.Module):
    """Holds the network, so that each weight has its torch name in the graph."""

    def __init__(self, network: Network, run: Callable[..., Any]) -> None:
        super().__init__()
        self.network = network
        self.forward = run


def export_graphs(network: Network, folder: Path, turns: Sequence[Pieces] | None) -> None:
    """Writes the graphs; in int8 if there are `turns` to take the scales from, else in float."""
    ranges = None if turns is None else input_ranges(network.encoder, turns)
    network = copy.deepcopy(network)
    attention = _FusedAttention(network.shape.attention_heads)
    for layer in network.encoder.layers:
        layer.attention = attention

    def words(ids: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, ...]:
        attention.turns, positions = ids.shape[0], torch.arange(ids.shape[1]).expand_as(ids)
        vectors = network.encoder(ids.flatten(), positions.flatten(), first, last)
        return vectors, *network.word_heads(vectors)

    def roles(head: RoleHead) -> onnx.ModelProto:
        def run(vectors: Tensor, targets: Tensor, *chosen: Tensor) -> Any:
            grid = torch.arange(vectors.shape[0]) + torch.zeros_like(targets)[:, None]
            return head(vectors, grid, targets, *chosen)

        spans, pairs = torch.arange(8).view(4, 2).T, torch.arange(6)
        asked = {"targets": places, "frames": places + 1, "spans": spans, "pairs": pairs}
        return _trace(network, run, 1, vectors=vectors, **asked)

    def context(vectors: Tensor, earlier: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        grid = torch.arange(vectors.shape[0])[None]
        memory = network.context_head.remember(vectors, grid, torch.ones_like(grid) / grid.shape[1])
        scores, addressees = network.context_head(memory, earlier[None], features[None])
        return memory[0], scores[0], addressees[0].softmax(-1)

    vectors, places = torch.zeros(5, network.shape.width), torch.arange(3)
    graphs = [
        _trace(network, words, 6, ids=torch.ones(2, 7).long(), first=places, last=places + 1),
        roles(network.role_head),
        _trace(
            network,
            context,
            3,
            vectors=vectors,
            earlier=torch.zeros(WINDOW, MEMORY_WIDTH),
            features=torch.zeros(WINDOW + 1, FEATURES),
        ),
    ]
    if heads := network.framenet:
        graphs += [_trace(network, heads.forward, 2, vectors=vectors), roles(heads.role_head)]
    if network.tracker:
        graphs.append(_trace_tracker(network, network.tracker))
    for name, graph in zip(graphs_of(network.labels), graphs, strict=True):
        if ranges is not None:
            quantize(graph, ranges)
        onnx.save(graph, folder / name)


def _trace_tracker(network: Network, tracker: TrackerHead) -> onnx.ModelProto:
    for layer in tracker.layers:
        layer.attention = _FusedAttention(TRACKER_HEADS)

    def run(*inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(output[0] for output in tracker(*(given[None] for given in inputs)))

    words, slots = 5, 3
    return _trace(
        network,
        run,
        3,
        vectors=torch.zeros(words, network.shape.width),
        traces=torch.zeros(slots, network.shape.width),
        word_features=torch.zeros(words, tracking.WORD_FEATURES, dtype=torch.uint8),
        slot_features=torch.zeros(slots, tracking.SLOT_FEATURES, dtype=torch.uint8),
        mentions=torch.zeros(slots, words),
        relations=torch.zeros(words + slots, words + slots, dtype=torch.uint8),
    )


def _trace(
    network: Network, run: Callable[..., Any], outputs: int, **inputs: Tensor
) -> onnx.ModelProto:
    free = {name: {n: f"{name}_{n}" for n in _FREE_AXES.get(name, (0,))} for name in inputs}
    file = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter is the one that turns nn.GRU into ONNX's GRU for any length.
        torch.onnx.export(
            _Traced(network, run).eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=[f"output_{number}" for number in range(outputs)],
            dynamic_axes=free,
            opset_version=20,
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())
