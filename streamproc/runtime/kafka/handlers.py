"""The stage functions over one partition's records. No I/O happens here."""

import logging
from abc import ABC, abstractmethod
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from streamproc.dialogue import repeats
from streamproc.dialogue import stage as dialogue
from streamproc.dialogue.state import DialogueState
from streamproc.errors import RecordError, StageError
from streamproc.frames.stage import Reader, Reading, with_frames
from streamproc.mission import stage as mission
from streamproc.mission.board import board
from streamproc.mission.linking import Linker
from streamproc.mission.state import MissionState
from streamproc.model.parser import Text
from streamproc.monitoring.metrics import Metrics
from streamproc.records.base import Record, from_dict, json_object, to_json
from streamproc.records.frames import Frame, ParsedTurn
from streamproc.records.rejected import Rejected
from streamproc.records.scheme import Stage
from streamproc.records.turns import Turn
from streamproc.runtime.kafka import wire
from streamproc.runtime.kafka.topics import MAX_RECORD_BYTES, partition_of
from streamproc.runtime.kafka.wire import Message, Outgoing
from streamproc.runtime.ticks import due_tick

log = logging.getLogger(__name__)

Changes = dict[str, bytes | None]
"""Checkpoint keys with their new values; None deletes a key."""

_SHARED_PASSES = 8192


@dataclass(frozen=True)
class Shared:
    """What the partitions of one worker have in common.

    `passes` hands frames from the dialogue stage to a frames stage in the same process.
    """

    reader: Reader
    linker: Linker
    metrics: Metrics
    partitions: int
    shares_passes: bool
    passes: OrderedDict[tuple[str, int, str], Sequence[tuple[Frame, ...]]] = field(
        default_factory=OrderedDict
    )


