"""The state record: what users see of the mission stage's own state."""

from typing import Any

from streamproc.mission.state import MissionState
from streamproc.records.state import Item, Question, State, Task, UnitStatus


def board(state: MissionState) -> State:
    return State(
        mission=state.mission,
        seq=state.seq,
        closed=state.closed,
        time=state.time,
        units=tuple(
            UnitStatus(**_fields(s, UnitStatus)) for _, s in sorted(state.stations.items())
        ),
        tasks=tuple(
            Task(
                **_fields(task, Item),
                status=task.status,  # type: ignore[arg-type]
                ordered_by=task.opener if task.type == "task.ordered" else None,
            )
            for task in state.tasks
        ),
        findings=state.findings,
        questions=tuple(
            Question(**_fields(q, Item), asked_by=q.opener) for q in state.questions if q.is_open
        ),
        requests=state.requests,
        alerts=state.alerts,
    )


def _fields(source: object, kind: type[Item | UnitStatus]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in kind.__struct_fields__}
