"""Ends the tasks that are plainly over, by who does what and never by the words."""

from collections.abc import Collection

from streamproc.mission.interpret.hearing import Hearing
from streamproc.mission.ledger import Ledger
from streamproc.mission.state import MissionState, Task

_STATED = 0.4


def end_what_is_over(ledger: Ledger, heard: Hearing, ordered: Collection[str | None]) -> None:
    """`ordered` are the units that this turn gives an order."""
    state, events, speaker = ledger.state, ledger.events, heard.speaker
    is_over = any((event.type, event.what) == ("benchmark", "over") for event in events)
    evacuates = state.open_notices("evacuation") or any(
        e.type == "evacuation.closed" for e in events
    )
    out = {event.unit for event in events if event.type == "unit.outside"}
    commands = {event.unit for event in events if event.type == "command.taken"}
    at_work = {*ordered, *out, speaker if ordered else None} - {None}
    starter = speaker if heard.cue("task.started") >= _STATED else None
    moved = {*ordered, *out, *commands, starter} - {None}
    if not (is_over or moved or at_work):
        return

    def is_left(task: Task) -> bool:
        if task.unit in commands or (evacuates and task.unit in out):
            return True
        if task.type == "task.started":
            return task.unit in moved
        return task.unit in at_work and task.opener != speaker and _is_dispatch(state, task)

    for task in state.tasks:
        if task.is_open and (is_over or is_left(task)):
            ledger.follow_up("task.ended", task, heard.speech_of())
    for request in ledger.state.requests if is_over else ():
        ledger.follow_up("matter.closed", request, heard.speech_of())


def _is_dispatch(state: MissionState, task: Task) -> bool:
    """Whoever gives orders from above and has never had command sends units to the scene."""
    has_led = any(command.unit == task.opener for command in state.commands)
    return bool(state.commands) and state.role(task.opener) == "MC" and not has_led
