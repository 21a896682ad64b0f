"""The three stages in one process, sharing one encoder pass a turn."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import perf_counter

from msgspec.structs import replace

from streamproc.dialogue import repeats
from streamproc.dialogue import stage as dialogue
from streamproc.dialogue.state import DialogueState
from streamproc.errors import RecordError, StageError
from streamproc.frames.stage import Reader, Reading, with_frames
from streamproc.mission import stage as mission
from streamproc.mission.linking import Linker
from streamproc.mission.state import MissionState
from streamproc.model.parser import Model, Text
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn
from streamproc.records.turns import Control, Turn

SEEN_TABLE = """CREATE TABLE IF NOT EXISTS seen (
    mission TEXT, id TEXT, fingerprint BLOB, PRIMARY KEY (mission, id)) WITHOUT ROWID"""


@dataclass(frozen=True, slots=True)
class Mission:
    mission: MissionState
    dialogue: DialogueState = field(default_factory=DialogueState)


@dataclass(slots=True)
class Step:
    """One entry's way through the stages. `record` stays None for a repeat.

    `before` holds the steps that opened the mission, if this entry was its first.
    """

    entry: Turn | Control
    reading: Reading = field(default_factory=Reading)
    record: ParsedTurn | Control | None = None
    events: Sequence[Event] = ()
    error: RecordError | None = None
    seconds: dict[str, float] = field(default_factory=dict)
    before: Sequence["Step"] = ()


class Engine:
    """Seen ids go into `database`, so that memory stays flat. The caller commits it, or not.

    `opening` records, such as a roster, begin each new mission.
    """

    def __init__(
        self, model: Model, database: sqlite3.Connection, opening: Sequence[Control]
    ) -> None:
        self.model = model
        self.missions: dict[str, Mission] = {}
        self._linker = Linker(model.folder)
        self._database = database
        self._opening = opening
        self._reader = Reader(model)
        database.execute(SEEN_TABLE)

    def steps(self, entries: Sequence[Turn | Control]) -> Iterator[Step]:
        for step in self._read(entries):
            name = step.entry.mission
            if name not in self.missions:
                self.missions[name] = Mission(MissionState(mission=name))
                step.before = list(self.steps([replace(c, mission=name) for c in self._opening]))
            query = "SELECT fingerprint FROM seen WHERE mission = ? AND id = ?"
            seen = self._database.execute(query, (name, step.entry.id)).fetchone()
            self._apply(step, seen and seen[0])
            if self.missions[name].dialogue.closed:
                self._database.execute("DELETE FROM seen WHERE mission = ?", (name,))
            elif step.record and not repeats.is_partial(step.entry):
                row = name, step.entry.id, repeats.fingerprint(step.entry)
                self._database.execute("INSERT INTO seen VALUES (?, ?, ?)", row)
            yield step

    def replay(self, entry: Turn | Control) -> None:
        """Brings the state past an entry whose results are already stored."""
        self._apply(next(self._read([entry])), None)

    def _read(self, entries: Sequence[Turn | Control]) -> Iterator[Step]:
        readings = self._reader.read([Text(e.text) for e in entries if isinstance(e, Turn)])
        for entry in entries:
            reading = next(readings) if isinstance(entry, Turn) else Reading()
            yield (
                Step(entry, error=reading)
                if isinstance(reading, RecordError)
                else Step(entry, reading)
            )

    def _apply(self, step: Step, seen: bytes | None) -> None:
        if step.error:
            return
        name, started = step.entry.mission, perf_counter()
        known = self.missions[name]
        try:
            heard, record = dialogue.advance(
                known.dialogue, step.entry, seen, step.reading.passages, self.model
            )
            if record is None:
                return
            if isinstance(record, ParsedTurn):
                record = with_frames(record, step.reading.frames)
            step.record, parsed = record, perf_counter()
            self.missions[name] = Mission(known.mission, heard)
            state, step.events = mission.advance(known.mission, record, self._linker)
            self.missions[name] = Mission(state, heard)
        except Exception as error:
            step.error = StageError.of(error)
            return
        step.seconds = {
            "dialogue": step.reading.words_s + parsed - started,
            "frames": step.reading.roles_s,
            "mission": perf_counter() - parsed,
        }
