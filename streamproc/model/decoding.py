"""Turns the network's scores into utterances, spans and roles. Spans here count words."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from streamproc.model.labels import BEGIN, INSIDE, OUTSIDE, FrameRoles
from streamproc.model.words import Span

Scores = NDArray[np.float32]

MAX_UTTERANCE_WORDS = 64
# Log odds. A false cut costs roles and an act, a missed one only an act.
_BOUNDARY = 0.5
# A cut at the end of a sentence costs no role.
_SENTENCE_END = 3.5


def sigmoid(scores: Scores) -> Scores:
    probabilities: Scores = 0.5 + 0.5 * np.tanh(0.5 * scores)
    return probabilities


def utterance_spans(boundaries: Scores, words: Sequence[str]) -> list[Span]:
    """Cuts a turn where the model says, and an overlong stretch at its likeliest place."""
    # Punctuation closes an utterance and never opens one.
    scores = [
        score + _SENTENCE_END * (before in ".?!")
        if word[0].isalnum() or word in "[<"
        else -math.inf
        for before, word, score in zip(["-", *words], words, boundaries.tolist(), strict=False)
    ]
    cuts = [0]
    for cut in [*(word for word in range(1, len(words)) if scores[word] > _BOUNDARY), len(words)]:
        while cut - cuts[-1] > MAX_UTTERANCE_WORDS:
            places = range(cuts[-1] + MAX_UTTERANCE_WORDS // 4, cuts[-1] + MAX_UTTERANCE_WORDS)
            cuts.append(max(places, key=scores.__getitem__))
        cuts.append(cut)
    return list(pairwise(cuts))


def tagged_spans(tags: Scores) -> list[Span]:
    """The spans of the likeliest valid path through one layer's O, B and I log probabilities."""
    outside: tuple[float, list[Span]] = (0.0, [])
    within: tuple[float, list[Span]] = (-np.inf, [(0, 0)])
    for word, score in enumerate(tags.tolist()):
        best = max(outside, within)
        begun = (best[0] + score[BEGIN], [*best[1], (word, word + 1)])
        continued = (within[0] + score[INSIDE], [*within[1][:-1], (within[1][-1][0], word + 1)])
        outside, within = (best[0] + score[OUTSIDE], best[1]), max(begun, continued)
    return max(outside, within)[1]


def likeliest_span(tags: Scores) -> Span:
    """The best single span of a layer, for when there has to be one."""
    begin, inside = (tags[:, [BEGIN, INSIDE]] - tags[:, [OUTSIDE]]).T
    through = inside.cumsum()
    gain = (begin - through)[:, None] + through
    gain[np.tril_indices(len(tags), -1)] = -np.inf
    first, last = divmod(int(gain.argmax()), len(tags))
    return first, last + 1


def chosen_roles(
    scores: Scores, candidates: NDArray[np.int64], frame: FrameRoles, threshold: float
) -> Iterator[tuple[int, Span]]:
    """The best (role, span) choices with no overlap and no core role twice."""
    odds = np.exp(np.minimum(scores, 30))
    by_role, by_span = odds.sum(0).tolist(), odds.sum(1)
    # The geometric mean of the two choices that the head is trained on. It is below the odds.
    spans, roles = np.nonzero(odds > threshold)
    choices = [
        (own / math.sqrt((1 + by_role[role]) * (1 + rivals)), role, first, last)
        for own, rivals, role, first, last in zip(
            odds[spans, roles].tolist(),
            by_span[spans].tolist(),
            roles.tolist(),
            *candidates[:, spans].tolist(),
            strict=True,
        )
    ]
    taken: list[Span] = []
    filled = set()
    for belief, role, first, last in sorted(choices, reverse=True):
        if belief <= threshold:
            return
        if role not in filled and not any(first < end and start <= last for start, end in taken):
            if role < len(frame.core):
                filled.add(role)
            taken.append((first, last + 1))
            yield role, taken[-1]
