"""Keeps the state bounded. A settled item makes room silently; losing any other is an event."""

from collections.abc import Iterator, Sequence
from itertools import islice

from streamproc.mission.fold import victims
from streamproc.mission.fold.items import AnyItem, Transitions, without
from streamproc.mission.state import Exchange, Item, MissionState, Notice, Sighting, Task
from streamproc.records.events import Event

LIMITS = {
    "calls": 24,
    "questions": 60,
    "tasks": 200,
    "findings": 200,
    "requests": 60,
    "emergencies": 60,
    "alerts": 60,
}
MAX_STATIONS = 300


def listed(state: MissionState) -> dict[str, Sequence[Item]]:
    return {name: getattr(state, name) for name in LIMITS}


def _worth(item: Item) -> int:
    """0 for what is settled; higher for what should be kept longest."""
    if isinstance(item, (Task, Exchange)):
        return item.is_open
    if isinstance(item, Notice):
        return 0 if item.ended_by else 1 + (item.type == "mayday")
    if isinstance(item, Sighting):
        return 2 if item.kind == "victim" else not item.cleared_by
    return 1


def _surplus(items: Sequence[AnyItem], limit: int) -> list[AnyItem]:
    if (count := len(items) - limit) <= 0:
        return []
    # The oldest are mostly settled, which spares weighing the rest.
    settled = list(islice((item for item in items[:-1] if not _worth(item)), count))
    return settled if len(settled) == count else sorted(items[:-1], key=_worth)[:count]


def crowded_out(state: MissionState) -> Iterator[tuple[str, Item]]:
    """The open items that have to go, each with the name of its list."""
    for name, items in listed(state).items():
        for item in _surplus(items, LIMITS[name]):
            if _worth(item):
                yield name, item


def drop_settled(state: MissionState) -> None:
    def kept(items: tuple[AnyItem, ...], name: str) -> tuple[AnyItem, ...]:
        gone = {id(item) for item in _surplus(items, LIMITS[name]) if not _worth(item)}
        return tuple([item for item in items if id(item) not in gone]) if gone else items

    state.calls, state.questions = kept(state.calls, "calls"), kept(state.questions, "questions")
    state.tasks, state.findings = kept(state.tasks, "tasks"), kept(state.findings, "findings")
    state.emergencies = kept(state.emergencies, "emergencies")
    state.alerts = kept(state.alerts, "alerts")


def remove(state: MissionState, id_: str) -> None:
    state.calls, state.questions = without(state.calls, id_), without(state.questions, id_)
    state.tasks, state.findings = without(state.tasks, id_), without(state.findings, id_)
    state.emergencies, state.alerts = without(state.emergencies, id_), without(state.alerts, id_)
    state.requests, state.met = without(state.requests, id_), without(state.met, id_)


def _drop(state: MissionState, event: Event) -> None:
    if event.ref is None:
        state.stations = {unit: s for unit, s in state.stations.items() if unit != event.unit}
        return
    for tally in victims.tallies_of(state.findings):
        if tally.id == event.ref:
            victims.add_tally(state, tally)
    other_shares = tuple(t for t in state.tasks if (t.id, t.unit) != (event.ref, event.unit))
    remove(state, event.ref)
    state.tasks = other_shares


TRANSITIONS: Transitions = {"alert.matter_dropped": _drop}
