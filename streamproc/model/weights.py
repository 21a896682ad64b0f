"""Loads the torch network from the ONNX graphs, whose weights keep their torch names."""

import re
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from streamproc.errors import ModelError
from streamproc.model.folder import Manifest, graphs_of
from streamproc.model.network import EncoderShape, Network

# It only steadies training, and is not exported.
_UNUSED = "context_head.alone."
_AFFIXES = re.compile(r"^network\.|\.(half|int8|columns)$")


def load_network(folder: Path, manifest: Manifest) -> Network:
    tensors = {
        _AFFIXES.sub("", tensor.name): tensor
        for graph in graphs_of(manifest.labels)
        for tensor in onnx.load(folder / graph, load_external_data=False).graph.initializer
    }
    stored = {name: numpy_helper.to_array(tensor) for name, tensor in tensors.items()}
    network = Network(EncoderShape(**manifest.encoder), manifest.labels)
    weights = network.state_dict()
    for name in weights:
        if name.startswith(_UNUSED):
            continue
        if name not in stored:
            raise ModelError(f"{folder} has no weight {name}")
        weight = stored[name].astype(np.float32) * stored.get(f"{name}.scale", 1)
        if f"{name}.smoothing" in stored:
            weight = weight.T * stored[f"{name}.smoothing"]
        is_by_column = tensors[name].name.endswith(".columns")
        weights[name] = torch.tensor(weight.T if is_by_column else weight)
    network.load_state_dict(weights)
    return network.eval().requires_grad_(False)
