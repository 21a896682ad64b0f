"""A mission's transcript as the board shows it: each turn as it stands, with its events.

An index in memory follows the archive, so that a search or an old page reads only what it shows.
"""

import asyncio
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from streamproc.mission.strikes import Strikes
from streamproc.model.words import fold
from streamproc.records.base import from_dict, json_object
from streamproc.records.event_types import CORRECTING
from streamproc.records.events import Event, event_id
from streamproc.records.frames import ParsedTurn
from streamproc.records.turns import Standing
from streamproc.runtime.service.archive import Archive
from streamproc.runtime.service.base import Service

PAGE = 60
_SLICE = 250
_KEPT_CHANGES = 2000
_KEPT_MISSIONS = 8
_LONG_EVENTS = 2000
_FOLLOW_S = 2


class _Addressed(msgspec.Struct):
    addressee: str | None = None


class _Turn(msgspec.Struct):
    turn: str
    text: str
    id: str | None = None
    speaker: str | None = None
    channel: str | None = None
    utterances: tuple[_Addressed, ...] = ()


class _Event(msgspec.Struct, gc=False):
    type: str
    turn: str | None = None
    ref: str | None = None
    correction: str | None = None


_TURN, _EVENT = msgspec.json.Decoder(_Turn), msgspec.json.Decoder(_Event)


class _Version(msgspec.Struct, frozen=True, gc=False):
    number: int
    amended_by: str | None
    words: str
    units: tuple[str | None, ...]
    channel: str | None


class _Line(msgspec.Struct, gc=False):
    place: int
    turn: str
    versions: tuple[_Version, ...]
    shown: _Version


@dataclass(frozen=True)
class Query:
    """Every one of `words` must occur. `unit` spoke or was spoken to."""

    words: str = ""
    unit: str = ""
    channel: str = ""


