"""The transmissions that may fulfil an expected action, and what speaks for each."""

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from streamproc.records.base import instant
from streamproc.records.plans import PlanRow
from streamproc.review.actors import Actors
from streamproc.review.likeness import Encoder, Expectation
from streamproc.review.schedule import Slot
from streamproc.review.topics import EVENT_TOPICS
from streamproc.review.traffic import Transmission

_SHORTLIST = 12
# Controllers give an inject a little early, and clocks differ.
_EARLY_S = 90
# Further from its slot than these, a transmission is about something else.
_LONG_BEFORE_S, _LONG_AFTER_S = 1800, 3600
# A task that ends this long after it was due, in other words than the plan's, was a standing one.
_STANDING_S = 600
# The coverage at which words are about the action, and at which they say it.
_TOUCHES, _FITS = 0.3, 0.6
_THREAD_TURNS = 1000
_GIVEN_UP = {"task.declined", "task.failed", "task.cancelled"}
_UNDER_WAY = {"task.accepted", "task.progress"}
_DIRECTIVES = {"task.ordered", "resource.requested", "evacuation", "par.requested", "question"}
# "An order" could be any order, while "a mayday" says nearly all.
_TELLING = EVENT_TOPICS.keys() - {"resource.requested"}
# What is done by asking.
_ASKED = {"roll_call", "check", "air"}

Basis = Literal["said", "taken_up", "done", "given_up", "early", "only_ordered", "evaluator"]


@dataclass(eq=False)
class Candidate:
    """If `heard` is about the action, then `outcome` is the transmission that settles it."""

    heard: Transmission
    outcome: Transmission
    basis: Basis
    signs: dict[str, float]


