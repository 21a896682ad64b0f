"""The frames stage over one partition's parsed turns."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from streamproc.frames.stage import Reading
from streamproc.model.parser import Text
from streamproc.records.frames import ParsedTurn
from streamproc.runtime.kafka import wire
from streamproc.runtime.kafka.handlers.base import Handler, Shared, cut_text
from streamproc.runtime.kafka.wire import Message, Outgoing
from streamproc.runtime.stages import Step


class FramesHandler(Handler):
    stage, sink = "frames", "frames"

    def __init__(self, shared: Shared, partition: int, stored: dict[str, bytes]) -> None:
        super().__init__(shared, partition, stored)
        self._passed: deque[Reading | None] = deque()

    def _text(self, record: Any) -> Text | None:
        if not isinstance(record, ParsedTurn):
            return None
        text = cut_text(record)
        key = record.mission, record.number, text
        passed = self._passes.pop(key, None) if self._passes else None
        self._passed.append(passed)
        return text if passed is None else None

    def _apply(self, message: Message, record: Any, step: Step) -> Iterator[Outgoing]:
        step.record = record
        if isinstance(record, ParsedTurn):
            step.reading = self._passed.popleft() or step.reading
        self._shared.stages.frames(step)
        if isinstance(step.record, ParsedTurn):
            self._shared.metrics.parsed(step.record)
        yield self._pass_on(message, step.record, wire.header(message, wire.VECTORS))
