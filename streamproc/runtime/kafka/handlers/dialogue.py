"""The dialogue stage over one partition's turns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from streamproc.dialogue.state import DialogueState
from streamproc.model.parser import Text
from streamproc.records.base import from_dict, to_json
from streamproc.records.frames import ParsedTurn
from streamproc.records.turns import Control
from streamproc.runtime.kafka import wire
from streamproc.runtime.kafka.handlers.base import Changes, Handler, Shared, cut_text, stored_under
from streamproc.runtime.kafka.handlers.recent_ids import RecentIds
from streamproc.runtime.kafka.topics import partition_of
from streamproc.runtime.kafka.wire import Message, Outgoing
from streamproc.runtime.stages import Step, as_stored, text_of

# For each partition. The stages take turns, so the frames stage stays a few batches behind at most.
_SHARED_PASSES = 4096


class DialogueHandler(Handler):
    stage, sink = "dialogue", "utterances"

    def __init__(self, shared: Shared, partition: int, stored: dict[str, bytes]) -> None:
        super().__init__(shared, partition, stored)
        self._states = {
            key.removeprefix("mission/"): from_dict(fields, DialogueState)
            for key, fields in stored_under(stored, "mission/")
        }
        self._seen = RecentIds(stored)
        self._unsaved: set[str] = set()
        self._ahead: dict[tuple[str, int], ParsedTurn | Control] = {}

    def _follow(self, written: Message) -> None:
        record = wire.read_numbered(written)
        if record.number > self._states.get(record.mission, DialogueState()).number:
            self._ahead[record.mission, record.number] = record

    def _decode(self, message: Message) -> Any:
        return wire.read_turn(message)

    def _needs_frames(self) -> bool:
        return self._passes is not None

    def _text(self, record: Any) -> Text | None:
        return text_of(record)

    def _apply(self, message: Message, entry: Any, step: Step) -> Iterator[Outgoing]:
        name = entry.mission
        home = partition_of(name, self._shared.partitions)
        if home != self._partition:
            # Another partitioner placed it. Its id is now fixed, so a second copy is a repeat.
            moved = wire.outgoing("turns", entry, home, wire.carried_headers(message))
            yield replace(moved, cause=message)
            return
        before = self._states.get(name) or DialogueState()
        state = self._shared.stages.dialogue(step, entry, before, self._seen)
        if (record := step.record) is None:
            return
        if written := self._ahead.pop((name, record.number), None):
            state = as_stored(step, entry, written, before, state)
        self._states[name] = state
        self._unsaved.add(name)
        if (passes := self._passes) is not None and isinstance(record, ParsedTurn):
            passes[name, record.number, cut_text(record)] = step.reading._replace(passages=())
            if len(passes) > _SHARED_PASSES:
                passes.popitem(last=False)
        yield self._pass_on(message, record, step.vectors)

    def take_changes(self) -> tuple[Changes, list[Outgoing]]:
        changes: Changes = {}
        for name in self._unsaved:
            state = self._states[name]
            changes[f"mission/{name}"] = to_json(state)
            changes |= self._seen.take_changes(name, state.number)
        self._unsaved = set()
        return changes, []