class Handler(ABC):
    stage: ClassVar[Stage]
    sink: ClassVar[str]

    def __init__(self, shared: Shared, partition: int, stored: dict[str, bytes]) -> None:
        self._shared = shared
        self._partition = partition

    def handle(self, messages: Sequence[Message]) -> list[Outgoing]:
        """A record that cannot be read, or that makes the stage raise, is rejected."""
        decoded = list(map(self._try_decode, messages))
        # The model's work needs no state, so it runs ahead for the whole batch.
        texts = [
            None if isinstance(record, RecordError) else self._text(record) for record in decoded
        ]
        needs_frames = self.stage == "frames" or self._shared.shares_passes
        readings = self._shared.reader.read(list(filter(None, texts)), frames=needs_frames)
        out: list[Outgoing] = []
        for message, record, text in zip(messages, decoded, texts, strict=True):
            reading = next(readings) if text else Reading()
            try:
                if isinstance(record, RecordError):
                    raise record
                for result in self._apply(message, record, reading):
                    out.append(result)
            except Exception as error:
                out.append(self._reject(message, StageError.of(error)))
        return out

    def _try_decode(self, message: Message) -> Any:
        try:
            return (wire.read_turn if self.stage == "dialogue" else wire.read_numbered)(message)
        except Exception as error:
            return StageError.of(error)

    def _text(self, record: Any) -> Text | None:
        """What the model has to read for this record, if anything."""
        return None

    @abstractmethod
    def _apply(
        self, message: Message, record: Any, reading: Reading | RecordError, /
    ) -> Iterator[Outgoing]: ...

    def take_changes(self) -> tuple[Changes, list[Outgoing]]:
        """The state to store, and the records to publish with it, since the last call."""
        return {}, []

    def ticks(self, now_s: float) -> list[Outgoing]:
        """What to write while no record is waiting."""
        return []

    def _pass_on(self, message: Message, record: Record) -> Outgoing:
        return wire.outgoing(
            self.sink, record, self._partition, wire.carried_headers(message, self.stage)
        )

    def _reject(self, message: Message, error: RecordError) -> Outgoing:
        self._shared.metrics.rejected(self.stage, error)
        rejected = Rejected(
            stage=self.stage,
            reason=str(error)[:2000],
            topic=message.topic,
            partition=message.partition,
            offset=message.offset,
            key=message.key and message.key[:4096],
            value=message.value and message.value[: MAX_RECORD_BYTES // 2],
        )
        position = f"{message.topic}:{message.partition}:{message.offset}"
        # The reason may quote radio text, so it goes to the topic alone.
        log.warning("%s rejected %s (%s)", self.stage, position, type(error).__name__)
        return wire.outgoing("rejected", rejected, self._partition, [])


class SeenIds(Record, frozen=True, kw_only=True):
    """The ids that one checkpoint adds for a mission, each with its record's fingerprint."""

    mission: str
    ids: dict[str, bytes]


def _stored(stored: dict[str, bytes], prefix: str) -> Iterator[tuple[str, dict[str, Any]]]:
    return ((key, json_object(value)) for key, value in stored.items() if key.startswith(prefix))


class DialogueHandler(Handler):
    stage, sink = "dialogue", "utterances"

    def __init__(self, shared: Shared, partition: int, stored: dict[str, bytes]) -> None:
        super().__init__(shared, partition, stored)
        self._states = {
            key.removeprefix("mission/"): from_dict(fields, DialogueState)
            for key, fields in _stored(stored, "mission/")
        }
        self._seen: dict[str, dict[str, bytes]] = defaultdict(dict)
        self._seen_keys: dict[str, list[str]] = defaultdict(list)
        self._unsaved: dict[str, dict[str, bytes]] = {}
        for key, fields in _stored(stored, "seen/"):
            seen = from_dict(fields, SeenIds)
            self._seen[seen.mission] |= seen.ids
            self._seen_keys[seen.mission].append(key)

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
            passes[record.mission, record.number, record.text] = reading.frames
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


class FramesHandler(Handler):
    stage, sink = "frames", "frames"

    def __init__(self, shared: Shared, partition: int, stored: dict[str, bytes]) -> None:
        super().__init__(shared, partition, stored)
        self._passed: deque[Sequence[tuple[Frame, ...]] | None] = deque()

    def _text(self, record: Any) -> Text | None:
        if not isinstance(record, ParsedTurn):
            return None
        frames = self._shared.passes.pop((record.mission, record.number, record.text), None)
        self._passed.append(frames)
        return Text(record.text, [u.start for u in record.utterances]) if frames is None else None

    def _apply(
        self, message: Message, record: Any, reading: Reading | RecordError
    ) -> Iterator[Outgoing]:
        if isinstance(record, ParsedTurn):
            frames = self._passed.popleft()
            if isinstance(reading, RecordError):
                # The turn goes on without its frames: its cues may hold a mayday.
                yield self._pass_on(message, record)
                raise reading
            record = with_frames(record, reading.frames if frames is None else frames)
            self._shared.metrics.parsed(record)
        yield self._pass_on(message, record)


class Arrival(Record, frozen=True, kw_only=True):
    """When a live mission's last turn arrived, in seconds since 1970."""

    mission: str
    seconds: float


class MissionHandler(Handler):
    stage, sink = "mission", "events"

    def __init__(self, shared: Shared, partition: int, stored: dict[str, bytes]) -> None:
        super().__init__(shared, partition, stored)
        states = (from_dict(fields, MissionState) for _, fields in _stored(stored, "mission/"))
        self._states = {state.mission: state for state in states}
        self._unsaved: set[str] = set()
        arrivals = (from_dict(fields, Arrival) for _, fields in _stored(stored, "arrival/"))
        self._arrivals = {arrival.mission: arrival for arrival in arrivals}
        self._ticked: dict[str, str] = {}

    def _apply(self, message: Message, record: Any, _: Reading | RecordError) -> Iterator[Outgoing]:
        before = self._states.get(record.mission) or MissionState(mission=record.mission)
        state, events = mission.advance(before, record, self._shared.linker)
        outgoing = [self._pass_on(message, event) for event in events]
        self._shared.metrics.emitted(events)
        if state is not before:
            self._states[state.mission] = state
            self._unsaved.add(state.mission)
        if state.last_turn != before.last_turn or state.closed:
            arrived = wire.seconds_in(message.headers or (), wire.ARRIVAL)
            if arrived and not (wire.header(message, wire.RECORDING) or state.closed):
                self._arrivals[state.mission] = Arrival(mission=state.mission, seconds=arrived)
            else:
                self._arrivals.pop(state.mission, None)
        yield from outgoing

    def ticks(self, now_s: float) -> list[Outgoing]:
        due = (
            due_tick(self._states[name], now_s - a.seconds) for name, a in self._arrivals.items()
        )
        new = [tick for tick in due if tick and self._ticked.get(tick.mission) != tick.id]
        self._ticked |= {tick.mission: tick.id for tick in new}
        return [wire.outgoing("turns", tick, self._partition, []) for tick in new]

    def take_changes(self) -> tuple[Changes, list[Outgoing]]:
        changes: Changes = {}
        boards = []
        for name in self._unsaved:
            state = self._states[name]
            boards.append(wire.outgoing("state", board(state), self._partition, []))
            if state.closed:
                state = self._states[name] = mission.freed(state)
            changes[f"mission/{name}"] = to_json(state)
            arrival = self._arrivals.get(name)
            changes[f"arrival/{name}"] = to_json(arrival) if arrival else None
        self._unsaved = set()
        return changes, boards


HANDLERS = {kind.stage: kind for kind in (DialogueHandler, FramesHandler, MissionHandler)}
