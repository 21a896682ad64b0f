"""The ways in which a turn's numbers lead from one labelled count to the next.

Labels give only the totals, so training rewards any way that arrives there.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from streamproc.model.tracking import (
    TRIAGE_NONE,
    TRIAGE_PLAIN,
    TRIAGE_REST,
    TRIAGE_SIGNS,
    TRIAGE_STEPS,
    UNNUMBERED,
    Count,
)
from streamproc.model.words import Span

# A labelled range this wide says that the radio gave no number.
_OPEN_RANGE = 5
_MAX_TERMS = 4
_MAX_QUANTITIES = 12


class Way(NamedTuple):
    """`words` are the quantities that are summed, and `unnumbered` is added to them."""

    how: Count
    unnumbered: int = 0
    words: tuple[int, ...] = ()


def is_open(victims: tuple[int, ...]) -> bool:
    return victims[1] - victims[0] >= _OPEN_RANGE


def _changes(was: tuple[int, ...], now: tuple[int, ...]) -> Iterator[tuple[Count, int]]:
    least, most = now[0] - was[0], now[1] - was[1]
    if is_open(was) and is_open(now):
        yield Count.ADD if least > 0 else Count.SUBTRACT, abs(least)
        yield Count.SET_AT_LEAST, now[0]
    elif now[0] == now[1] and (was[1] or now[0] > 2):
        yield Count.SET, now[0]
    elif is_open(now) or most > least > 0:
        yield Count.ADD_AT_LEAST, least
        yield Count.SET_AT_LEAST, now[0]
    elif least == 0 < most:
        yield Count.PERHAPS_ADD, most
    if least == most and not is_open(was):
        yield Count.ADD if least > 0 else Count.SUBTRACT, abs(least)


def victim_ways(
    was: tuple[int, ...], now: tuple[int, ...], quantities: Mapping[int, int], span: Span | None
) -> list[Way]:
    """Those that lean most on the spoken numbers. A total may stand outside the quoted words."""
    quoted = [word for word in quantities if span is None or span[0] <= word <= span[1]]
    sums = {
        words: sum(quantities[word] for word in words)
        for size in range(_MAX_TERMS + 1)
        for words in combinations(quoted[:_MAX_QUANTITIES], size)
        if size < 2 or all(quantities[word] for word in words)
    }
    ways = [
        Way(how, value - total, words)
        for how, value in _changes(was, now)
        for words, total in sums.items()
        if 0 <= value - total < UNNUMBERED
    ]
    settles = was[0] < was[1] and now[0] == now[1] and now[0] in was and not is_open(was)
    settled = [Way(Count.WAS_SAME if now[0] == was[0] else Count.WAS_OTHER)] * settles
    # "No one is missing" and "he was never there" must both be able to end at zero.
    to_zero = [way for way in ways if way == Way(Count.SET)]
    fewest = min((way.unnumbered for way in ways + settled if way not in to_zero), default=0)
    totals = [
        Way(Count.SET, 0, (word,))
        for word, value in quantities.items()
        if word not in quoted and (value, value) == now and value > 2
    ]
    best = [way for way in ways if way.unnumbered == fewest and way not in to_zero]
    return settled + to_zero + best + totals


def triage_ways(was: int, now: int, untriaged: int, quantities: Mapping[int, int]) -> list[int]:
    """For one colour. The choices are the plain ones, and then each word with each sign."""
    ways = [place for place, step in enumerate(TRIAGE_STEPS) if was + step == now]
    ways += [TRIAGE_NONE] * (now == 0 < was) + [TRIAGE_REST] * (was < now and not untriaged)
    spoken = [
        TRIAGE_PLAIN + word * len(TRIAGE_SIGNS) + place
        for word, value in quantities.items()
        for place, sign in enumerate(TRIAGE_SIGNS)
        if (was + sign * value if sign else value) == now and (was or now)
    ]
    steps = [way for way in ways if way != TRIAGE_REST]
    if abs(now - was) > 1:
        return spoken or ways
    return steps + spoken
