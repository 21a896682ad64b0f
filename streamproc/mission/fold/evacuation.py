"""An evacuation, and the units that it still waits for."""

from collections.abc import Callable
from dataclasses import replace

from streamproc.mission.fold import alerts
from streamproc.mission.fold.items import Transitions
from streamproc.mission.state import MissionState, Notice
from streamproc.records.events import Event
from streamproc.records.scheme import BROADCAST

_MAX_LISTED_UNITS = 300


def units_at_risk(state: MissionState, speaker: str | None) -> tuple[str, ...]:
    """Whoever is inside, and all others but command, the speaker and those who are known to be out.

    A unit that came out may have gone back in unheard, if it has had a task since.
    """

    def is_at_risk(unit: str) -> bool:
        side = state.station(unit).latest("unit")
        if side is None:
            # A chief who has been given work may be doing it inside.
            is_at_work = any(t.unit == unit and t.is_open for t in state.tasks)
            return unit not in (speaker, state.command) and (state.role(unit) != "MC" or is_at_work)
        has_worked = (t.unit == unit and (t.is_open or t.seq > side.seq) for t in state.tasks)
        return side.type == "unit.inside" or any(has_worked)

    known = {*state.roster, *state.stations, *(t.unit for t in state.tasks if t.is_open and t.unit)}
    # The mission's own units come first, if a large roster has to be cut.
    ranked = sorted(known - {BROADCAST}, key=lambda unit: (unit not in state.stations, unit))
    return tuple(sorted([*filter(is_at_risk, ranked)][:_MAX_LISTED_UNITS]))


def _change(state: MissionState, change: Callable[[Notice], Notice]) -> None:
    state.emergencies = tuple(
        [change(n) if n.type == "evacuation" and not n.ended_by else n for n in state.emergencies]
    )


def _less(units: tuple[str, ...] | None, unit: str | None) -> tuple[str, ...]:
    return tuple(other for other in units or () if other != unit)


def hear(state: MissionState, unit: str | None) -> None:
    def heard(order: Notice) -> Notice:
        left = _less(order.unreported, unit)
        return order if left == order.unreported else replace(order, unreported=left)

    _change(state, heard)


def wait_for(state: MissionState, unit: str | None) -> None:
    if unit:
        _change(state, lambda n: replace(n, not_out=tuple(sorted({*(n.not_out or ()), unit}))))


def follow_side(state: MissionState, unit: str | None) -> None:
    (count_out if state.station(unit).inside is False else wait_for)(state, unit)


def _go_in(state: MissionState, event: Event) -> None:
    """What is read from an amended turn may be older than what is known of the unit."""
    (wait_for if event.as_of is None else follow_side)(state, event.unit)


def count_out(state: MissionState, unit: str | None) -> None:
    hear(state, unit)
    _change(state, lambda order: replace(order, not_out=_less(order.not_out, unit)))


def _come_out(state: MissionState, event: Event) -> None:
    follow_side(state, event.unit)


TRANSITIONS: Transitions = {
    "evacuation": alerts.declare,
    "evacuation.closed": alerts.end,
    "unit.inside": _go_in,
    "mayday": _go_in,
    "par.short": _go_in,
    "unit.outside": _come_out,
}
