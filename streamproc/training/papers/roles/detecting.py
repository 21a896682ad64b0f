"""A yes-or-no classifier with a threshold, for arguments and for predicates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from streamproc.training.papers.roles.linear import (
    Answered,
    Keys,
    Learner,
    Linear,
    Numbers,
    Questions,
)
from streamproc.training.papers.roles.selection import threshold_for_f1, threshold_for_recall, tuned

_ANSWERS = ("no", "yes")


class Table(Protocol):
    @property
    def values(self) -> Keys: ...

    @property
    def column(self) -> Callable[[str], Keys]: ...


@dataclass(frozen=True)
class Detector:
    model: Linear
    threshold: float

    def probabilities(self, table: Table) -> Numbers:
        return np.exp(self.model.log_probabilities(_questions(table))[1::2])


def train_detector(
    train: tuple[Table, Sequence[bool]],
    dev: tuple[Table, Sequence[bool]],
    templates: Sequence[str],
    recall: float | None = None,
) -> Detector:
    """The threshold gives this `recall` on dev, or else the best F1."""
    parts = (Answered(_questions(t), [_ANSWERS[a] for a in true]) for t, true in (train, dev))
    model = tuned(Learner(*parts), templates)
    scores, true = Detector(model, 0).probabilities(dev[0]), np.array(dev[1], bool)
    if recall is None:
        return Detector(model, threshold_for_f1(scores, true))
    return Detector(model, threshold_for_recall(scores, true, recall))


def _questions(table: Table) -> Questions:
    return Questions(table.column, [_ANSWERS] * len(table.values))
