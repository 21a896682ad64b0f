"""Turns the network's scores into utterances, spans and roles. Spans here count words."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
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
    outside: list[Span] = []
    within: list[Span] = [(0, 0)]
    of_outside, of_within = 0.0, -math.inf
    for word, score in enumerate(tags.tolist()):
        best, of_best = (within, of_within) if of_within > of_outside else (outside, of_outside)
        begun, continued = of_best + score[BEGIN], of_within + score[INSIDE]
        if begun > continued:
            within, of_within = [*best, (word, word + 1)], begun
        else:
            within, of_within = [*within[:-1], (within[-1][0], word + 1)], continued
        outside, of_outside = best, of_best + score[OUTSIDE]
    return within if of_within > of_outside else outside


def likeliest_span(tags: Scores) -> Span:
    """The best single span of a layer, for when there has to be one."""
    begin, inside = (tags[:, [BEGIN, INSIDE]] - tags[:, [OUTSIDE]]).T
    through = inside.cumsum()
    first, last = best_span(begin - through, through, len(tags))
    return first, last + 1


def best_span(starts: Scores, ends: Scores, longest: int) -> Span:
    """The first and the last word whose scores have the largest sum."""
    sums = starts[:, None] + ends + _span_mask(len(ends), longest)
    return divmod(int(sums.argmax()), len(ends))


@lru_cache(maxsize=256)
def _span_mask(words: int, longest: int) -> Scores:
    lengths = np.arange(words) - np.arange(words)[:, None]
    return np.where((lengths >= 0) & (lengths < longest), 0, -np.inf).astype(np.float32)


def chosen_roles(
    scores: Scores, candidates: NDArray[np.int64], frame: FrameRoles, threshold: float
) -> Iterator[tuple[int, Span]]:
    """The best (role, span) choices with no overlap and no core role twice."""
    # Many targets have no role at all.
    if scores.max(initial=-np.inf) <= math.log(threshold):
        return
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
