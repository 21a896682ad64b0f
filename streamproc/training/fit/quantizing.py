"""Rewrites an exported graph in int8. `model/weights.py` reads the result back."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from streamproc.model.network import Encoder
from streamproc.model.pieces import Pieces
from streamproc.training.fit.packing import pack

Weights = dict[str, NDArray[Any]]

_SMOOTHING = 0.6
_LEAST_PEAK = 1e-2
_SMALL_TENSOR = 4096
# Larger factors overflow on x86 processors without VNNI, unless a slower kernel is used.
_TOP_FACTOR = 64
_PIECES = "network.encoder.pieces.weight"
_TRACKER_LAYERS = "network.tracker.layers."


def input_ranges(encoder: Encoder, turns: Sequence[Pieces]) -> Weights:
    """For each linear layer of the encoder, the least and the largest value of each channel."""
    ranges: Weights = {}

    def watch(name: str) -> Callable[..., None]:
        def record(_: nn.Module, inputs: tuple[Tensor]) -> None:
            least, most = ranges.get(name, (-_LEAST_PEAK, _LEAST_PEAK))
            low, high = (bound.numpy() for bound in inputs[0].aminmax(dim=0))
            ranges[name] = np.stack([np.minimum(least, low), np.maximum(most, high)])

        return record

    hooks = [
        module.register_forward_pre_hook(watch(f"network.encoder.{name}.weight"))
        for name, module in encoder.named_modules()
        if isinstance(module, nn.Linear)
    ]
    with torch.no_grad():
        for pieces in turns:
            ids, positions, first, last, _ = pack([pieces])
            used = len(pieces.ids)
            encoder(ids[:used], positions[:used], first, last)
    for hook in hooks:
        hook.remove()
    return ranges


def _int8_rows(
    weight: NDArray[np.float32], top: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scale = (np.abs(weight).max(axis=1) / top).clip(1e-8).astype(np.float32)
    return np.rint(weight / scale[:, None]).astype(np.int8), scale


def quantize(model: onnx.ModelProto, ranges: Weights) -> None:
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        if node.op_type == "Gemm" and node.input[1] in ranges:
            nodes += _fixed_product(node, weights, ranges[node.input[1]])
        elif node.op_type == "Gemm" and node.input[1].startswith(_TRACKER_LAYERS):
            nodes.append(_dynamic_product(node, weights))
        elif node.op_type == "Gather" and node.input[0] == _PIECES:
            nodes += _int8_lookup(node, weights)
        else:
            nodes.append(node)
    nodes[:0] = _stored_in_int8(weights)
    tensors = [numpy_helper.from_array(weight, name) for name, weight in weights.items()]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))


def _fixed_product(
    node: onnx.NodeProto, weights: Weights, ranges: NDArray[np.float32]
) -> Iterator[onnx.NodeProto]:
    """The input's scale is fixed, so a turn gives the same bits in any batch."""
    source, name, bias = node.input
    # A few input channels are far larger than the rest and would take the whole int8 range.
    # SmoothQuant (Xiao et al. 2023) moves part of their size into the weights.
    columns = np.abs(weights[name]).max(axis=0).clip(1e-4)
    size = np.abs(ranges).max(axis=0) ** _SMOOTHING / columns ** (1 - _SMOOTHING)
    least, most = (ranges / size).min(), (ranges / size).max()
    step = (most - least) / 255
    rows, weights[f"{name}.scale"] = _int8_rows(weights[name] * size, _TOP_FACTOR)
    weights[name], weights[f"{name}.smoothing"] = rows.T, (1 / size).astype(np.float32)
    weights[f"{name}.step"] = np.array(step, np.float32)
    weights[f"{name}.zero"] = np.array(round(-least / step), np.uint8)
    smoothed, steps, zero = f"{name}.smoothed", f"{name}.steps", f"{name}.zero"
    operands = [steps, name, f"{name}.step", f"{name}.scale", zero, "", bias]
    yield helper.make_node("Mul", [source, f"{name}.smoothing"], [smoothed])
    yield helper.make_node("QuantizeLinear", [smoothed, f"{name}.step", zero], [steps])
    yield helper.make_node("MatMulIntegerToFloat", operands, node.output, domain="com.microsoft")


def _dynamic_product(node: onnx.NodeProto, weights: Weights) -> onnx.NodeProto:
    """For the tracker, which takes one turn at a time and has no outlying channel."""
    source, name, bias = node.input
    rows, scale = _int8_rows(weights.pop(name), _TOP_FACTOR)
    weights[f"{name}.columns"], weights[f"{name}.scale"] = rows.T, scale
    operands = [source, f"{name}.columns", f"{name}.scale", "", bias]
    return helper.make_node("DynamicQuantizeMatMul", operands, node.output, domain="com.microsoft")


def _int8_lookup(node: onnx.NodeProto, weights: Weights) -> Iterator[onnx.NodeProto]:
    name, ids = node.input
    weights[name], scale = _int8_rows(weights[name], 127)
    weights[f"{name}.scale"] = scale[:, None]
    yield helper.make_node("Gather", [name, ids], [f"{name}.rows"])
    yield helper.make_node("Gather", [f"{name}.scale", ids], [f"{name}.scales"])
    yield from _widened(f"{name}.rows", f"{name}.scales", node.output[0])


def _stored_in_int8(weights: Weights) -> Iterator[onnx.NodeProto]:
    """The heads compute in float, which costs 2% of a turn. They are widened once, at load."""
    for name, weight in list(weights.items()):
        is_table = weight.ndim == 2 and weight.shape[1] > 1 and weight.size > _SMALL_TENSOR
        if is_table and weight.dtype == np.float32:
            weights[f"{name}.int8"], scale = _int8_rows(weights.pop(name), 127)
            weights[f"{name}.scale"] = scale[:, None]
            yield from _widened(f"{name}.int8", f"{name}.scale", name)


def _widened(rows: str, scales: str, output: str) -> Iterator[onnx.NodeProto]:
    yield helper.make_node("Cast", [rows], [f"{rows}.float"], to=TensorProto.FLOAT)
    yield helper.make_node("Mul", [f"{rows}.float", scales], [output])
