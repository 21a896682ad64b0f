"""What the pipeline made of a mission, as a label file for a person to correct."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from streamproc.mission.interpret import phrases
from streamproc.mission.interpret.speech import Speech
from streamproc.model.words import Span
from streamproc.records.events import Event
from streamproc.records.frames import Frame, ParsedTurn, Words, in_radio_profile
from streamproc.records.scheme import EVENTS, REPLIES
from streamproc.records.turns import Unit
from streamproc.training.data.label_spans import written_span

# Leaves room for the one who corrects to split an utterance.
_ID_STEP = 10


class Draft:
    def __init__(self, mission: str, lang: str, units: Sequence[Unit]) -> None:
        self._header = {"dialogue": mission, "lang": lang, "order": "id"}
        self._units = {unit.id: unit for unit in units}
        self._lines: list[dict[str, Any]] = []
        self._said_in: dict[str | None, int] = {}

    def __len__(self) -> int:
        return len(self._lines)

    def add_units(self, units: Sequence[Unit]) -> None:
        self._units |= {unit.id: unit for unit in units}

    def add_turn(self, turn: ParsedTurn, events: Sequence[Event]) -> None:
        if turn.noise or not turn.final:
            return
        turn = in_radio_profile(turn)
        for utterance in turn.utterances:
            own = [e for e in events if e.type in EVENTS and e.start == utterance.start]
            self._lines.append(self._line(Speech(turn, utterance), own))

    def to_jsonl(self) -> bytes:
        """The least confident utterance comes first."""
        header = self._header | {"units": list(self._units.values())}
        lines = [header, *sorted(self._lines, key=lambda line: line["confidence"])]
        spaced = (msgspec.json.format(msgspec.json.encode(line), indent=0) for line in lines)
        return b"\n".join(spaced) + b"\n"

    def _line(self, speech: Speech, events: Sequence[Event]) -> dict[str, Any]:
        number, utterance = (len(self._lines) + 1) * _ID_STEP, speech.utterance
        line = {
            "id": number,
            "confidence": _confidence(speech, events),
            "speaker": speech.turn.speaker,
            "text": speech.text,
            "act": utterance.act,
            "addressee": utterance.addressee,
            "callsigns": [{"kind": s.kind, "span": _span(speech, s)} for s in utterance.callsigns],
            "events": list(self._events(speech, events)),
            "frames": [_frame(speech, frame) for frame in utterance.frames],
        }
        self._said_in |= {event.id: number for event in events}
        return line

    def _events(self, speech: Speech, events: Sequence[Event]) -> Iterator[dict[str, Any]]:
        """An order to two units is two events, and one label."""
        kinds = ((e.type, self._said_in.get(e.ref) if e.type in REPLIES else None) for e in events)
        for kind, ref in dict.fromkeys(kinds):
            label: dict[str, Any] = {"type": kind} | ({"ref": ref} if kind in REPLIES else {})
            cue, named = speech.cues.get(kind), {e.what for e in events if e.type == kind}
            subjects = phrases.subjects(speech, cue.spans if cue else ())
            spans = [_span(speech, s) for s in subjects if phrases.clipped(s.text) in named]
            yield from [label | {"span": span} for span in spans] or [label]


def _confidence(speech: Speech, events: Sequence[Event]) -> float:
    """A cue that gave no event is a decision too: the stronger it was, the less sure."""
    stated = {event.type for event in events}
    beliefs = [frame.confidence for frame in speech.utterance.frames]
    beliefs += [event.confidence for event in events]
    beliefs += [1 - cue.confidence for cue in speech.utterance.cues if cue.type not in stated]
    return round(min(beliefs, default=1.0), 3)


def _frame(speech: Speech, frame: Frame) -> dict[str, Any]:
    return {
        "frame": frame.frame,
        "target": _span(speech, frame.target),
        "negated": frame.negated,
        "roles": [{"role": role.role, "span": _span(speech, role)} for role in frame.roles],
    }


def _span(speech: Speech, words: Words) -> str | Span:
    offset = speech.utterance.start
    return written_span((words.start - offset, words.end - offset), speech.text)
