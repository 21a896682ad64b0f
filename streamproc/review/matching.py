"""Gives each expected action its verdict, and the transmission that fulfils it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from streamproc.records.events import Event
from streamproc.records.plans import PlanRow, Verdict
from streamproc.review.odds import WEIGHTS, chances, log_odds, look_again
from streamproc.review.schedule import Slot, seconds_between
from streamproc.review.search import Basis, Search
from streamproc.review.traffic import Transmission

# The chances from which a transmission is taken to fulfil its row, and is worth showing.
_SURE, _DOUBTFUL = 0.45, 0.38
# The log odds from which one that came too early is worth showing, had it come in time.
_PLAIN = 4.5


@dataclass(frozen=True)
class Match:
    """`heard` fulfils the row, or may. With `only_ordered`, it is the order that got no reply."""

    row: PlanRow
    slot: Slot
    verdict: Verdict = "not_heard"
    heard: Transmission | None = None
    basis: Basis | None = None
    assessment: Event | None = None

    @property
    def by(self) -> str | None:
        return self.assessment.by if self.assessment else None

    @property
    def evidence(self) -> Transmission | None:
        return None if self.verdict == "not_heard" else self.heard


def timely(slot: Slot, heard: Transmission | None) -> Verdict:
    overrun = seconds_between(slot.due, heard.time if heard else None)
    return "late" if overrun and overrun > 0 else "met"


def match(searches: Sequence[Search], weights: Mapping[str, float] = WEIGHTS) -> list[Match]:
    """Rows that expect the same thing, such as two roll calls, cannot share a transmission."""
    look_again(searches, weights)

    def claim(search: Search) -> float:
        return max((log_odds(one, weights) for one in search.candidates), default=0)

    taken: dict[object, set[Transmission]] = defaultdict(set)
    matches = {}
    for search in sorted(searches, key=claim, reverse=True):
        matches[search] = _decide(search, taken[search.subject], weights)
    return [matches[search] for search in searches]


def _decide(search: Search, taken: set[Transmission], weights: Mapping[str, float]) -> Match:
    row, slot = search.row, search.slot
    free = [one for one in search.candidates if one.outcome not in taken]
    ranked = chances([one for one in free if one.basis != "early"], weights)
    if ranked and ranked[0][0] >= _DOUBTFUL:
        chance, best = ranked[0]
        # That the right unit spoke at the right time shows nothing by itself.
        is_alike = best.signs["some_words"] or best.signs["frame"]
        is_sure = chance >= _SURE and is_alike and best.basis != "given_up"
        if not is_sure or (row.type and not search.is_named(best.outcome)):
            return Match(row, slot, "unsure", best.outcome, best.basis)
        taken.update(search.thread(best.heard))
        return Match(row, slot, timely(slot, best.outcome), best.outcome, best.basis)
    for one in free:
        if one.basis == "early" and log_odds(one, {**weights, "before": 0}) >= _PLAIN:
            return Match(row, slot, "unsure", one.heard, "early")
    order = search.unanswered_order()
    return Match(row, slot, heard=order, basis="only_ordered" if order else None)
