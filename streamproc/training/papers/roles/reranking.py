"""Chooses the roles of one predicate's arguments together."""

import heapq
from collections.abc import Container, Sequence

_TOP = 10


def rerank(distributions: Sequence[dict[str, float]], core: Container[str]) -> tuple[str, ...]:
    """Of the ten likeliest labellings, the first with no core role twice, or else the first."""
    best: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
    for scores in distributions:
        longer = (
            (total + score, (*roles, role))
            for total, roles in best
            for role, score in scores.items()
        )
        best = heapq.nlargest(_TOP, longer, key=lambda labelling: labelling[0])
    for _, roles in best:
        cores = [role for role in roles if role in core]
        if len(cores) == len(set(cores)):
            return roles
    return best[0][1]
