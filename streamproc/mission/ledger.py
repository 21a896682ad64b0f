"""The work of one record: the events written so far, and the state that they lead to."""

from datetime import datetime
from typing import Any, TypeVar

from msgspec.structs import replace

from streamproc.mission.speech import Speech
from streamproc.mission.state import Matter, MissionState, Notice, Sighting, Station
from streamproc.mission.victims import count_victims
from streamproc.records.base import instant
from streamproc.records.events import Event, event_id
from streamproc.records.frames import ParsedTurn
from streamproc.records.state import Item
from streamproc.records.turns import Control, Correction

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

_Item = TypeVar("_Item", bound=Item)


class Ledger:
    """It never changes the state that it was given. `speech` is the utterance in hand."""

    def __init__(self, state: MissionState, record: ParsedTurn | Control) -> None:
        self.state = replace(state, number=record.number)
        self.events: list[Event] = []
        self.speech: Speech | None = None
        self._record = record
        self._places = 0

    @property
    def now(self) -> float | None:
        return instant(self.state.time) if self.state.time else None

    def set(self, **fields: Any) -> None:
        self.state = replace(self.state, **fields)

    def pass_time(self, time: datetime | None) -> None:
        self.set(time=max(filter(None, (self.state.time, time)), key=instant, default=None))

    def begin(self, speech: Speech) -> None:
        self.speech = speech
        self.set(utterances=self.state.utterances + 1)

    def emit(self, kind: str, **fields: Any) -> Event:
        """Writes an event that points to the words, or the person, that it came from."""
        record = self._record
        source: dict[str, Any] = {"time": record.time}
        if self.speech:
            turn, utterance = self.speech.turn, self.speech.utterance
            source |= {"turn": turn.turn, "channel": turn.channel, "model": turn.model}
            source |= {"speaker": turn.speaker, "addressee": utterance.addressee}
            source |= {"start": utterance.start, "end": utterance.end}
        elif isinstance(record, Correction):
            source |= {"by": record.by, "note": record.note}
        if "id" not in fields:
            # Timed alerts take no place, so a turn's ids are the same with and without ticks.
            name = record.turn if isinstance(record, ParsedTurn) else record.id
            source["id"] = event_id(record.mission, name, self._places)
            self._places += 1
        self.set(seq=self.state.seq + 1)
        event = Event(mission=record.mission, seq=self.state.seq, type=kind, **source | fields)
        self.events.append(event)
        return event

    def follow_up(self, kind: str, item: Item, **fields: Any) -> Event:
        about = {"unit": item.unit, "what": item.what, "where": item.where}
        return self.emit(kind, ref=item.id, ref_turn=item.turn, **about | fields)

    def add(self, name: str, item: Item) -> None:
        """A full list loses a settled item if it has one. Losing any other is announced."""
        items = [*getattr(self.state, name), item]
        if len(items) > LIMITS[name]:
            dropped = min(items[:-1], key=_worth)
            items.remove(dropped)
            if _worth(dropped):
                self.follow_up("alert.matter_dropped", dropped, note=f"over {LIMITS[name]} {name}")
            if isinstance(dropped, Sighting):
                self.set(earlier_victims=count_victims([dropped], self.state.earlier_victims))
        self.set(**{name: tuple(items)})

    def update(self, name: str, item: _Item, **changes: Any) -> _Item:
        """Changes the stored item with this one's id and unit."""
        items: list[_Item] = list(getattr(self.state, name))
        for place in reversed(range(len(items))):
            if items[place].id == item.id and items[place].unit == item.unit:
                item = items[place] = replace(items[place], **changes)
                break
        self.set(**{name: tuple(items)})
        return item

    def clear_alert(self, alert: Notice) -> None:
        self.follow_up("alert.cleared", alert, what=alert.type)
        self.remove("alerts", alert.id)

    def remove(self, name: str, id_: str | None) -> None:
        self.set(**{name: tuple(item for item in getattr(self.state, name) if item.id != id_)})

    def update_station(self, unit: str | None, **changes: Any) -> None:
        if unit:
            stations = dict(self.state.stations)
            station = replace(stations.pop(unit, Station()), **changes)
            if len(stations) >= MAX_STATIONS:
                del stations[dropped := next(iter(stations))]
                self.emit("alert.matter_dropped", unit=dropped, note=f"over {MAX_STATIONS} units")
            self.set(stations=stations | {unit: station})


def item_fields(event: Event) -> dict[str, Any]:
    return {name: getattr(event, name) for name in Item.__struct_fields__}


def _worth(item: Item) -> int:
    """0 for what is settled; higher for what should be kept longest."""
    if isinstance(item, Matter):
        return item.is_open
    if isinstance(item, Notice):
        return 0 if item.ended_by else 1 + (item.type == "mayday")
    if isinstance(item, Sighting):
        return 0 if item.cleared_by else 1 + (item.kind == "victim")
    return 1
