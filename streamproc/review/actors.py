"""Tells which units a plan means by "Engine 4", "Command" or "RIT"."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from streamproc.dialogue.names import name_key, name_parts
from streamproc.language import plans, wording
from streamproc.mission.state import MissionState
from streamproc.records.scheme import BROADCAST
from streamproc.review.terms import terms_of
from streamproc.review.traffic import Transmission

_LIST = re.compile(
    rf"[,;&+|()]|/(?!\s*\d)|\b(?:{'|'.join(wording.CONJUNCTIONS | wording.ALTERNATIVES)})\b",
    re.IGNORECASE,
)
# What another station may report on a unit's behalf.
_TOLD_OF = ("task.done", "unit.inside", "unit.outside", "par.ok", "air.reported", "command.taken")
_COMMANDING = {"task.ordered", "evacuation", "par.requested", "command.taken", "mayday.answered"}
# How far a speaker counts as the one who should act.
_NAMED, _LIKELY, _POSSIBLE = 1.0, 0.9, 0.8


@dataclass(frozen=True)
class Actor:
    """With `is_open`, the plan names nobody, or a function that no unit was given on the air."""

    units: frozenset[str] = frozenset()
    is_command: bool = False
    is_open: bool = False


class Actors:
    def __init__(self, state: MissionState, traffic: Sequence[Transmission]) -> None:
        self._traffic = traffic
        self._heard: dict[Actor, dict[Transmission, float]] = {}
        self._told_of: dict[Transmission, set[str | None]] = defaultdict(set)
        self._names: dict[str, set[str]] = defaultdict(set)
        self._listed: dict[str, set[str]] = defaultdict(set)
        self._leaders = {unit for unit, role in state.roster.items() if role == "MC"}
        self._dispatch = {heard.speaker for heard in traffic if heard.speaker and heard.is_dispatch}
        self._handovers: list[tuple[int, str]] = []
        for unit, names in state.roster_names.items():
            for name in (unit, *names):
                self._listed[name_key(name)].add(unit)
                self._names[name].add(unit)
        for heard in traffic:
            self._learn(heard)

    def _learn(self, heard: Transmission) -> None:
        if heard.turn and heard.speaker:
            self._names[heard.speaker].add(heard.speaker)
            if heard.turn.speaker_role == "MC":
                self._leaders.add(heard.speaker)
        for utterance in heard.turn.utterances if heard.turn else ():
            for sign in utterance.callsigns:
                if sign.unit != BROADCAST:
                    self._names[sign.text].add(sign.unit)
        for event in heard.events:
            if event.type in _TOLD_OF:
                self._told_of[heard].add(event.unit)
            if event.type == "unit.named" and event.unit and event.what:
                self._names[event.what].add(event.unit)
            elif event.type == "command.taken" and event.unit:
                self._handovers.append((heard.place, event.unit))

    def named(self, who: str) -> Actor:
        whole = [who] if name_key(who) in self._listed else _LIST.split(who)
        actors = [self._one(name) for name in whole if name_parts(name)]
        units = frozenset(unit for actor in actors for unit in actor.units)
        is_command = any(actor.is_command for actor in actors)
        return Actor(units, is_command, all(actor.is_open for actor in actors))

    def _one(self, name: str) -> Actor:
        parts = name_parts(name)
        units = self._listed.get(name_key(name), set())
        if not wording.COMMAND.isdisjoint(parts):
            return Actor(frozenset(units), is_command=True)
        if not units and not plans.DISPATCH.isdisjoint(parts):
            units = self._dispatch
        if not units and plans.ANYONE.isdisjoint(parts):
            units = self._called(name)
        is_call_sign = any(map(str.isdecimal, parts))
        return Actor(frozenset(units), is_open=not units and not is_call_sign)

    def _called(self, name: str) -> set[str]:
        """Those heard under this name; else under a longer or shorter one, or one like it."""
        parts, topics = set(name_parts(name)), _topics(name)
        numbers = set(filter(str.isdecimal, parts))

        def is_part(other: str) -> bool:
            own = set(name_parts(other))
            is_shorter = own < parts and numbers < own and not own <= wording.UNIT_KINDS
            return parts < own or is_shorter

        for fits in (
            lambda other: name_key(other) == name_key(name),
            is_part,
            lambda other: not numbers and bool(topics) and topics == _topics(other),
        ):
            if units := {unit for other, own in self._names.items() if fits(other) for unit in own}:
                return units
        return set()

    def heard_from(self, actor: Actor) -> dict[Transmission, float]:
        if actor not in self._heard:
            self._heard[actor] = {h: fit for h in self._traffic if (fit := self._fit(actor, h))}
        return self._heard[actor]

    def _fit(self, actor: Actor, heard: Transmission) -> float:
        """1 if the transmission is the actor's own word, and 0 if it is plainly another's."""
        if heard.speaker in actor.units:
            return _NAMED
        if actor.is_command and (fit := self._as_command(heard)):
            return fit
        if actor.is_open:
            return _LIKELY
        is_told = not actor.units.isdisjoint(self._told_of.get(heard, ()))
        # Of an unknown voice, an order is likely command's, and anything else a crew's.
        is_likely = heard.speaker is None and actor.is_command == bool(heard.types & _COMMANDING)
        return (
            _POSSIBLE if (is_told or is_likely) and actor.units.isdisjoint(heard.addressees) else 0
        )

    def _as_command(self, heard: Transmission) -> float:
        """The tracker may have missed a handover, so other leaders count nearly as much."""
        earlier = self._handovers[: bisect_right(self._handovers, heard.place, key=lambda h: h[0])]
        if earlier and earlier[-1][1] == heard.speaker:
            return _NAMED
        if heard.is_dispatch:
            return 0
        if heard.speaker in self._leaders:
            return _POSSIBLE if earlier else _NAMED
        had_it = any(unit == heard.speaker for _, unit in earlier)
        return _POSSIBLE if "task.ordered" in heard.types and (had_it or not earlier) else 0


def _topics(name: str) -> set[str]:
    return {topic for term in terms_of(name) for topic in term.subjects} - {"sector"}
