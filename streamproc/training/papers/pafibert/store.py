"""Keeps each finished training's test scores, under a digest of all that they depend on."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from streamproc.errors import InputError
from streamproc.training.fit.loop import Checkpoint


@dataclass(frozen=True)
class Outcome:
    """`scores` has a row for each test target. `added` counts each frame's FrameNet examples."""

    scores: NDArray[np.float32]
    added: NDArray[np.int64]


def kept(out: Path, name: str, inputs: object, compute: Callable[[Checkpoint], Outcome]) -> Outcome:
    digest = hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:16]
    path = out / f"{name}-{digest}.safetensors"
    if path.exists():
        try:
            return Outcome(**load_file(path))
        except (SafetensorError, TypeError) as error:
            raise InputError(f"{path} is damaged: delete it, and it is trained again") from error
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = Checkpoint(path.with_suffix(".checkpoint"), digest)
    outcome = compute(checkpoint)
    partial = path.with_suffix(".partial")
    save_file(vars(outcome), partial)
    partial.replace(path)
    checkpoint.path.unlink(missing_ok=True)
    return outcome
