"""Timed alerts. What is waiting is worked out from the state, so no timer can go stale."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from streamproc.mission.ledger import Ledger, item_fields
from streamproc.mission.state import MissionState, Notice
from streamproc.records.events import event_id
from streamproc.records.state import Item


class Wait(NamedTuple):
    """`subject` and `since` identify it. It turns into `alert.<kind>` at `deadline`."""

    deadline: float
    kind: str
    subject: str
    since: float
    unit: str | None = None
    item: Item | None = None


def waits(state: MissionState) -> Iterator[Wait]:
    times = state.times

    def wait(kind: str, subject: str, since: float | None, item: Item) -> Iterator[Wait]:
        if since is not None and (limit := getattr(times, kind)):
            yield Wait(since + limit, kind, subject, since, item.unit, item)

    for call in state.calls:
        if call.is_open:
            yield from wait(
                "call_unanswered", f"{call.opener}>{call.unit}@{call.channel}", call.since, call
            )
    for task in state.tasks:
        if task.is_open:
            kind = "order_unacknowledged" if task.status == "ordered" else "task_overdue"
            yield from wait(kind, f"{task.id}:{task.unit}", task.since, task)
    for notice in state.emergencies:
        if not notice.ended_by and notice.answered is False:
            yield from wait("mayday_unanswered", notice.id, notice.since, notice)
        if not notice.ended_by and notice.unreported:
            yield from wait("evacuation_unreported", notice.id, notice.since, notice)
    if state.heard_at is None:
        return
    quiet_at = state.heard_at + feed_silence(state)
    if times.feed_silent:
        yield Wait(quiet_at, "feed_silent", "", state.heard_at)
    raised = {notice.unit for notice in state.timed if notice.type == "alert.unit_silent"}
    busy = {task.unit for task in state.tasks if task.is_open}
    for unit, station in state.stations.items() if times.unit_silent else ():
        idle = station.role == "MC" or (station.status == "ready" and unit not in busy)
        if station.since is not None and not idle:
            # A unit's silence counts only while others can be heard.
            deadline = max(station.since, state.resumed_at or station.since) + times.unit_silent
            if deadline < quiet_at or unit in raised:
                yield Wait(deadline, "unit_silent", unit, station.since, unit)


def feed_silence(state: MissionState) -> float:
    """Short enough to come before the units' own alerts, which it replaces."""
    limits = (state.times.feed_silent, state.times.unit_silent / 2)
    return min(filter(None, limits), default=float("inf"))


def _key(wait: Wait) -> str:
    return f"{wait.kind} {wait.subject} {wait.since}"


def next_deadline(state: MissionState) -> float | None:
    """The mission time, in seconds, at which silence would raise the next alert."""
    raised = {notice.key for notice in state.timed}
    pending = (wait.deadline for wait in waits(state) if _key(wait) not in raised)
    return None if state.closed else min(pending, default=None)


def raise_due(ledger: Ledger) -> None:
    """Each alert carries its deadline as its time, however late the record that reveals it."""
    state, now = ledger.state, ledger.now
    if state.time is None or now is None:
        return
    raised = {notice.key for notice in state.timed}
    due = [wait for wait in waits(state) if wait.deadline <= now and _key(wait) not in raised]
    for wait in sorted(due, key=lambda wait: wait[:3]):
        item, key = wait.item, _key(wait)
        units = item.unreported if isinstance(item, Notice) else None
        event = ledger.emit(
            f"alert.{wait.kind}",
            id=event_id(state.mission, key, ledger.state.seq),
            time=state.time - timedelta(seconds=round(now - wait.deadline, 3)),
            unit=wait.unit,
            units=units,
            ref=item and item.id,
            ref_turn=item and item.turn,
            what=item and item.what,
            where=item and item.where,
            by=None,
            note=None,
        )
        fields: dict[str, Any] = item_fields(event) | {"turn": event.ref_turn}
        notice = Notice(**fields, type=event.type, ref=event.ref, key=key, unreported=units)
        ledger.set(timed=(*ledger.state.timed, notice))


def clear_ended(ledger: Ledger) -> None:
    if not ledger.state.timed:
        return
    waiting = set(map(_key, waits(ledger.state)))
    for notice in ledger.state.timed:
        if notice.key not in waiting and not notice.ended_by:
            cleared = event_id(ledger.state.mission, "cleared", notice.id)
            ledger.follow_up("alert.cleared", notice, id=cleared, what=notice.type)
    ledger.set(timed=tuple(notice for notice in ledger.state.timed if notice.key in waiting))
