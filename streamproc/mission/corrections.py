"""Applies a person's correction. It adds events to the log, and changes none that is there."""

from typing import Any

from msgspec.structs import replace

from streamproc.errors import Conflict
from streamproc.mission import emergencies, matters, reports
from streamproc.mission.ledger import LIMITS, Ledger
from streamproc.mission.state import Matter, Notice, family
from streamproc.records.scheme import OPENERS, REPLIES
from streamproc.records.state import Item
from streamproc.records.turns import Correction

_LISTS = (*LIMITS, "timed")


def apply(ledger: Ledger, correction: Correction) -> None:
    found = [
        (name, item)
        for name in _LISTS
        for item in getattr(ledger.state, name)
        if item.id == correction.event
    ]
    {"add": _add, "correct": _correct, "dismiss": _dismiss, "close": _close}[correction.action](
        ledger, correction, found
    )


def _add(ledger: Ledger, correction: Correction, found: list[tuple[str, Item]]) -> None:
    kind = correction.type or ""
    fields = correction.changes | {
        "turn": correction.turn,
        "start": correction.start,
        "end": correction.end,
    }
    if kind in REPLIES:
        answered = [
            item
            for name, item in found
            if name == family(kind)
            and isinstance(item, Matter)
            and correction.unit in (None, item.unit)
        ]
        if not answered:
            raise Conflict(f"`event` must be one of the mission's {family(kind)}, for a {kind}")
        matters.settle(ledger, answered[0], ledger.follow_up(kind, answered[0], **fields))
    elif kind in OPENERS:
        matters.open_matter(ledger, ledger.emit(kind, **fields))
    elif kind in ("mayday", "evacuation"):
        units = emergencies.units_at_risk(ledger, None) if kind == "evacuation" else None
        emergencies.apply(ledger, ledger.emit(kind, units=units, **fields))
    else:
        reports.apply(ledger, ledger.emit(kind, **fields))


def _correct(ledger: Ledger, correction: Correction, found: list[tuple[str, Item]]) -> None:
    changes: dict[str, Any] = correction.changes
    turn = found[0][1].turn if found else None
    ledger.emit("event.corrected", ref=correction.event, ref_turn=turn, **changes)
    for name, item in found:
        own = {field: value for field, value in changes.items() if hasattr(item, field)}
        if name == "findings" and correction.same_as:
            own["possibly_same_as"] = None
        ledger.update(name, item, **own)
    for first in ledger.state.findings:
        if first.id == correction.same_as != correction.event and found:
            ledger.update("findings", first, reports=first.reports + 1)
            ledger.remove("findings", correction.event)
    for unit, station in ledger.state.stations.items():
        if station.position_event == correction.event:
            position = correction.where or correction.what or station.position
            ledger.update_station(unit, position=None, position_event=None)
            ledger.update_station(
                correction.unit or unit, position=position, position_event=correction.event
            )


def _dismiss(ledger: Ledger, correction: Correction, found: list[tuple[str, Item]]) -> None:
    target = correction.event
    if found:
        event = ledger.follow_up("event.dismissed", found[0][1])
    else:
        event = ledger.emit("event.dismissed", ref=target)
    for name, item in found:
        if name == "timed":
            # It stays while its cause does, or it would be raised again.
            ledger.update(name, item, ended_by=event.id)
        else:
            ledger.remove(name, target)
    for alert in ledger.state.alerts:
        if alert.ref == target:
            ledger.clear_alert(alert)
    _undo(ledger, target or "")


def _undo(ledger: Ledger, target: str) -> None:
    """Takes back what a dismissed event did to something else."""
    state = ledger.state
    for name in matters.FAMILIES:
        for matter in getattr(state, name):
            if matter.replies and matter.replies[-1][0] == target:
                ledger.update(
                    name, matter, status=matter.replies[-1][1], replies=matter.replies[:-1]
                )
    for notice in state.emergencies:
        if notice.ended_by == target:
            ledger.update("emergencies", notice, ended_by=None)
        if notice.answered_by == target:
            ledger.update("emergencies", notice, answered=False, answered_by=None)
    for finding in state.findings:
        if finding.cleared_by == target:
            ledger.update("findings", finding, cleared_by=None)
        if finding.possibly_same_as == target:
            ledger.update("findings", finding, possibly_same_as=None)
    stations = {
        unit: replace(
            station,
            position=None if station.position_event == target else station.position,
            status=None if station.status_event == target else station.status,
        )
        for unit, station in state.stations.items()
    }
    ledger.set(stations=stations)


def _close(ledger: Ledger, correction: Correction, found: list[tuple[str, Item]]) -> None:
    written = len(ledger.events)
    for name, item in found:
        if isinstance(item, Notice) and not item.ended_by:
            if name == "emergencies":
                emergencies.end(ledger, item)
            elif name == "alerts":
                ledger.clear_alert(item)
            else:
                cleared = ledger.follow_up("alert.cleared", item, what=item.type)
                ledger.update(name, item, ended_by=cleared.id)
        elif isinstance(item, Matter) and item.is_open:
            kind = "task.done" if name == "tasks" else f"{item.type}.answered"
            matters.settle(ledger, item, ledger.follow_up(kind, item))
        elif name == "requests":
            ledger.follow_up("matter.closed", item)
            ledger.remove(name, correction.event)
    if len(ledger.events) == written:
        raise Conflict(f"event {correction.event} is nothing that is open")
