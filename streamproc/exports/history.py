"""A whole mission, with the corrections of its log worked in."""

from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from streamproc.records.base import instant
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn

_CORRECTABLE = ("unit", "what", "where", "count")


class History:
    """`events` is the log as written. `standing` is what is left of it after corrections."""

    def __init__(self, mission: str, turns: Iterable[ParsedTurn], events: Iterable[Event]) -> None:
        self.mission = mission
        self.turns = {turn.turn: turn for turn in turns if turn.final}
        self.events = list(events)
        self.dismissed = {e.ref: e for e in self.events if e.type == "event.dismissed"}
        standing: dict[str | None, Event] = {}
        for event in self.events:
            if event.type == "event.corrected" and (old := standing.get(event.ref)):
                new = {f: getattr(event, f) for f in _CORRECTABLE if getattr(event, f) is not None}
                if event.same_as:
                    same_as = None if event.same_as == old.id else event.same_as
                    new |= {"same_as": same_as, "possibly_same_as": None}
                standing[old.id] = replace(old, **new)
            elif event.type == "order.continued" and (old := standing.get(event.ref)):
                standing[old.id] = replace(old, what=event.what, where=event.where)
            elif not event.type.startswith("event.") and event.id not in self.dismissed:
                standing[event.id] = event
        self.standing = list(standing.values())

    @property
    def period(self) -> tuple[datetime, datetime] | None:
        times = [turn.time for turn in self.turns.values() if turn.time]
        return (min(times, key=instant), max(times, key=instant)) if times else None

    def words(self, event: Event) -> str:
        turn = self.turns.get(event.turn or "")
        return turn.text[event.start : event.end] if turn else ""
