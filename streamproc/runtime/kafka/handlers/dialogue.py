"""The dialogue stage over one partition's turns."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from streamproc.dialogue import repeats
from streamproc.dialogue import stage as dialogue
from streamproc.dialogue.state import DialogueState
from streamproc.errors import RecordError
from streamproc.frames.stage import Reading
from streamproc.model.parser import Text
from streamproc.records.base import Record, from_dict, to_json
from streamproc.records.frames import ParsedTurn
from streamproc.records.turns import Turn
from streamproc.runtime.kafka import wire
from streamproc.runtime.kafka.handlers.base import Changes, Handler, Shared, stored_under
from streamproc.runtime.kafka.topics import partition_of
from streamproc.runtime.kafka.wire import Message, Outgoing

_SHARED_PASSES = 8192


class SeenIds(Record, frozen=True, kw_only=True):
    """The ids that one checkpoint adds for a mission, each with its record's fingerprint."""

    mission: str
    ids: dict[str, bytes]


class DialogueHandler(Handler):
    stage, sink = "dialogue", "utterances"

    def __init__(self, shared: Shared, partition: int, stored: dict[str, bytes]) -> None:
        super().__init__(shared, partition, stored)
        self._states = {
            key.removeprefix("mission/"): from_dict(fields, DialogueState)
            for key, fields in stored_under(stored, "mission/")
        }
        self._seen: dict[str, dict[str, bytes]] = defaultdict(dict)
        self._seen_keys: dict[str, list[str]] = defaultdict(list)
        self._unsaved: dict[str, dict[str, bytes]] = {}
        for key, fields in stored_under(stored, "seen/"):
            seen = from_dict(fields, SeenIds)
            self._seen[seen.mission] |= seen.ids
            self._seen_keys[seen.mission].append(key)

    def _decode(self, message: Message) -> Any:
        return wire.read_turn(message)

    def _needs_frames(self) -> bool:
        return self._shared.shares_passes

    def _text(self, record: Any) -> Text | None:
        return Text(record.text) if isinstance(record, Turn) else None

    def _apply(
        self, message: Message, entry: Any, reading: Reading | RecordError
    ) -> Iterator[Outgoing]:
        if isinstance(reading, RecordError):
            raise reading
        home = partition_of(entry.mission, self._shared.partitions)
        if home != self._partition:
            # Another partitioner placed it. Its id is now fixed, so a second copy is a repeat.
            yield wire.outgoing("turns", entry, home, wire.carried_headers(message))
            return
        state = self._states.get(entry.mission) or DialogueState()
        seen = self._seen[entry.mission]
        state, record = dialogue.advance(
            state, entry, seen.get(entry.id), reading.passages, self._shared.reader.model
        )
        if record is None:
            return
        outgoing = self._pass_on(message, record)
        self._states[entry.mission] = state
        unsaved = self._unsaved.setdefault(entry.mission, {})
        if not repeats.is_partial(entry):
            seen[entry.id] = unsaved[entry.id] = repeats.fingerprint(entry)
        if self._shared.shares_passes and isinstance(record, ParsedTurn):
            passes = self._shared.passes
            passes[record.mission, record.number, record.text] = Reading(frames=reading.frames)
            if len(passes) > _SHARED_PASSES:
                passes.popitem(last=False)
        yield outgoing

    def take_changes(self) -> tuple[Changes, list[Outgoing]]:
        changes: Changes = {}
        for name, ids in self._unsaved.items():
            state = self._states[name]
            changes[f"mission/{name}"] = to_json(state)
            if state.closed:
                self._seen.pop(name, None)
                changes |= dict.fromkeys(self._seen_keys.pop(name, ()))
            elif ids:
                key = f"seen/{state.number}/{name}"
                self._seen_keys[name].append(key)
                changes[key] = to_json(SeenIds(mission=name, ids=ids))
        self._unsaved = {}
        return changes, []
