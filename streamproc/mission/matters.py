"""Calls, questions and tasks: how they open, and how replies move them on."""

from collections.abc import Sequence

from msgspec.structs import replace

from streamproc.mission import orders, phrases
from streamproc.mission.cuts import is_cut
from streamproc.mission.decisions import Decision
from streamproc.mission.details import details_of
from streamproc.mission.ledger import Ledger, item_fields
from streamproc.mission.speech import Speech
from streamproc.mission.state import Matter, family
from streamproc.model.words import stems
from streamproc.records.events import Event
from streamproc.records.scheme import BROADCAST, OPENERS, REPLIES

FAMILIES = ("calls", "questions", "tasks")
STATUS_AFTER = {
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
_MAX_STEMS = 24
_MAX_FRAMES = 6
_UNDOABLE_REPLIES = 3


def record(ledger: Ledger, speech: Speech, decisions: Sequence[Decision]) -> None:
    """Writes the utterance's replies and openers, and notes who was heard."""
    for decision in decisions:
        if decision.type in REPLIES:
            _reply(ledger, speech, decision)
    if all(decision.type != "call" for decision in decisions) or speech.turn.speaker:
        _hear_called_station(ledger, speech)
    for decision in decisions:
        if decision.type in OPENERS:
            _open(ledger, speech, decision)
    turn = speech.turn
    heard = {"last_heard": turn.time, "last_turn": turn.turn, "since": ledger.now}
    ledger.update_station(
        turn.speaker, role=turn.speaker_role, spoke=ledger.state.utterances, **heard
    )


def rename_units(ledger: Ledger, names: dict[str, str]) -> None:
    """Moves what was kept under a spoken name to the unit that turned out to own it."""

    def renamed(name: str | None) -> str | None:
        return names.get(name or "", name)

    for name in FAMILIES:
        known = getattr(ledger.state, name)
        moved = (replace(m, unit=renamed(m.unit), opener=renamed(m.opener)) for m in known)
        ledger.set(**{name: tuple(moved)})
    ledger.set(stations={renamed(unit): s for unit, s in ledger.state.stations.items()})


def _open(ledger: Ledger, speech: Speech, decision: Decision) -> None:
    fields: dict[str, object] = {"confidence": decision.confidence}
    if decision.type != "call":
        fields |= {"what": phrases.content(speech), "where": phrases.place(speech)}
    if family(decision.type) == "tasks":
        fields |= {"where": fields["where"] or orders.slot(speech, "Ziel")}
        fields |= {"parts": orders.parts_of(speech)}
    for unit in [speech.turn.speaker] if decision.type == "task.started" else speech.addressees:
        open_matter(ledger, ledger.emit(decision.type, unit=unit, **fields))


def open_matter(ledger: Ledger, event: Event) -> None:
    speech, since = ledger.speech, ledger.now
    if event.type == "call":
        # A repeated call takes the place of the first, and has waited as long.
        for call in ledger.state.calls:
            if call.is_open and (call.opener, call.unit, call.channel) == (
                event.speaker,
                event.unit,
                event.channel,
            ):
                since = ledger.update("calls", call, status="repeated").since
    words = speech.stems if speech else stems(event.what or "")
    frames = {frame.frame for frame in speech.content_frames} if speech else set()
    matter = Matter(
        **item_fields(event),
        type=event.type,
        status=STATUS_AFTER[event.type],
        opener=event.speaker,
        channel=event.channel,
        opened=ledger.state.utterances,
        touched=ledger.state.utterances,
        since=since,
        stems=frozenset(sorted(words)[:_MAX_STEMS]),
        frames=tuple(sorted(frames)[:_MAX_FRAMES]),
        details=details_of(speech.without_callsigns)
        if speech and event.type == "task.ordered"
        else (),
        parts=event.parts,
        is_cut=speech is not None and is_cut(speech),
    )
    ledger.add(family(event.type), matter)


def _reply(ledger: Ledger, speech: Speech, decision: Decision) -> None:
    matter, speaker = decision.matter, speech.turn.speaker
    said = None if decision.type == "call.answered" else phrases.content(speech)
    if decision.type == "question.answered" and speech.utterance.act in ("Confirm", "Disconfirm"):
        # Here the procedure word is the answer.
        said = phrases.clipped(speech.without_callsigns)
    fields = {"unit": speaker, "what": said, "where": phrases.place(speech)}
    if matter is None:
        ledger.emit(decision.type, confidence=decision.confidence, **fields)
        return
    if family(decision.type) == "tasks":
        if decision.type != "task.cancelled":
            matter = _share_of(ledger, matter, speaker)
        fields = {
            "unit": matter.unit,
            "what": matter.what,
            "where": fields["where"] or matter.where,
        }
    fields["unit"] = fields["unit"] or matter.unit
    settle(
        ledger,
        matter,
        ledger.follow_up(decision.type, matter, confidence=decision.confidence, **fields),
    )


def _share_of(ledger: Ledger, task: Matter, speaker: str | None) -> Matter:
    """An order to everyone, or to no one known, becomes a task of each unit that replies."""
    if speaker not in (None, task.opener, task.unit):
        # The linker may have picked another unit's share of it.
        task = next((t for t in ledger.state.tasks if (t.id, t.unit) == (task.id, BROADCAST)), task)
    if task.unit not in (BROADCAST, None) or speaker in (None, task.opener):
        return task
    for own in ledger.state.tasks:
        if (own.id, own.unit) == (task.id, speaker):
            return own
    ledger.update("tasks", task, status="shared")
    own = replace(task, unit=speaker, status=STATUS_AFTER[task.type])
    ledger.add("tasks", own)
    return own


def settle(ledger: Ledger, matter: Matter, event: Event) -> None:
    """Applies a reply to its matter."""
    name = family(event.type)
    # Withdrawing an order to everyone withdraws each unit's share of it.
    whole = matter.unit == BROADCAST and event.type == "task.cancelled"
    for known in getattr(ledger.state, name):
        if known.id == matter.id and (known.unit == matter.unit or (whole and known.is_open)):
            status = STATUS_AFTER[event.type]
            # A late "copy" says less than the report before it.
            if (
                status == "accepted" and known.status in ("in_progress", "done")
            ) or known.status == "shared":
                status = known.status
            ledger.update(
                name,
                known,
                status=status,
                touched=ledger.state.utterances,
                since=ledger.now,
                replies=(*known.replies[1 - _UNDOABLE_REPLIES :], (event.id, known.status)),
            )


def _hear_called_station(ledger: Ledger, speech: Speech) -> None:
    """A station that speaks has heard its call, even if it skips the formal answer."""
    speaker = speech.turn.speaker
    for call in ledger.state.calls:
        if call.is_open and call.channel == speech.turn.channel and call.turn != speech.turn.turn:
            anyone = call.unit in (None, BROADCAST) and speaker != call.opener
            if speaker in (None, call.unit) or anyone:
                ledger.update("calls", call, status="heard")
