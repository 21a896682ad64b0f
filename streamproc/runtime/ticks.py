"""Turns wall-clock silence into tick records, so that the stages themselves need no clock."""

from datetime import timedelta

from streamproc.mission.state import MissionState
from streamproc.mission.timers import next_deadline
from streamproc.records.base import instant
from streamproc.records.turns import Tick


def due_tick(state: MissionState, silent_s: float) -> Tick | None:
    """A tick, if an alert is due `silent_s` after the mission's last turn arrived.

    Its id follows from the alert, so writing it twice does no harm.
    """
    deadline = next_deadline(state)
    if deadline is None or state.heard_at is None or state.time is None:
        return None
    if state.heard_at + silent_s < deadline + 0.001:
        return None
    time = state.time + timedelta(seconds=state.heard_at + silent_s - instant(state.time))
    name = f"tick:{state.last_turn}:{deadline}"
    return Tick(mission=state.mission, id=name, time=time, after=state.last_turn)