class Lines:
    """`changes` counts the changes to any line. Use it from the event loop alone."""

    def __init__(self, archive: Archive, mission: str) -> None:
        self._archive, self._mission = archive, mission
        self._number = self._seq = self.changes = 0
        self._lines: list[_Line] = []
        self._by_turn: dict[str, _Line] = {}
        self._amended: dict[str | None, _Line] = {}
        self._events: dict[str, list[int]] = {}
        self._changed: deque[str | None] = deque(maxlen=_KEPT_CHANGES)
        self.strikes = Strikes()
        self.channels: dict[str, None] = {}

    async def catch_up(self) -> None:
        """In slices, so that a long mission holds up no live turn."""
        while self._read_turns() + self._read_events() >= _SLICE:
            await asyncio.sleep(0)

    def _read_turns(self) -> int:
        rows = self._archive.spoken(self._mission, self._number, _SLICE)
        for self._number, record in rows:
            turn = _TURN.decode(record)
            units = (turn.speaker, *(utterance.addressee for utterance in turn.utterances))
            amended_by = event_id(self._mission, turn.id, 0) if turn.id else None
            words = fold(f"{turn.speaker or ''} {turn.text}")
            version = _Version(self._number, amended_by, words, units, turn.channel)
            if (line := self._by_turn.get(turn.turn)) is None:
                line = self._by_turn[turn.turn] = _Line(len(self._lines), turn.turn, (), version)
                self._lines.append(line)
            line.versions = (*line.versions, version) if amended_by else (version,)
            line.shown = self._version(line) if amended_by else version
            if amended_by:
                self._amended[amended_by] = line
            if turn.channel:
                self.channels[turn.channel] = None
            self._touch(turn.turn)
        return len(rows)

    def _read_events(self) -> int:
        rows = self._archive.events(self._mission, self._seq, _SLICE)
        for self._seq, record in rows:
            event = _EVENT.decode(record)
            if event.turn:
                self._events.setdefault(event.turn, []).append(self._seq)
                self._touch(event.turn)
            if event.correction or event.type in CORRECTING:
                self.strikes.add(from_dict(json_object(record), Event))
                # Any line may hold a reply that falls, or stands again, with this.
                self._touch(None)
            if event.type == "event.undone" and (line := self._amended.get(event.ref)):
                line.shown = self._version(line)
        return len(rows)

    def _touch(self, turn: str | None) -> None:
        self.changes += 1
        self._changed.append(turn)

    def changed_since(self, changes: int) -> tuple[list[dict[str, Any]], bool]:
        """The latest lines that have changed, and whether others may have too."""
        missed = self.changes - changes
        turns = set(islice(reversed(self._changed), missed))
        lines = [self._by_turn[turn] for turn in turns if turn and turn in self._by_turn]
        if missed > len(self._changed) or len(lines) > PAGE:
            return self._shown(self._lines[-PAGE:]), True
        return self._shown(sorted(lines, key=lambda line: line.place)), None in turns

    def _version(self, line: _Line) -> _Version:
        undone = self.strikes.undone
        return next(
            (v for v in line.versions[:0:-1] if v.amended_by not in undone), line.versions[0]
        )

    def find(self, query: Query, before: int | None, latest: int) -> dict[str, Any]:
        """The latest lines that match and lie before a place, with the number of all that match."""
        found = self._matching(query)
        earlier = found if before is None else [line for line in found if line.place < before]
        page = earlier[max(len(earlier) - latest, 0) :]
        return {
            "lines": self._shown(page),
            "found": len(found),
            "earlier": len(earlier) - len(page),
        }

    def _matching(self, query: Query) -> Sequence[_Line]:
        found = self._lines
        if query.channel:
            found = [line for line in found if line.shown.channel == query.channel]
        if query.unit:
            found = [line for line in found if query.unit in line.shown.units]
        for word in set(fold(query.words).split()):
            found = [line for line in found if word in line.shown.words]
        return found

    def line(self, turn: str) -> dict[str, Any] | None:
        return self._shown([self._by_turn[turn]])[0] if turn in self._by_turn else None

    def _record(self, version: _Version) -> bytes:
        return self._archive.spoken(self._mission, version.number - 1, 1)[0][1]

    def _events_of(self, turn: str) -> list[Event]:
        rows = (self._archive.events(self._mission, s - 1, 1) for s in self._events.get(turn, ()))
        return [msgspec.json.decode(found[0][1], type=Event) for found in rows]

    def _shown(self, lines: Iterable[_Line]) -> list[dict[str, Any]]:
        return [
            {
                "place": line.place,
                "turn": msgspec.Raw(self._record(version := line.shown)),
                "amended_by": version.amended_by,
                "original": version.amended_by and msgspec.Raw(self._record(line.versions[0])),
                "events": [
                    {"id": e.id, "type": e.type, "struck": bool(self.strikes.struck_by(e))}
                    for e in self._events_of(line.turn)
                    if e.type not in CORRECTING
                    and (e.by or e.correction == version.amended_by)
                    and e.correction not in self.strikes.undone
                ],
            }
            for line in lines
        ]

    def standing(self, turn: str) -> Standing | None:
        """What an amendment needs to know of a turn, however old."""
        if turn not in self._by_turn:
            return None
        record = json_object(self._record(self._by_turn[turn].shown))
        parsed = from_dict(record | {"kind": "turn"}, ParsedTurn)
        read = [event for event in self._events_of(turn) if event.model]
        return Standing(
            text=parsed.text,
            speaker=parsed.speaker if parsed.speaker_source != "callsign" else None,
            to=parsed.to,
            channel=parsed.channel,
            time=parsed.time,
            meta=parsed.meta,
            seq=read[0].seq - 1 if read else self._seq_before(turn),
            events=tuple(
                event.id
                for event in read
                if event.correction not in self.strikes.undone
                and not self.strikes.dismissal(event.id)
            ),
        )

    def _seq_before(self, turn: str) -> int:
        earlier = reversed(self._lines[: self._by_turn[turn].place])
        return next(
            (self._events[line.turn][0] for line in earlier if line.turn in self._events), 0
        )


class Transcripts:
    """The lines of the missions that an open board holds, that were last looked at, or are long."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._held: WeakValueDictionary[str, Lines] = WeakValueDictionary()
        self._latest: deque[Lines] = deque(maxlen=_KEPT_MISSIONS)
        self._followed: list[Lines] = []

    async def of(self, mission: str) -> Lines:
        if (lines := self._held.get(mission)) is None:
            lines = self._held[mission] = Lines(self._archive, mission)
            self._latest.append(lines)
        await lines.catch_up()
        return lines

    async def follow_long(self, service: Service) -> None:
        """Keeps the longest missions' lines up to date, so that no board has to wait for them."""
        changed = asyncio.Event()
        service.watch(None, changed)
        await service.caught_up.wait()
        while True:
            changed.clear()
            sizes = {mission: self._archive.last_seq(mission) for mission in service.missions()}
            long = (mission for mission, size in sizes.items() if size >= _LONG_EVENTS)
            self._followed = [
                await self.of(mission)
                for mission in nlargest(_KEPT_MISSIONS, long, key=sizes.__getitem__)
                if mission in service.missions()
            ]
            await asyncio.sleep(_FOLLOW_S)
            await changed.wait()

    def forget(self, mission: str) -> None:
        if (lines := self._held.pop(mission, None)) and lines in self._latest:
            self._latest.remove(lines)
