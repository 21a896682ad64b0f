"""Scores, kept sentence by sentence so that two systems can be compared."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from streamproc.training.papers.roles.features import outside_phrase
from streamproc.training.papers.roles.linear import Numbers
from streamproc.training.papers.roles.trees import Proposition, Split

_SHUFFLES, _AT_ONCE = 10_000, 500

Items = Callable[[Proposition], Iterable[Hashable]]


@dataclass(frozen=True)
class Tally:
    """For each sentence, the numbers of right, found and true items."""

    counts: Numbers

    @property
    def f1(self) -> float:
        """This is the accuracy where each true item has one answer."""
        return float(_f1(self.counts.sum(0)))

    @property
    def precision(self) -> float:
        return float(100 * self.counts[:, 0].sum() / max(1, self.counts[:, 1].sum()))

    @property
    def recall(self) -> float:
        return float(100 * self.counts[:, 0].sum() / max(1, self.counts[:, 2].sum()))

    def p_value(self, other: "Tally") -> float:
        """A two-sided paired randomisation test. It swaps sentences, whose errors go together."""
        ours, theirs = self.counts.sum(0), other.counts.sum(0)
        changes = other.counts - self.counts
        changes = changes[changes.any(1)]
        random = np.random.default_rng(0)
        extreme = 0
        for _ in range(_SHUFFLES // _AT_ONCE):
            moved = (random.random((_AT_ONCE, len(changes))) < 0.5) @ changes
            gaps = np.abs(_f1(ours + moved) - _f1(theirs - moved))
            extreme += int((gaps >= abs(self.f1 - other.f1) - 1e-9).sum())
        return (extreme + 1) / (_SHUFFLES + 1)


def accuracy(
    split: Split, roles: Sequence[str], counts: Callable[[Proposition, str], bool] | None = None
) -> Tally:
    """`roles` has an answer for each true argument. `counts` picks some by their true role."""
    table = np.zeros((len(split.trees), 3))
    true = ((p, argument.role) for p in split.propositions for argument in p.arguments)
    for (proposition, role), answer in zip(true, roles, strict=True):
        if counts is None or counts(proposition, role):
            table[proposition.sentence] += (role == answer, 1, 1)
    return Tally(table)


def matches(split: Split, found: Sequence[Proposition], items: Items) -> Tally:
    ours, true = (
        Counter((p.sentence, p.target, item) for p in side for item in items(p))
        for side in (found, split.propositions)
    )
    table = np.zeros((len(split.trees), 3))
    for column, counter in enumerate((ours & true, ours, true)):
        for (sentence, _, _), count in counter.items():
            table[sentence, column] += count
    return Tally(table)


def by_span(proposition: Proposition) -> list[Hashable]:
    return [(argument.role, argument.words) for argument in proposition.arguments]


def by_head(proposition: Proposition) -> list[Hashable]:
    return [(argument.role, argument.head) for argument in proposition.arguments]


def by_span_outside(proposition: Proposition) -> list[Hashable]:
    return [(a.role, a.words) for a in proposition.arguments if outside_phrase(proposition, a)]


def _f1(totals: Numbers) -> Numbers:
    return 200 * totals[..., 0] / np.maximum(1, totals[..., 1] + totals[..., 2])
