"""Word vectors as they travel and are remembered: a byte for each value."""

import numpy as np

from streamproc.model.decoding import Scores

# Word vectors are normalised, and hardly a value lies beyond 8.
_SCALE = np.float32(16)


def as_bytes(values: Scores) -> bytes:
    # `clip` takes three times as long on so few values.
    return np.rint(np.minimum(np.maximum(values, -127), 127)).astype(np.int8).tobytes()


def packed(vectors: Scores) -> bytes:
    return as_bytes(vectors * _SCALE)


def unpacked(data: bytes, width: int) -> Scores:
    return np.divide(np.frombuffer(data, np.int8).reshape(-1, width), _SCALE, dtype=np.float32)
