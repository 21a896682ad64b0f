"""Alerts, and what all emergencies share: how they open and end."""

from dataclasses import replace

from streamproc.mission.fold.items import Transitions, changed, opened, opening
from streamproc.mission.fold.waits import waiting_keys, waits
from streamproc.mission.state import MissionState, Notice
from streamproc.records.events import Event


def _notice(state: MissionState, event: Event) -> Notice:
    return Notice(**opened(state, event), type=event.type, ref=event.ref, unreported=event.units)


def declare(state: MissionState, event: Event) -> None:
    """Opens an emergency, or adds its news to the one that it repeats."""

    def repeated(known: Notice) -> Notice:
        known = replace(known, called_again=known.called_again or event.turn != known.turn)
        return replace(known, what=event.what or known.what, where=event.where or known.where)

    if any(known.id == event.same_as for known in state.open_notices(event.type)):
        state.emergencies = changed(state.emergencies, event.same_as, repeated)
    else:
        state.emergencies += (replace(_notice(state, event), not_out=event.units),)


def end(state: MissionState, event: Event) -> None:
    """A timed alert stays while its cause does, or it would be raised again."""

    def ended(notice: Notice) -> Notice:
        return replace(notice, ended_by=event.id)

    state.emergencies = changed(state.emergencies, event.ref, ended)
    state.timed = changed(state.timed, event.ref, ended)
    state.alerts = changed(state.alerts, event.ref, ended)


def _raise(state: MissionState, event: Event) -> None:
    state.alerts += (_notice(state, event),)


def _raise_timed(state: MissionState, event: Event) -> None:
    notice = replace(_notice(state, event), turn=event.ref_turn)
    for wait in waits(state):
        is_its = wait.unit == event.unit and (wait.type, wait.ref) == (event.type, event.ref)
        if is_its and wait.is_due(state):
            notice = replace(notice, key=wait.key, since=wait.deadline, live=wait.live)
    state.timed += (notice,)


def forget_ended(state: MissionState) -> None:
    if ended := [notice for notice in state.timed if notice.ended_by]:
        waiting = waiting_keys(state, ended)
        state.timed = tuple(n for n in state.timed if not n.ended_by or n.key in waiting)


def undo(state: MissionState, id_: str) -> None:
    def before(notice: Notice) -> Notice:
        return replace(notice, ended_by=None) if notice.ended_by == id_ else notice

    state.emergencies = tuple(map(before, state.emergencies))
    state.alerts = tuple(map(before, state.alerts))


TRANSITIONS: Transitions = {
    **dict.fromkeys(opening("alerts"), _raise),
    **dict.fromkeys(opening("timed"), _raise_timed),
    "alert.real_emergency": declare,
    "alert.cleared": end,
}
