"""Writes decisions down: each becomes events, and changes the mission's state."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from streamproc.mission import phrases
from streamproc.mission.counts import count_of
from streamproc.mission.decisions import Decision
from streamproc.mission.speech import Speech
from streamproc.mission.state import Matter, MissionState, Station, family
from streamproc.records.base import instant
from streamproc.records.events import Event, event_id
from streamproc.records.frames import ParsedTurn
from streamproc.records.scheme import OPENERS, REPLIES
from streamproc.records.state import Alert, Finding, Item, Request

LIMITS = {
    "calls": 16,
    "questions": 60,
    "tasks": 250,
    "findings": 250,
    "requests": 60,
    "alerts": 100,
}
MAX_STATIONS = 500
_STATUS_AFTER = {
    "call": "open",
    "question": "open",
    "task.ordered": "ordered",
    "task.started": "in_progress",
    "call.answered": "answered",
    "question.answered": "answered",
    "task.accepted": "accepted",
    "task.declined": "declined",
    "task.progress": "in_progress",
    "task.done": "done",
    "task.failed": "failed",
    "task.cancelled": "cancelled",
}


class Ledger:
    """The work of one turn. It never changes the state that it was given."""

    def __init__(self, state: MissionState, turn: ParsedTurn) -> None:
        times = [time for time in (state.time, turn.time) if time]
        self.state = replace(state, number=turn.number, time=max(times, key=instant, default=None))
        self.events: list[Event] = []
        self._turn = turn
        if turn.learned:
            for name in ("calls", "questions", "tasks"):
                matters = getattr(state, name)
                renamed = (replace(m, unit=turn.learned.get(m.unit, m.unit)) for m in matters)
                self._set(name, tuple(renamed))

    def begin_utterance(self) -> None:
        self.state = replace(self.state, utterances=self.state.utterances + 1)

    def record(self, speech: Speech, decisions: Sequence[Decision]) -> None:
        for decision in decisions:
            if decision.type in REPLIES:
                self._reply(speech, decision)
            elif decision.type in OPENERS:
                self._open(speech, decision)
            else:
                self._report(speech, decision, decisions)
        turn = self._turn
        self._update_station(spoke=self.state.utterances, last_heard=turn.time, last_turn=turn.turn)

    def _open(self, speech: Speech, decision: Decision) -> None:
        speaker = self._turn.speaker
        what = None if decision.type == "call" else phrases.content(speech)
        for unit in [speaker] if decision.type == "task.started" else speech.addressees:
            event = self._emit(speech, decision, unit=unit, what=what, where=phrases.place(speech))
            matter = Matter(
                **_item(event),
                type=event.type,
                status=_STATUS_AFTER[event.type],
                opener=speaker,
                channel=event.channel,
                opened=self.state.utterances,
                touched=self.state.utterances,
                stems=speech.stems,
                frames=tuple(sorted({frame.frame for frame in speech.content_frames})),
            )
            self._add(family(event.type), matter)

    def _reply(self, speech: Speech, decision: Decision) -> None:
        matter, speaker = decision.matter, self._turn.speaker
        said = None if decision.type == "call.answered" else phrases.content(speech)
        if matter is None:
            self._emit(speech, decision, unit=speaker, what=said, where=phrases.place(speech))
            return
        about_task = family(decision.type) == "tasks"
        self._emit(
            speech,
            decision,
            unit=(matter.unit if about_task else None) or speaker or matter.unit,
            ref=matter.id,
            ref_turn=matter.turn,
            what=matter.what if about_task else said,
            where=phrases.place(speech) or (matter.where if about_task else None),
        )
        status = _STATUS_AFTER[decision.type]
        self._set(
            family(decision.type),
            tuple(
                replace(
                    known,
                    touched=self.state.utterances,
                    status=known.status
                    if status == "accepted" and known.status == "in_progress"
                    else status,
                )
                if known.id == matter.id
                else known
                for known in getattr(self.state, family(decision.type))
            ),
        )

    def _report(self, speech: Speech, decision: Decision, all_: Sequence[Decision]) -> None:
        subject, speaker = decision.subject, self._turn.speaker
        topic, _, kind = decision.type.partition(".")
        if subject is None:
            unit = speaker if topic == "mayday" else speech.utterance.addressee
            what, where = phrases.content(speech), phrases.place(speech)
        else:
            others = [
                d.subject
                for d in all_
                if d.subject and d.subject != subject and d.type != "position"
            ]
            unit, what = speaker, phrases.clipped(subject.text)
            where = what if topic == "position" else phrases.place_of(speech, subject, others)
        count = count_of(what) if what and topic in ("finding", "resource") else None
        event = self._emit(speech, decision, unit=unit, what=what, where=where, count=count)
        if topic == "finding":
            finding = Finding(**_item(event), kind=kind, count=count, confidence=event.confidence)
            self._add("findings", finding)
        elif topic == "resource":
            self._add("requests", Request(**_item(event), count=count))
        elif topic == "position":
            self._update_station(position=where)
        elif topic == "status":
            self._update_station(status=kind)
        elif topic in ("mayday", "evacuation"):
            self._add("alerts", Alert(**_item(event), type=topic))

    def _emit(self, speech: Speech, decision: Decision, **fields: Any) -> Event:
        turn, utterance = self._turn, speech.utterance
        self.state = replace(self.state, seq=self.state.seq + 1)
        event = Event(
            mission=turn.mission,
            id=event_id(turn.mission, turn.turn, len(self.events)),
            seq=self.state.seq,
            type=decision.type,
            time=turn.time,
            turn=turn.turn,
            channel=turn.channel,
            speaker=turn.speaker,
            addressee=utterance.addressee,
            start=utterance.start,
            end=utterance.end,
            model=turn.model,
            confidence=decision.confidence,
            **fields,
        )
        self.events.append(event)
        return event

    def _update_station(self, **fields: Any) -> None:
        if unit := self._turn.speaker:
            stations = dict(self.state.stations)
            station = replace(stations.pop(unit, Station(unit=unit)), **fields)
            if len(stations) >= MAX_STATIONS:
                del stations[next(iter(stations))]
            self._set("stations", stations | {unit: station})

    def _add(self, name: str, item: Item) -> None:
        items = [*getattr(self.state, name), item]
        if len(items) > LIMITS[name]:
            closed = (i for i in items if isinstance(i, Matter) and not i.is_open)
            items.remove(next(closed, items[0]))
        self._set(name, tuple(items))

    def _set(self, name: str, value: object) -> None:
        self.state = replace(self.state, **{name: value})


def _item(event: Event) -> dict[str, Any]:
    return {name: getattr(event, name) for name in Item.__struct_fields__}
