"""Exports the trained network as ONNX graphs for one turn at a time, in float or in int8."""

import warnings
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from streamproc.model.context import FEATURES, MEMORY_WIDTH, WINDOW
from streamproc.model.folder import graphs_of
from streamproc.model.network import Network, RoleHead
from streamproc.model.pieces import Pieces
from streamproc.training.packing import pack

_SMOOTHING = 0.6
_SMALL_TENSOR = 4096
# Larger factors overflow on x86 processors without VNNI, unless a slower kernel is used.
_TOP_FACTOR = 64


class _Traced(nn.Module):
    """Holds the network, so that each weight has its torch name in the graph."""

    def __init__(self, network: Network, run: Callable[..., Any]) -> None:
        super().__init__()
        self.network = network
        self.forward = run


def export_graphs(network: Network, folder: Path, turns: Sequence[Pieces] | None) -> None:
    """Writes the graphs; in int8 if there are `turns` to take the scales from, else in float."""

    def words(ids: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, ...]:
        vectors = network.encoder(ids, torch.arange(ids.shape[0]), first, last)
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
        _trace(network, words, 6, ids=torch.arange(7), first=places, last=places + 1),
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
    if turns is not None:
        _quantize_encoder(graphs[0], _input_peaks(network, turns))
        for graph in graphs:
            _shrink_heads(graph.graph)
    for name, graph in zip(graphs_of(network.labels), graphs, strict=True):
        onnx.save(graph, folder / name)


def _trace(
    network: Network, run: Callable[..., Any], outputs: int, **inputs: Tensor
) -> onnx.ModelProto:
    free = {name: {int(name == "spans"): f"{name}_count"} for name in inputs}
    file = BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter is the one that turns nn.GRU into ONNX's GRU for any length.
        torch.onnx.export(
            _Traced(network, run).eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=[f"output_{number}" for number in range(outputs)],
            dynamic_axes={n: axes for n, axes in free.items() if n not in ("earlier", "features")},
            opset_version=20,
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _input_peaks(network: Network, turns: Sequence[Pieces]) -> dict[str, NDArray[np.float32]]:
    """For each linear layer of the encoder, the largest value seen in each input channel."""
    peaks: dict[str, NDArray[np.float32]] = {}

    def watch(name: str) -> Callable[..., None]:
        def record(_: nn.Module, inputs: tuple[Tensor]) -> None:
            peaks[name] = np.maximum(peaks.get(name, 1e-2), inputs[0].abs().amax(0).numpy())

        return record

    hooks = [
        module.register_forward_pre_hook(watch(f"network.encoder.{name}.weight"))
        for name, module in network.encoder.named_modules()
        if isinstance(module, nn.Linear)
    ]
    with torch.no_grad():
        for pieces in turns:
            ids, positions, first, last, _ = pack([pieces])
            used = len(pieces.ids)
            network.encoder(ids[:used], positions[:used], first, last)
    for hook in hooks:
        hook.remove()
    return peaks


def _int8_rows(
    weight: NDArray[np.float32], top: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scale = (np.abs(weight).max(axis=1) / top).clip(1e-8).astype(np.float32)
    return np.rint(weight / scale[:, None]).astype(np.int8), scale


def _quantize_encoder(model: onnx.ModelProto, peaks: dict[str, NDArray[np.float32]]) -> None:
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        if node.op_type == "Gemm" and node.input[1] in peaks:
            source, name, bias = node.input
            # A few input channels are far larger than the rest and would take the whole int8
            # range. SmoothQuant (Xiao et al. 2023) moves part of their size into the weights.
            columns = np.abs(weights[name]).max(axis=0).clip(1e-4)
            size = (peaks[name] ** _SMOOTHING / columns ** (1 - _SMOOTHING)).astype(np.float32)
            rows, weights[f"{name}.scale"] = _int8_rows(weights[name] * size, _TOP_FACTOR)
            weights[name], weights[f"{name}.smoothing"] = rows.T, 1 / size
            operands = [f"{name}.input", name, f"{name}.scale", "", bias]
            nodes += [
                helper.make_node("Mul", [source, f"{name}.smoothing"], operands[:1]),
                helper.make_node(
                    "DynamicQuantizeMatMul", operands, node.output, domain="com.microsoft"
                ),
            ]
        elif node.op_type == "Gather" and node.input[0] == "network.encoder.pieces.weight":
            name, ids = node.input
            weights[name], scale = _int8_rows(weights[name], 127)
            weights[f"{name}.scale"] = scale[:, None]
            nodes += [
                helper.make_node("Gather", [name, ids], [f"{name}.rows"]),
                helper.make_node("Gather", [f"{name}.scale", ids], [f"{name}.scales"]),
                helper.make_node("Cast", [f"{name}.rows"], [f"{name}.float"], to=TensorProto.FLOAT),
                helper.make_node("Mul", [f"{name}.float", f"{name}.scales"], node.output),
            ]
        else:
            nodes.append(node)
    _rebuild(graph, nodes, weights)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _shrink_heads(graph: onnx.GraphProto) -> None:
    """Stores the remaining large weights in int8. They are widened once, at load."""
    weights: dict[str, NDArray[Any]] = {}
    widening = []
    for tensor in graph.initializer:
        name, weight = tensor.name, numpy_helper.to_array(tensor)
        if (
            weight.dtype == np.float32
            and weight.size > _SMALL_TENSOR
            and weight.ndim == 2
            and ".scale" not in name
        ):
            weights[f"{name}.int8"], scale = _int8_rows(weight, 127)
            weights[f"{name}.scale"] = scale[:, None]
            widening += [
                helper.make_node("Cast", [f"{name}.int8"], [f"{name}.float"], to=TensorProto.FLOAT),
                helper.make_node("Mul", [f"{name}.float", f"{name}.scale"], [name]),
            ]
        else:
            weights[name] = weight
    _rebuild(graph, [*widening, *graph.node], weights)


def _rebuild(
    graph: onnx.GraphProto, nodes: list[onnx.NodeProto], weights: dict[str, NDArray[Any]]
) -> None:
    tensors = [numpy_helper.from_array(weight, name) for name, weight in weights.items()]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))
