"""Calibration error, and the test of whether two models differ."""

from collections.abc import Hashable, Sequence, Set
from dataclasses import dataclass
from math import comb

_BINS = 10


def calibration_error(confidences: Sequence[tuple[float, bool]]) -> float:
    """The mean gap between confidence and share right, over bins of equal width; 0 to 1."""
    gaps = [0.0] * _BINS
    for confidence, right in confidences:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - right
    return sum(map(abs, gaps)) / max(len(confidences), 1)


@dataclass(frozen=True)
class Comparison:
    only_model_right: int
    only_other_right: int
    p: float


def mcnemar(mistakes: Set[Hashable], other_mistakes: Set[Hashable]) -> Comparison:
    """The exact two-sided test, from the items that each model got wrong."""
    wins, losses = len(other_mistakes - mistakes), len(mistakes - other_mistakes)
    tail = sum(comb(wins + losses, k) for k in range(min(wins, losses) + 1))
    return Comparison(wins, losses, min(1.0, 2 * tail / (1 << (wins + losses))))
