"""What the stages' handlers share: decoding, the model's pass over a batch, and rejecting."""

import logging
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from streamproc.errors import RecordError, StageError, TooLarge
from streamproc.frames.stage import Reading
from streamproc.model.parser import Text
from streamproc.monitoring.metrics import Metrics
from streamproc.records.base import Record, from_dict, json_object
from streamproc.records.frames import ParsedTurn
from streamproc.records.rejected import Rejected
from streamproc.records.scheme import Stage
from streamproc.runtime.kafka import wire
from streamproc.runtime.kafka.wire import MAX_RECORD_BYTES, Message, Outgoing
from streamproc.runtime.stages import Stages, Step

log = logging.getLogger(__name__)

Changes = dict[str, bytes | None]
"""Checkpoint keys with their new values; None deletes a key."""
Passes = OrderedDict[tuple[str, int, Text], Reading]
"""The frames of turns, by mission, number and text."""


@dataclass(frozen=True)
class Shared:
    """What the partitions of one worker have in common.

    `passes` hands frames from the dialogue stage to the frames stage, in each partition of which
    the worker has both.
    """

    stages: Stages
    metrics: Metrics
    partitions: int
    passes: dict[int, Passes] = field(default_factory=dict)

    def assign(self, places: Collection[tuple[Stage, int]]) -> None:
        """Takes the stage partitions that the worker has from now on, before their handlers."""
        for partition in range(self.partitions):
            if ("dialogue", partition) in places and ("frames", partition) in places:
                self.passes.setdefault(partition, OrderedDict())
            else:
                self.passes.pop(partition, None)


class Handler(ABC):
    stage: ClassVar[Stage]
    sink: ClassVar[str]

    def __init__(self, shared: Shared, partition: int, stored: dict[str, bytes]) -> None:
        self._shared = shared
        self._partition = partition
        self._passes = shared.passes.get(partition)
        self._written: dict[bytes | None, int] = {}

    def note_written(self, messages: Iterable[Message]) -> None:
        """Takes the outputs that an earlier owner wrote after its last checkpoint. They stand."""
        for message in messages:
            if (serial := wire.serial_of(message)) > self._written.get(message.key, 0):
                self._written[message.key] = serial
                with suppress(RecordError):
                    self._follow(message)

    def _follow(self, written: Message) -> None:  # noqa: B027
        """Keeps what the state needs of an output, until the replay comes to its record."""

    def handle(self, messages: Sequence[Message]) -> list[Outgoing]:
        """A record that cannot be read or taken, or that a stage failed on, goes to `rejected`."""
        decoded = list(map(self._try_decode, messages))
        texts = [
            None if isinstance(record, RecordError) else self._text(record) for record in decoded
        ]
        steps = self._shared.stages.read(texts, frames=self._needs_frames())
        out: list[Outgoing] = []
        for message, record, step in zip(messages, decoded, steps, strict=True):
            try:
                if isinstance(record, RecordError):
                    raise record
                out.extend(self._apply(message, record, step))
            except Exception as error:
                step.error = StageError.of(error)
            if fault := step.error or step.failures.get(self.stage):
                out.append(self._reject(message, fault))
        return [r for r in out if not self._is_written(r)]

    def _is_written(self, record: Outgoing) -> bool:
        serial = record.serial if record.topic == self.sink else None
        return bool(serial and serial <= self._written.get(record.key, 0))

    def in_place_of(self, record: Outgoing) -> Outgoing:
        """A small note for `rejected`, of an output that the broker refused for its size."""
        assert record.cause
        if record.topic == "rejected":
            error = RecordError(from_dict(json_object(record.value), Rejected).reason)
        else:
            error = TooLarge(f"{record.topic} does not take its {len(record.value):,} bytes")
            self._report(record.cause, error)
        return self._rejection(record.cause, error, None)

    def _try_decode(self, message: Message) -> Any:
        try:
            return self._decode(message)
        except Exception as error:
            return StageError.of(error)

    def _decode(self, message: Message) -> Any:
        return wire.read_numbered(message)

    def _needs_frames(self) -> bool:
        """Whether the model's reading of a text has to include its frames."""
        return True

    def _text(self, record: Any) -> Text | None:
        """What the model has to read for this record, if anything."""
        return None

    @abstractmethod
    def _apply(self, message: Message, record: Any, step: Step, /) -> Iterator[Outgoing]: ...

    def replayed(self) -> None:  # noqa: B027
        """Called once the input has been read as far as any earlier owner can have."""

    def take_changes(self) -> tuple[Changes, list[Outgoing]]:
        """The state to store, and the records to publish with it, since the last call."""
        return {}, []

    def ticks(self, now_s: float) -> list[Outgoing]:
        """What to write because time has passed."""
        return []

    def _pass_on(self, message: Message, record: Record, vectors: bytes | None = None) -> Outgoing:
        headers = wire.carried_headers(message, self.stage)
        headers += [(wire.VECTORS, vectors)] if vectors else []
        return replace(wire.outgoing(self.sink, record, self._partition, headers), cause=message)

    def _reject(self, message: Message, error: RecordError) -> Outgoing:
        self._report(message, error)
        value = message.value and message.value[: MAX_RECORD_BYTES // 2]
        return self._rejection(message, error, value)

    def _report(self, message: Message, error: RecordError) -> None:
        self._shared.metrics.rejected(self.stage, error)
        position = f"{message.topic}:{message.partition}:{message.offset}"
        # The reason may quote radio text, so it goes to the topic alone.
        log.warning("%s rejected %s (%s)", self.stage, position, type(error).__name__)

    def _rejection(self, message: Message, error: RecordError, value: bytes | None) -> Outgoing:
        rejected = Rejected(
            stage=self.stage,
            reason=str(error)[:2000],
            topic=message.topic,
            partition=message.partition,
            offset=message.offset,
            key=message.key and message.key[:4096],
            value=value,
        )
        return replace(wire.outgoing("rejected", rejected, self._partition, []), cause=message)


def cut_text(turn: ParsedTurn) -> Text:
    return Text(turn.text, tuple(utterance.start for utterance in turn.utterances))


def stored_under(stored: dict[str, bytes], prefix: str) -> Iterator[tuple[str, dict[str, Any]]]:
    return ((key, json_object(value)) for key, value in stored.items() if key.startswith(prefix))