class Search:
    def __init__(
        self,
        row: PlanRow,
        slot: Slot,
        traffic: Sequence[Transmission],
        actors: Actors,
        encoder: Encoder,
    ) -> None:
        self.row, self.slot, self._traffic = row, slot, traffic
        self._opens, self._due = (instant(time) if time else None for time in slot)
        self._actor = actors.named(row.who)
        self.words = words = Expectation(row.action, row.who, encoder)
        self._is_report = "begin" not in words.manners and (
            bool(words.manners & {"report", "finish"}) or "find" in words.topics
        )
        self._is_directive = bool(words.manners & {"order", "request"})
        stems = frozenset(term.subjects or term.stem for term in words.terms)
        self.subject = self._actor, row.type, row.benchmark, stems
        fits = actors.heard_from(self._actor)
        self.candidates = [
            Candidate(heard, *self._outcome(heard), self._signs(heard, fits[heard]))
            for heard in heapq.nlargest(_SHORTLIST, self._near(fits), self._promise)
            if not (self._is_put_off(heard) or words.contradicts(heard))
        ]

    def is_named(self, heard: Transmission) -> bool:
        """Whether it has the event that the row names."""
        row = self.row
        return row.type in heard.types and any(
            event.type == row.type and row.benchmark in (None, event.what) for event in heard.events
        )

    def _since_s(self, heard: Transmission) -> float:
        return 0 if self._opens is None or heard.at is None else heard.at - self._opens

    def _overrun_s(self, heard: Transmission) -> float:
        return 0 if self._due is None or heard.at is None else max(heard.at - self._due, 0)

    def _is_early(self, heard: Transmission) -> bool:
        return self._since_s(heard) < -_EARLY_S

    def _near(self, traffic: Iterable[Transmission]) -> list[Transmission]:
        first = -math.inf if self._opens is None else self._opens - _LONG_BEFORE_S
        last = math.inf if self._due is None else self._due + _LONG_AFTER_S
        return [heard for heard in traffic if heard.at is None or first <= heard.at <= last]

    def _promise(self, heard: Transmission) -> float:
        """Quick to tell, for the shortlist."""
        since_s = self._since_s(heard)
        distance = math.log1p(abs(since_s) / 60) + (since_s < -_EARLY_S)
        return self.words.overlap(heard) + 3 * self.is_named(heard) - distance

    def _signs(self, heard: Transmission, fit: float) -> dict[str, float]:
        """Each has a weight in weights.json, which has to be fitted again when one changes."""
        words, since_s, overrun_s = self.words, self._since_s(heard), self._overrun_s(heard)
        is_named, is_timed = self.is_named(heard), None not in (self._opens, heard.at)
        is_telling = (self.row.benchmark or self.row.type) in _TELLING
        is_borne_out = is_named and (is_telling or not words.terms)
        floor = _FITS if is_borne_out else _TOUCHES * is_named
        coverage = words.coverage(heard, alone=self._stands_alone(heard))
        is_outward = words.tells_dispatch or "request" in words.manners
        return {
            "any": 1,
            "other_voice": 1 - fit,
            "untimed": not is_timed,
            "before": min(max(-since_s, 0) / _EARLY_S, 1),
            "after": math.log1p(max(since_s, 0) / 60),
            "late": overrun_s > 0,
            "overrun": math.log1p(overrun_s / 60),
            "some_words": coverage > 0 or is_named,
            "words": floor + (1 - floor) * coverage,
            "unspoken": words.is_unspoken(heard) and not is_borne_out,
            "no_party": words.lacks_party(heard),
            "to_dispatch": is_outward and heard.calls_dispatch,
            "not_asked": is_outward and not (is_named or _asks(heard)),
            "frame": words.shares_frame(heard),
            "wrong_act": not is_named and self._is_wrong_act(heard),
            "unfinished": not is_named and "finish" in words.manners and not _ends(heard),
        }

    def _stands_alone(self, heard: Transmission) -> bool:
        """A word on the way to a task's end is no report of what was ordered."""
        if "task.done" in heard.types:
            return not (self._is_report or self._completes(heard))
        return self._is_report and bool(heard.types & _UNDER_WAY)

    def _is_put_off(self, heard: Transmission) -> bool:
        """A "will do" reports nothing, and nor does a crew's order."""
        if not self._is_report or self.is_named(heard):
            return False
        only_orders = heard.acts - {"Contact"} == {"Request"} and "task.ordered" in heard.types
        may_order = self._is_directive or self._actor.is_command
        is_waiting = _only_accepts(heard) or "Time_management" in heard.acts
        return is_waiting or (only_orders and not may_order)

    def _is_wrong_act(self, heard: Transmission) -> bool:
        """A question orders nothing, and neither does a report."""
        if heard.acts and heard.acts <= {"Question", "Contact"}:
            return not ("request" in self.words.manners or self.words.topics & _ASKED)
        directs = heard.types & _DIRECTIVES or "Request" in heard.acts
        return self._is_directive and not self._is_report and not directs

    def thread(self, heard: Transmission) -> list[Transmission]:
        """The transmission, and the later ones on the same task."""
        tasks = {
            (e.id if e.type == "task.started" else e.ref, e.unit)
            for e in heard.events
            if e.type.startswith("task.") and e.type != "task.ordered"
        } - {(None, heard.speaker)}
        later = self._traffic[heard.place + 1 : heard.place + _THREAD_TURNS] if tasks else ()
        return [heard, *(t for t in later if not tasks.isdisjoint(t.refs))]

    def _outcome(self, heard: Transmission) -> tuple[Transmission, Basis]:
        """A task counts when it is reported done. One that runs on counts when it is taken up."""
        if self._is_early(heard):
            return heard, "early"
        if heard.types & _GIVEN_UP and not self._is_report and not self.is_named(heard):
            return heard, "given_up"
        if "task.done" in heard.types:
            return heard, "done"
        if self.row.type or self._is_report or self.words.manners or not _takes_up(heard):
            return heard, "said"
        for later in self.thread(heard)[1:]:
            # To be called off once the time is up is the end of a standing task.
            if later.types & _GIVEN_UP and not (
                "task.cancelled" in later.types and self._overrun_s(later)
            ):
                return later, "given_up"
            if "task.done" in later.types and self._completes(later):
                return later, "done"
        return heard, "taken_up"

    def _completes(self, done: Transmission) -> bool:
        """Tasks also end when their crew comes out, or long after they were fulfilled."""
        coverage = self.words.coverage(done, alone=True)
        if self._overrun_s(done) > max(_STANDING_S, 2 * (self.row.allowed_s or 0)):
            return coverage >= _FITS
        return coverage >= _TOUCHES or not done.types & {"unit.outside", "par.ok"}

    def unanswered_order(self) -> Transmission | None:
        orders = (
            heard
            for heard in self._near(self._traffic)
            if "task.ordered" in heard.types and not self._actor.units.isdisjoint(heard.addressees)
        )
        fitting = (o for o in orders if self.words.overlap(o) and self.words.coverage(o) >= _FITS)
        return next(
            (o for o in fitting if not (self._is_early(o) or self.words.contradicts(o))), None
        )


def _asks(heard: Transmission) -> bool:
    asks_for = heard.types & {"resource.requested", "question", "par.requested"}
    return bool(asks_for) or heard.calls_dispatch or heard.is_dispatch


def _ends(heard: Transmission) -> bool:
    is_said = any("finish" in term.manners for term in heard.terms)
    return is_said or bool(
        heard.types & {"task.done", "benchmark", "clear.victim", "mayday.closed"}
    )


def _takes_up(heard: Transmission) -> bool:
    return _only_accepts(heard) or "task.accepted" in heard.types


def _only_accepts(heard: Transmission) -> bool:
    kinds = heard.types - {"task.progress", "air.reported", "position"}
    is_bare = not kinds and heard.acts - {"Contact"} == {"Affirmative"}
    return kinds == {"task.accepted"} or is_bare
