"""The choices that are made on dev: templates, the penalty and thresholds."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from streamproc.training.papers.roles.linear import Learner, Linear, Numbers

_PENALTIES = (9.0, 3.0, 1.0, 0.3, 0.1)
_SELECTION_PENALTY = 1.0
_ROUGH, _FINE = 1e-3, 1e-4
# A template has to take this share off the loss.
_LEAST_GAIN = 0.003


def select(learner: Learner, candidates: Sequence[str], start: Sequence[str] = ()) -> list[str]:
    """Greedy forward selection.

    It goes by log loss, because accuracy on a few hundred examples mostly ties. A template that
    makes the loss worse is not tried again, which saves most of the fits.
    """
    chosen, left = list(start), list(candidates)
    if not len(learner.dev.rows):
        return chosen or left
    model, loss = learner.fit(chosen, _SELECTION_PENALTY, None, _FINE)
    while left:
        tried = {t: learner.fit([*chosen, t], _SELECTION_PENALTY, model, _ROUGH) for t in left}
        best = min(left, key=lambda template: tried[template][1])
        if tried[best][1] >= loss * (1 - _LEAST_GAIN):
            break
        chosen.append(best)
        left = [template for template in left if template != best and tried[template][1] < loss]
        model, loss = learner.fit(chosen, _SELECTION_PENALTY, tried[best][0], _FINE)
    return chosen


def tuned(learner: Learner, templates: Sequence[str]) -> Linear:
    """Lowers the penalty for as long as dev gains."""
    best, lowest = learner.fit(templates, _PENALTIES[0], None, _FINE)
    for penalty in _PENALTIES[1:]:
        model, loss = learner.fit(templates, penalty, best, _FINE)
        if loss >= lowest:
            break
        best, lowest = model, loss
    return best


def threshold_for_recall(scores: Numbers, true: NDArray[np.bool_], recall: float) -> float:
    """The highest that keeps this share of the true cases, and never above one half."""
    kept = np.sort(scores[true])[::-1][: math.ceil(recall * true.sum())]
    return float(kept.min(initial=0.5))


def threshold_for_f1(scores: Numbers, true: NDArray[np.bool_]) -> float:
    def f1(threshold: float) -> float:
        found = scores >= threshold
        return float((found & true).sum() / max(1, found.sum() + true.sum()))

    # Of equally good ones, the nearest to one half.
    return max(sorted((step / 20 for step in range(1, 20)), key=lambda t: abs(t - 0.5)), key=f1)
