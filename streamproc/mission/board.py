"""The state record: what users see of the mission stage's own state."""

from typing import Any, TypeVar

from streamproc.mission.state import Matter, MissionState, Station
from streamproc.mission.victims import count_victims
from streamproc.records.base import instant
from streamproc.records.state import (
    Alert,
    Finding,
    Item,
    Question,
    Request,
    State,
    Task,
    UnitStatus,
)

_Shown = TypeVar("_Shown", bound=Item)
_URGENT_FIRST = ("mayday", "alert.real_emergency", "evacuation", "alert.mayday_unanswered")


def board(state: MissionState) -> State:
    def show(kind: type[_Shown], item: Item, **fields: Any) -> _Shown:
        if "age_s" in kind.__struct_fields__ and state.time and item.time:
            fields["age_s"] = max(0, round(instant(state.time) - instant(item.time), 1))
        own = {name: getattr(item, name) for name in kind.__struct_fields__ if hasattr(item, name)}
        return kind(**own | fields)

    alerts = [n for n in (*state.emergencies, *state.alerts, *state.timed) if not n.ended_by]
    alerts.sort(key=lambda alert: (*_URGENT_FIRST, alert.type).index(alert.type))
    tasks = [task for task in state.tasks if task.status != "shared"]
    current = {task.unit: task for task in sorted(tasks, key=lambda t: t.touched) if task.is_open}
    in_trouble = {alert.unit for alert in alerts if alert.type == "mayday"}
    stations = {unit: Station(role=role) for unit, role in state.roster.items()} | state.stations
    return State(
        mission=state.mission,
        seq=state.seq,
        closed=state.closed,
        time=state.time,
        victims=count_victims(state.findings, state.earlier_victims),
        units=tuple(
            _unit(unit, station, current.get(unit), unit in in_trouble)
            for unit, station in sorted(stations.items())
        ),
        tasks=tuple(
            show(Task, task, ordered_by=task.opener if task.type == "task.ordered" else None)
            for task in tasks
        ),
        findings=tuple(show(Finding, finding) for finding in state.findings),
        questions=tuple(show(Question, q, asked_by=q.opener) for q in state.questions if q.is_open),
        requests=tuple(show(Request, request) for request in state.requests),
        alerts=tuple(show(Alert, alert) for alert in alerts),
    )


def _unit(unit: str, station: Station, task: Matter | None, in_trouble: bool) -> UnitStatus:
    working = task is not None and task.status != "ordered" and station.status != "problem"
    return UnitStatus(
        unit=unit,
        role=station.role,
        status="mayday" if in_trouble else "working" if working else station.status,
        position=station.position,
        task=task.what if task else None,
        task_id=task.id if task else None,
        last_heard=station.last_heard,
        last_turn=station.last_turn,
    )
