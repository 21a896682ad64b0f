"""What a back end computes for the parser, and how one is chosen."""

import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from streamproc.errors import ModelError
from streamproc.model.decoding import Scores
from streamproc.model.folder import Manifest
from streamproc.model.pieces import Pieces

DEVICES = ("auto", "cpu", "cuda")


@dataclass(frozen=True, slots=True)
class RoleQuery:
    """An utterance's word vectors, with the word and the frame of each target."""

    vectors: Scores
    targets: list[int]
    frames: list[int]


class Backend(Protocol):
    device: str
    batch_turns: int
    """How many turns it is worth giving it at once."""

    def words(self, inputs: Sequence[Pieces]) -> list[list[Scores]]:
        """For each input: the word vectors, then the outputs of `WordHeads`."""

    def roles(self, queries: Sequence[RoleQuery]) -> list[Scores]:
        """For each target of each query: its `role_candidates` against its frame's roles."""


def load_backend(folder: Path, manifest: Manifest, device: str) -> Backend:
    if device not in DEVICES:
        raise ModelError(f"the device is one of {', '.join(DEVICES)}")
    # Importing torch takes seconds, so look for the driver first.
    has_torch = importlib.util.find_spec("torch") and importlib.util.find_spec("onnx")
    has_driver = Path("/dev/nvidiactl").exists() or Path("/dev/dxg").exists()
    if device != "cpu" and has_driver and has_torch:
        import torch

        if torch.cuda.is_available():
            from streamproc.model.cuda import TorchBackend

            return TorchBackend(folder, manifest, "cuda", torch.float16)
    if device == "cuda":
        cause = (
            "install the `gpu` extra" if has_driver and not has_torch else "no NVIDIA GPU was found"
        )
        raise ModelError(f"cannot run on cuda: {cause}")

    from streamproc.model.cpu import OnnxBackend

    return OnnxBackend(folder, manifest)
