"""The three stages in one process, sharing one encoder pass a turn."""

import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import msgspec

from streamproc.dialogue import repeats
from streamproc.dialogue import stage as dialogue
from streamproc.dialogue.state import DialogueState
from streamproc.errors import RecordError
from streamproc.frames.stage import find_frames, with_frames
from streamproc.mission.board import board
from streamproc.mission.linking import Linker
from streamproc.mission.stage import advance
from streamproc.mission.state import MissionState
from streamproc.model.parser import Model, Passage
from streamproc.records.base import from_dict
from streamproc.records.events import Event
from streamproc.records.frames import Frame, ParsedTurn
from streamproc.records.state import State
from streamproc.records.turns import (
    DEFAULT_MISSION,
    AlertTimes,
    Control,
    Roster,
    Settings,
    Turn,
    Unit,
    read_entry,
)
from streamproc.transcripts.roster import read_roster

Input = str | Mapping[str, Any] | Turn | Control
_Reading = tuple[list[Passage], list[tuple[Frame, ...]]]

_BATCH = 64
_MAX_THREADS = 4


@dataclass(frozen=True, slots=True)
class Result:
    """What one input gave. `frames` is None for a repeat, a control record or a rejected input."""

    frames: ParsedTurn | None = None
    events: tuple[Event, ...] = ()
    error: RecordError | None = None


@dataclass(slots=True)
class _Mission:
    mission: MissionState
    dialogue: DialogueState = field(default_factory=DialogueState)
    seen: dict[str, bytes] = field(default_factory=dict)


class Pipeline:
    """Turns in, frames and events out. Use it from one thread at a time.

    `roster` is a CSV file or a list of units, and `alerts` gives seconds by the alert's name; both
    apply to every mission. `model` is a model folder. `mission` is that of turns which name none.
    """

    def __init__(
        self,
        *,
        roster: str | os.PathLike[str] | Iterable[Unit] = (),
        model: str | os.PathLike[str] | Model | None = None,
        mission: str = DEFAULT_MISSION,
        alerts: Mapping[str, float] | None = None,
    ) -> None:
        units = read_roster(roster) if isinstance(roster, str | os.PathLike) else tuple(roster)
        self._opening: list[Control] = [Roster(id="opening:roster", units=units)] if units else []
        if alerts:
            times = from_dict(dict(alerts), AlertTimes)
            self._opening.append(Settings(id="opening:settings", alerts=times))
        self.model = model if isinstance(model, Model) else Model(model)
        self._linker = Linker(self.model.folder)
        self._default_mission = mission
        self._missions: dict[str, _Mission] = {}
        self._inputs = 0

    @property
    def missions(self) -> list[str]:
        return list(self._missions)

    def state(self, mission: str | None = None) -> State:
        """The units, tasks, findings and open matters of a mission, as of its last turn."""
        name = mission or self._default_mission
        known = self._missions.get(name)
        return board(known.mission if known else MissionState(mission=name))

    def process(self, turn: Input) -> Result:
        """Takes a text, a `Turn` or its fields. Raises `RecordError` if it cannot be used."""
        entry = self._check(turn)
        result = self._apply(entry, self._read(entry))
        if result.error:
            raise result.error
        return result

    def process_many(self, turns: Iterable[Input | RecordError]) -> Iterator[Result]:
        """A result for each input, in order; a bad input gives one with `error` set.

        It reads ahead to use every core, so give live turns to `process` instead. The records are
        the same either way.
        """
        if isinstance(turns, str):
            raise TypeError("process_many takes a list of turns; give one text to process")
        entries = map(self._check, turns)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as threads:
            while batch := list(islice(entries, _BATCH)):
                readings = (threads.map if len(batch) > 1 else map)(self._read, batch)
                yield from map(self._apply, batch, readings)

    def _check(self, turn: Input | RecordError) -> Turn | Control | RecordError:
        self._inputs += 1
        if isinstance(turn, RecordError):
            return turn
        if isinstance(turn, Turn | Control):
            fields = msgspec.to_builtins(turn)
        elif isinstance(turn, str | Mapping):
            fields = {"text": turn} if isinstance(turn, str) else dict(turn)
        else:
            return RecordError(f"a turn is a text, a dict or a Turn, not {type(turn).__name__}")
        try:
            return read_entry(fields, mission=self._default_mission, id=f"turn:{self._inputs}")
        except RecordError as error:
            return error

    def _read(self, entry: Turn | Control | RecordError) -> _Reading:
        """The part of the work that needs no state, and so can run ahead."""
        passages = self.model.read(entry.text) if isinstance(entry, Turn) else []
        return passages, find_frames(passages, self.model)

    def _apply(self, entry: Turn | Control | RecordError, reading: _Reading) -> Result:
        if isinstance(entry, RecordError):
            return Result(error=entry)
        if entry.mission not in self._missions:
            self._missions[entry.mission] = _Mission(MissionState(mission=entry.mission))
            for control in self._opening:
                self._apply(msgspec.structs.replace(control, mission=entry.mission), ([], []))
        known, (passages, frames) = self._missions[entry.mission], reading
        try:
            heard, record = dialogue.advance(
                known.dialogue, entry, known.seen, passages, self.model
            )
        except RecordError as error:
            return Result(error=error)
        if record is None:
            return Result()
        if isinstance(record, ParsedTurn):
            record = with_frames(record, frames)
        known.dialogue = heard
        if heard.closed:
            known.seen.clear()
        elif not repeats.is_partial(entry):
            known.seen[entry.id] = repeats.fingerprint(entry)
        try:
            known.mission, events = advance(known.mission, record, self._linker)
        except RecordError as error:
            return Result(error=error)
        return Result(record if isinstance(record, ParsedTurn) else None, tuple(events))
