"""How each of the tracker's tokens is related to each other. Weights depend on these numbers."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from streamproc.mission.interpret.mentions import Match
from streamproc.mission.interpret.said import Wording
from streamproc.mission.interpret.scene import Earlier, Order

WHOLE, UNIT, ORDER, RECENT, COUNT, _WORD = range(6)
_NEAR_WORDS = 4
_FOLLOWING_WORDS = 8
# The first 36 relations say only what kinds of token two are.
_KINDS = 6
_APART = 36
_NAMED_BY = _APART + 2 * _NEAR_WORDS + 2
_NAMES = _NAMED_BY + len(Match)
_FOLLOWS, _REPEATS, _REPEATED_BY, _SAME_UNIT, _GAVE, _TOLD_OF, _ITSELF = range(
    _NAMES + len(Match) + 1, _NAMES + len(Match) + 8
)


@lru_cache(maxsize=256)
def _by_kind(words: int, slot_kinds: bytes) -> bytes:
    kinds = np.array([_WORD] * words + list(slot_kinds), np.uint8)
    table = kinds[:, None] * _KINDS + kinds
    np.fill_diagonal(table, _ITSELF)
    distances = np.arange(words) - np.arange(words)[:, None]
    reach = _NEAR_WORDS + 1
    table[:words, :words] = _APART + reach + np.maximum(np.minimum(distances, reach), -reach)
    return bytes(table.data)


def relations(
    said: Wording,
    slot_kinds: bytes,
    units: Sequence[str],
    orders: Sequence[Order],
    turns: Sequence[Earlier],
) -> NDArray[np.uint8]:
    """The slots are the whole turn, `units`, `orders` and `turns`."""
    words = len(said.folded)
    size, first_order = words + len(slot_kinds), words + 1 + len(units)
    # Cell by cell, a bytearray is several times faster than an array.
    table = bytearray(_by_kind(words, slot_kinds))
    slots: dict[str | None, list[int]] = {}
    for slot, unit in enumerate([*units, *(order.unit for order in orders)], words + 1):
        if unit:
            slots.setdefault(unit, []).append(slot)
    named = [
        (slot, word, match)
        for unit, mentions in said.mentions.items()
        for slot in slots.get(unit, ())
        for word, match in mentions.items()
    ]
    for slot, word, match in named:
        if match > Match.SHARED_WORD:
            start, count = slot * size + word + 1, min(_FOLLOWING_WORDS, words - word) - 1
            table[start : start + count] = [_FOLLOWS] * count
    traces = [order.trace for order in orders] + [turn.trace for turn in turns]
    cells = [
        (slot, word, _REPEATED_BY, _REPEATS)
        for slot, trace in enumerate(traces, first_order)
        if not said.all_stems.isdisjoint(trace.stems)
        for word, stem in said.stems.items()
        if stem in trace.stems
    ]
    cells += [(slot, word, _NAMED_BY + match, _NAMES + match) for slot, word, match in named]
    cells += [
        (a, b, _SAME_UNIT, _SAME_UNIT) for own in slots.values() for a, b in combinations(own, 2)
    ]
    for slot, turn in enumerate(turns, first_order + len(orders)):
        cells += [(slot, slots[u][0], _TOLD_OF, _TOLD_OF) for u in turn.named if u in slots]
    givers = [order.ordered_by for order in orders] + [turn.speaker for turn in turns]
    cells += [
        (s, slots[u][0], _GAVE, _GAVE) for s, u in enumerate(givers, first_order) if u in slots
    ]
    for one, other, there, back in cells:
        table[one * size + other], table[other * size + one] = there, back
    return np.frombuffer(table, np.uint8).reshape(size, size)
