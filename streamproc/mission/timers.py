"""Raises the timed alerts that have fallen due, and clears those whose cause has ended."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from streamproc.mission.fold.waits import Wait, waiting_keys, waits
from streamproc.mission.ledger import Ledger
from streamproc.mission.state import Clock, MissionState, Notice
from streamproc.records.events import event_id


def shown_time(clock: Clock, seconds: float | None) -> datetime | None:
    """A moment of the clock, in the time that the mission's turns give for themselves."""
    if seconds is None:
        return None
    if clock.shown is None or clock.heard_at is None:
        return datetime.fromtimestamp(seconds, UTC)
    return clock.shown + timedelta(seconds=round(seconds - clock.heard_at, 3))


def _unraised(state: MissionState, found: Iterable[Wait]) -> list[Wait]:
    raised = {notice.key for notice in state.timed}
    return [wait for wait in found if not raised or wait.key not in raised]


def next_live_deadline(state: MissionState) -> float | None:
    """The arrival time, in seconds since 1970, at which silence would raise the next alert."""
    if state.closed or state.arrivals.now is None:
        return None
    pending = _unraised(state, [wait for wait in waits(state) if wait.live])
    return min((wait.deadline for wait in pending), default=None)


def raise_due(ledger: Ledger) -> None:
    """Each alert carries its deadline as its time, however late the record that reveals it."""
    state = ledger.state
    due = _unraised(state, [wait for wait in waits(state) if wait.is_due(state)])
    for wait in sorted(due, key=lambda wait: (wait.deadline, wait.kind, wait.subject)):
        item = wait.item
        ledger.emit(
            wait.type,
            id=event_id(state.mission, wait.key, ledger.state.seq),
            time=shown_time(state.clock(wait.live), wait.deadline),
            unit=wait.unit,
            units=item.unreported if isinstance(item, Notice) else None,
            ref=wait.ref,
            ref_turn=item.turn if item else None,
            what=item.what if item else None,
            where=item.where if item else None,
        )


def clear_ended(ledger: Ledger, finished: MissionState) -> None:
    """`finished` is the ledger's state as its record would leave it."""
    if raised := [notice for notice in ledger.state.timed if not notice.ended_by]:
        waiting = waiting_keys(finished, raised)
        for notice in raised:
            if notice.key not in waiting:
                cleared = event_id(ledger.state.mission, "cleared", notice.id, ledger.state.seq)
                ledger.follow_up("alert.cleared", notice, id=cleared, what=notice.type)
