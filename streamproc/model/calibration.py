"""Turns the model's scores into the share of such findings that are right."""

import json
import math
from pathlib import Path
from typing import NamedTuple

from streamproc.model.folder import CALIBRATION

_EDGE = 5e-4


def log_odds(probability: float) -> float:
    clipped = min(max(probability, _EDGE), 1 - _EDGE)
    return math.log(clipped / (1 - clipped))


class Calibration(NamedTuple):
    """Platt scaling. It keeps the order of the confidences, and decides nothing."""

    slope: float = 1
    bias: float = 0

    def __call__(self, confidence: float) -> float:
        if self == (1, 0):
            return confidence
        return 1 / (1 + math.exp(-self.slope * log_odds(confidence) - self.bias))


def read_calibration(folder: Path, kind: str) -> Calibration:
    """A model that was trained without a dev set has none."""
    path = folder / CALIBRATION
    return Calibration(*json.loads(path.read_bytes()).get(kind, ()) if path.exists() else ())
