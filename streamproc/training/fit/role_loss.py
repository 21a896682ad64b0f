"""The loss of a role head, for either profile."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from streamproc.model.network import RoleHead
from streamproc.model.spans import role_candidates
from streamproc.model.words import Span
from streamproc.training.fit.packing import word_grid


class RoleRow(NamedTuple):
    """A target in an utterance of `length` words, which begins at word `start` of the batch.

    Each role is its number in the frame, with its first and last word.
    """

    start: int
    length: int
    target: int
    frame: int
    roles: Sequence[tuple[int, Span]]


def role_loss(head: RoleHead, words: Tensor, rows: Sequence[RoleRow], nested: bool) -> Tensor:
    if not rows:
        return words.new_zeros(())
    grid, lengths = word_grid([(row.start, row.length) for row in rows])
    spans, gold = [], []
    for number, row in enumerate(rows):
        candidates = role_candidates(row.length, row.target, nested)
        roles = np.full(candidates.shape[1], -1)
        for role, (first, last) in row.roles:
            roles[(candidates[0] == first) & (candidates[1] == last)] = role
        spans.append(candidates + number * grid.shape[1])
        gold.append(roles)
    targets = torch.tensor([row.start + row.target for row in rows])
    frames = torch.tensor([row.frame for row in rows])
    cells = torch.from_numpy(np.concatenate(spans, axis=1))
    scores = head.own_scores(words, grid, targets, frames, cells, lengths).clamp(max=40)
    owner, role_of = cells[0] // grid.shape[1], torch.from_numpy(np.concatenate(gold))
    filled = role_of >= 0
    right = scores[filled, role_of[filled]].sum()
    # Two choices share the scores, each against a "none" that scores 0: which role a span
    # has, and which span fills a role.
    odds, by_role = scores.exp(), scores.new_zeros(len(rows), scores.shape[1])
    span_chooses = odds.sum(1).log1p().sum()
    role_chooses = by_role.index_add(0, owner, odds).log1p()
    fillers = by_role.index_put((owner[filled], role_of[filled]), torch.tensor(1.0), True)
    return (span_chooses + (role_chooses * fillers.clamp(min=1)).sum()) / 2 - right
