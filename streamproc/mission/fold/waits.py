"""What is waiting, and until when. It is worked out from the state, so no timer can go stale."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

import msgspec

from streamproc.mission.state import Item, MissionState, Notice, Station
from streamproc.records.scheme import BROADCAST

_seq = attrgetter("seq")


class Wait(msgspec.Struct, frozen=True):
    """It turns into the alert `kind` at `deadline`, on the clock that `live` names."""

    deadline: float
    kind: str
    subject: str
    since: float
    live: bool
    unit: str | None = None
    item: Item | None = None

    @property
    def type(self) -> str:
        return f"alert.{self.kind}"

    @property
    def key(self) -> str:
        return f"{self.kind} {self.subject} {self.since}"

    @property
    def ref(self) -> str | None:
        return self.item.id if self.item else None

    def is_due(self, state: MissionState) -> bool:
        now = state.clock(self.live).now
        return now is not None and self.deadline <= now


def waits(state: MissionState) -> list[Wait]:
    if state.arrivals.now is None and state.recording.now is None:
        return []
    times = state.times
    waiting: list[tuple[str, float, str, Item]] = [
        ("call_unanswered", times.call_unanswered, f"{c.opener}>{c.unit}@{c.channel}", c)
        for c in state.calls
        if c.status == "open"
    ]
    tasks = [task for task in state.tasks if task.is_open and task.unit != BROADCAST]
    for task in tasks:
        subject = f"{task.id}:{task.unit}"
        if task.status == "ordered":
            waiting.append(("order_unacknowledged", times.order_unacknowledged, subject, task))
        elif task.type == "task.ordered":
            waiting.append(("task_overdue", times.task_overdue, subject, task))
    for n in state.emergencies:
        if not n.ended_by and n.type == "mayday" and not n.answered_by:
            waiting.append(("mayday_unanswered", times.mayday_unanswered, n.id, n))
        if not n.ended_by and n.unreported:
            waiting.append(("evacuation_unreported", times.evacuation_unreported, n.id, n))
    found = [
        Wait(item.since + limit, kind, subject, item.since, item.live, item.unit, item)
        for kind, limit, subject, item in waiting
        if limit and item.since is not None
    ]
    busy = {task.unit for task in tasks if task.type == "task.ordered"}
    return found if _is_over(state) else [*found, *_silences(state, busy), *_roll_call(state)]


def waiting_keys(state: MissionState, alerts: Iterable[Notice]) -> set[str]:
    """Those of the waits that are of a kind with one of these alerts, and have not ended."""
    kinds = {alert.type.partition(".")[2] for alert in alerts}
    return {wait.key for wait in waits(state) if wait.kind in kinds}


def _is_over(state: MissionState) -> bool:
    """An order or an emergency after the end shows that the traffic goes on."""
    end = next((b.seq for b in state.benchmarks if b.what == "over"), None)
    return end is not None and all(i.seq < end for i in (*state.tasks[-1:], *state.emergencies))


def _roll_call(state: MissionState) -> Iterator[Wait]:
    """It is due once any unit has been inside for too long since it last had to answer."""
    checks = [
        max(filter(None, (side, s.latest("par"), *state.roll_calls[-1:])), key=_seq)
        for s in (state.stations.values() if state.times.par_due else ())
        if s.reports and (side := s.latest("unit")) and side.type == "unit.inside"
    ]
    oldest = min(checks, key=_seq, default=None)
    if oldest and oldest.since is not None:
        yield Wait(oldest.since + state.times.par_due, "par_due", "", oldest.since, oldest.live)


def _silences(state: MissionState, busy: set[str | None]) -> Iterator[Wait]:
    times, silence = state.times, feed_silence(state)
    # A recording that is loaded into a live mission has no say in whether its feed is silent.
    live = state.arrivals.heard_at is not None
    if times.feed_silent and (heard_at := state.clock(live).heard_at) is not None:
        yield Wait(heard_at + silence, "feed_silent", "", heard_at, live)
    raised = {notice.unit for notice in state.timed if notice.type == "alert.unit_silent"}
    tasked = {task.unit for task in state.tasks}
    for unit, station in state.stations.items() if times.unit_silent else ():
        clock = state.clock(station.live)
        if station.since is None or clock.heard_at is None:
            continue
        # A unit's silence counts only while others can be heard.
        deadline = max(station.since, clock.resumed_at or station.since) + times.unit_silent
        is_heeded = deadline < clock.heard_at + silence or unit in raised
        if is_heeded and _should_be_heard(station, busy=unit in busy, tasked=unit in tasked):
            yield Wait(deadline, "unit_silent", unit, station.since, station.live, unit)


def _should_be_heard(station: Station, *, busy: bool, tasked: bool) -> bool:
    if side := station.latest("unit"):
        return side.type == "unit.inside" or (busy and station.role != "MC")
    return station.role != "MC" and (busy or not (tasked or station.standing("status") == "ready"))


def feed_silence(state: MissionState) -> float:
    """Short enough to come before the units' own alerts, which it replaces."""
    limits = (state.times.feed_silent, state.times.unit_silent / 2)
    return min(filter(None, limits), default=float("inf"))
