"""The missions of a data folder. Entries are processed and stored in one transaction."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from streamproc.dialogue.state import DialogueState
from streamproc.errors import InputError
from streamproc.mission.state import MissionState
from streamproc.mission.stored import on_arrival_clock, read_state
from streamproc.model.parser import Model
from streamproc.records.base import from_dict, json_object, to_json
from streamproc.records.turns import Control, Turn
from streamproc.runtime.embedded.engine import Engine, Mission, Taken
from streamproc.runtime.seen import SeenTable
from streamproc.runtime.service.archive import (
    FORMAT_VERSION,
    Archive,
    add_events,
    add_record,
    remove_mission,
)
from streamproc.runtime.stages import Stages, Step

_SNAPSHOT_RECORDS = 100


class Store:
    """Use it from one thread at a time. After an `sqlite3.Error` it is as it was before."""

    def __init__(self, folder: Path, model: Model, opening: Sequence[Control]) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = FileLock(folder / "lock", thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout as error:
            raise InputError(f"another `streamproc serve` is using {folder}") from error
        self.archive = Archive(folder)
        self._database = self.archive.connect()
        self._stages = Stages(model)
        self._seen = SeenTable(self._database)
        self._engine = Engine(self._stages, self._seen, opening)
        self._snapshots: dict[str, int] = {}
        self._load()
        if self.archive.format < FORMAT_VERSION:
            try:
                self._upgrade()
            except sqlite3.Error as error:
                raise InputError(f"cannot bring {folder} to the new format: {error}") from error

    @property
    def missions(self) -> dict[str, Mission]:
        return self._engine.missions

    def read(self, entries: Sequence[Turn | Control]) -> Iterator[Step]:
        """Steps for `write`. It touches no state, so any thread may call it."""
        return self._engine.read(entries)

    def write(
        self, entries: Sequence[Turn | Control], begun: Iterator[Step] | None = None
    ) -> list[Step]:
        before = dict(self.missions), dict(self._snapshots)
        try:
            with self._database:
                steps = list(map(self._store, self._engine.take(entries, begun)))
                self._snapshot({entry.mission for entry in entries}, _SNAPSHOT_RECORDS)
        except sqlite3.Error:
            self._engine.missions, self._snapshots = before
            raise
        return steps

    def snapshot_all(self) -> None:
        """Leaves the next start nothing to replay."""
        with self._database:
            self._snapshot(self.missions, 1)

    def erase(self, name: str) -> None:
        with self._database:
            remove_mission(self._database, name)
            self._seen.forget(name)
        for known in (self.missions, self._snapshots):
            known.pop(name, None)

    def scrub(self) -> None:
        """Rewrites the files, in whose unused space deleted rows would live on."""
        self._database.execute("VACUUM")
        is_busy, *_ = self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if is_busy:
            raise sqlite3.OperationalError("another program is reading the database")

    def _store(self, taken: Taken) -> Step:
        for entry, step, _ in (*taken.opening, taken):
            if step.record:
                add_record(self._database, step.record, entry)
                add_events(self._database, step.events)
        return taken.step

    def _snapshot(self, names: Iterable[str], after_records: int) -> None:
        for name in names:
            known = self.missions[name]
            if known.dialogue.number - self._snapshots.get(name, 0) >= after_records:
                row = to_json(known.dialogue), to_json(known.mission), name
                self._database.execute(
                    "UPDATE missions SET dialogue = ?, mission = ? WHERE name = ?", row
                )
                self._snapshots[name] = known.dialogue.number

    def _load(self) -> None:
        rows = self._database.execute("SELECT name, dialogue, mission FROM missions")
        for name, dialogue, mission in rows.fetchall():
            known = Mission(MissionState(mission=name))
            if dialogue:
                known = Mission(
                    read_state(json_object(mission)),
                    from_dict(json_object(dialogue), DialogueState),
                )
            self._snapshots[name] = known.dialogue.number
            self.missions[name] = self._restored(name, known)

    def _upgrade(self) -> None:
        """Format 1's records have no arrival, so no restart may have to go through them again."""
        arrivals = self._database.execute("SELECT name, arrival_s FROM missions").fetchall()
        for name, arrival_s in arrivals:
            known = self.missions[name]
            self.missions[name] = Mission(
                on_arrival_clock(known.mission, arrival_s), known.dialogue
            )
        with self._database:
            self._snapshot(self.missions, 0)
            self._database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _restored(self, name: str, snapshot: Mission) -> Mission:
        archive, heard, state = self.archive, snapshot.dialogue, snapshot.mission
        records = archive.records_after(name, heard.number)
        return Mission(
            self._stages.restore(state, records, archive.events_after(name, state.seq)),
            self._stages.rehear(heard, archive.entries_after(name, heard.number), records),
        )
