"""What units report of themselves and their surroundings, and what they ask for."""

from collections.abc import Sequence
from typing import Any

from streamproc.mission import findings, phrases
from streamproc.mission.counts import count_of
from streamproc.mission.decisions import Decision
from streamproc.mission.ledger import Ledger, item_fields
from streamproc.mission.speech import Speech
from streamproc.mission.state import Sighting
from streamproc.model.words import stems
from streamproc.records.events import Event
from streamproc.records.state import Request


def record(ledger: Ledger, speech: Speech, decisions: Sequence[Decision]) -> None:
    _close_requests(ledger, speech, decisions)
    for decision in decisions:
        if not (subject := decision.subject):
            continue
        topic, _, kind = decision.type.partition(".")
        others = [
            d.subject
            for d in decisions
            if d.subject and d.subject != subject and d.type != "position"
        ]
        unit, what = speech.turn.speaker, phrases.clipped(subject.text)
        where = what if topic == "position" else phrases.place_of(speech, subject, others)
        count = count_of(what) if what and topic in ("finding", "resource") else None
        fields: dict[str, Any] = {"unit": unit, "what": what, "where": where, "count": count}
        missing = any(f.frame == "Losing_track_of" for f in phrases.frames_about(speech, subject))
        if topic == "finding":
            fields |= findings.sameness(
                ledger, speech, Sighting(id="", kind=kind, missing=missing, **fields)
            )
        elif topic == "clear" and (ended := findings.cleared_by(ledger, kind, unit, where)):
            fields["same_as"] = ended.id
        apply(
            ledger,
            ledger.emit(decision.type, confidence=decision.confidence, **fields),
            missing=missing,
        )


def apply(ledger: Ledger, event: Event, *, missing: bool = False) -> None:
    topic, _, kind = event.type.partition(".")
    if topic == "finding":
        findings.add(ledger, event, missing=missing)
    elif topic == "clear":
        for finding in ledger.state.findings:
            if finding.id == event.same_as:
                ledger.update("findings", finding, cleared_by=event.id)
    elif topic == "resource":
        ledger.add("requests", Request(**item_fields(event), count=event.count))
    elif topic == "position":
        ledger.update_station(
            event.unit, position=event.where or event.what, position_event=event.id
        )
    elif topic == "status":
        ledger.update_station(event.unit, status=kind, status_event=event.id)


def _close_requests(ledger: Ledger, speech: Speech, decisions: Sequence[Decision]) -> None:
    """A request ends with the task that came with it, or when the resource is said to arrive."""
    ended = {
        d.matter.turn for d in decisions if d.matter and d.type in ("task.done", "task.cancelled")
    }
    arrived = [
        stems(role.text)
        for frame in speech.content_frames
        if frame.frame == "Arriving" and not frame.negated and speech.utterance.act == "Inform"
        for role in frame.roles
        if role.role == "Theme" and all(other.role != "Time" for other in frame.roles)
    ]
    for request in ledger.state.requests if ended or arrived else ():
        wanted = stems(request.what or "")
        if request.turn in ended or (wanted and any(wanted <= theme for theme in arrived)):
            ledger.follow_up("matter.closed", request)
            ledger.remove("requests", request.id)
