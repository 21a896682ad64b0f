"""Runs one stage on one partition. This module alone decides the order of writes.

1. A batch's outputs are sent, and the broker's answers awaited.
2. About once a second, one transaction stores the state and acknowledges the input.

After a failure the state is that of the last checkpoint, and the input is replayed from there.
Outputs that the output topic already holds stand, and are not sent again: with the same model the
replay gives the same ones, and with another the state follows them.
"""

import asyncio
import logging
import random
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError, ProducerFenced
from msgspec.structs import replace

from streamproc.runtime.kafka.checkpoints import Checkpoints, Position, open_reader
from streamproc.runtime.kafka.cluster import Cluster
from streamproc.runtime.kafka.handlers.base import Handler, Shared
from streamproc.runtime.kafka.rights import TopicDenied
from streamproc.runtime.kafka.sending import Sender
from streamproc.runtime.kafka.topics import SOURCES
from streamproc.runtime.kafka.wire import ARRIVAL, Message, seconds_in

log = logging.getLogger(__name__)

_BATCH_RECORDS = 64
_CHECKPOINT_S = 1.0
# Longer than a heartbeat: a worker that was fenced because its group dropped it learns so
# before it would fence the rightful owner in turn.
_RETRY_S = 4.0
_DENIED_S = 20
_TICK_S = 0.25


class PartitionTask:
    """`highwater` gives the end of the input as the group's consumer last saw it.

    A batch takes one of the worker's `slots` while it is computed.
    """

    _checkpoints: Checkpoints
    _handler: Handler
    _position: Position
    _saved: Position | None
    _save_at: float
    _replay_end: int

    def __init__(
        self,
        cluster: Cluster,
        shared: Shared,
        sender: Sender,
        slots: asyncio.Semaphore,
        kind: type[Handler],
        partition: int,
        highwater: Callable[[], int],
    ) -> None:
        self._cluster = cluster
        self._shared = shared
        self._sender = sender
        self._slots = slots
        self._kind = kind
        self.stage = kind.stage
        self._saves = f"{kind.stage} checkpoints"
        self._source = TopicPartition(cluster.topic(SOURCES[kind.stage]), partition)
        self._sink = TopicPartition(cluster.topic(kind.sink), partition)
        self._highwater = highwater
        self._batch_records = max(_BATCH_RECORDS, shared.stages.model.batch_turns)
        self._queue: deque[Message] = deque()
        self._woken = asyncio.Event()
        self._stopping = False
        self._saving: asyncio.Task[None] | None = None
        self._tick_at = 0.0
        self._denied_since: float | None = None
        self._served_since: float | None = None
        self.ready = asyncio.Event()

    @property
    def queued(self) -> int:
        return len(self._queue)

    @property
    def has_room(self) -> bool:
        return len(self._queue) < 2 * self._batch_records

    @property
    def lag(self) -> int:
        return max(0, self._highwater() - self._position.source) if self.ready.is_set() else 0

    def put(self, messages: Iterable[Message]) -> None:
        if not self._stopping:
            self._shared.metrics.waiting(self.stage, self._source.partition)
            self._queue.extend(messages)
            self._woken.set()

    def stop(self) -> None:
        """Makes `run` finish the batch that it has begun, save, and return."""
        self._stopping = True
        self._queue.clear()
        self._woken.set()

    async def run(self) -> None:
        try:
            while not self._stopping:
                self._checkpoints = Checkpoints(self._cluster, self._kind.stage, self._source)
                try:
                    await self._restore()
                    await self._serve()
                except (KafkaError, TopicDenied) as error:
                    self._note_failure(error)
                    await asyncio.sleep(0 if self._stopping else _RETRY_S)
                finally:
                    if self._saving:
                        self._saving.cancel()
                        self._saving = None
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._checkpoints.close(), 2)
        finally:
            self.stop()
            for part in (self.stage, self._saves):
                self._shared.metrics.progressed(part, self._source.partition)

    def _note_failure(self, error: KafkaError | TopicDenied) -> None:
        """Raises a denial that lasts: it will not pass without an operator."""
        now, served_since, self._served_since = time.monotonic(), self._served_since, None
        if not isinstance(error, TopicDenied) or now - (served_since or now) > _DENIED_S:
            self._denied_since = None
        if isinstance(error, TopicDenied):
            self._denied_since = self._denied_since or now
            if now - self._denied_since >= _DENIED_S:
                raise error
        self._shared.metrics.waiting(self.stage, self._source.partition)
        # Being fenced is how a partition changes hands.
        level = logging.INFO if isinstance(error, ProducerFenced) else logging.WARNING
        name = f"{self.stage}/{self._source.partition}"
        log.log(level, "%s goes back to its checkpoint: %s", name, error)

    async def _restore(self) -> None:
        # Outputs that an earlier attempt left queued must be on the topic before it is read.
        await self._sender.flush()
        async with open_reader(self._cluster) as reader:
            position, stored = await self._checkpoints.open(reader, self._shared.partitions)
            partition, sink_end = self._source.partition, await reader.end(self._sink)
            self._handler = await asyncio.to_thread(self._kind, self._shared, partition, stored)
            async for batch in reader.batches(self._sink, position.sink, sink_end):
                await asyncio.to_thread(self._handler.note_written, batch)
            self._replay_end = await reader.end(self._source)
        self._position = position
        # It is saved once even if nothing comes, since a group's offsets expire while it is empty.
        self._saved = None if position.source else position
        self._save_at = self._served_since = time.monotonic()
        self.ready.set()

    async def _serve(self) -> None:
        behind = False
        while not self._stopping:
            batch = [m for m in await self._next_batch() if m.offset >= self._position.source]
            if behind and not batch:
                await self._fetch_up_to(self._highwater())
            # Idle twice with input waiting: Faust has dropped it, or handed it to an earlier try.
            behind = not batch and self.lag > 0
            if time.monotonic() >= self._tick_at:
                self._tick_at = time.monotonic() + _TICK_S
                await self._sender.write(self._handler.ticks(time.time()))
            run: list[Message] = []
            for message in batch:
                if message.offset > self._position.source + len(run):
                    await self._process(run)
                    await self._fetch_up_to(message.offset)
                    run = []
                if message.offset == self._position.source + len(run):
                    run.append(message)
            await self._process(run)
            await self._save_if_due()
            if not behind:
                self._shared.metrics.progressed(self.stage, self._source.partition)
        await self._finish_saving()
        self._start_saving()
        await self._finish_saving()

    async def _next_batch(self) -> list[Message]:
        """What is there, without waiting for more; nothing, if a while passes with no record."""
        if not self._queue:
            self._woken.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_CHECKPOINT_S / 2):
                    await self._woken.wait()
        return [self._queue.popleft() for _ in range(min(self.queued, self._batch_records))]

    async def _fetch_up_to(self, offset: int) -> None:
        """Reads what Faust did not deliver. Often that is only a transaction's marker."""
        if self._stopping:
            return
        async with open_reader(self._cluster) as reader:
            end = min(offset, await reader.end(self._source))
            start = self._position.source
            async for batch in reader.batches(self._source, start, end, self._batch_records):
                await self._process(batch)
                await self._save_if_due()
                if self._stopping:
                    return
        self._position = replace(self._position, source=max(end, self._position.source))

    async def _process(self, messages: Sequence[Message]) -> None:
        if not messages:
            return
        metrics, started = self._shared.metrics, time.perf_counter()
        metrics.waiting(self.stage, self._source.partition)
        async with self._slots:
            if self._stopping:
                return
            if self._position.source >= self._replay_end:
                self._handler.replayed()
            outputs = await asyncio.to_thread(self._handler.handle, messages)
        written = await self._sender.write(outputs)
        await self._sender.write(map(self._handler.in_place_of, written.too_large))
        end = written.ends.get((self._kind.sink, self._source.partition), 0)
        sink = max(self._position.sink, end)
        self._position = replace(self._position, source=messages[-1].offset + 1, sink=sink)
        metrics.progressed(self.stage, self._source.partition)
        metrics.batch(self.stage, len(messages))
        took, now = time.perf_counter() - started, time.time()
        for message in messages:
            metrics.stage_took(self.stage, took)
            if self.stage == "mission" and (arrived := seconds_in(message.headers or (), ARRIVAL)):
                metrics.turn_took(max(0, now - arrived))

    async def _save_if_due(self) -> None:
        """The save goes on beside the next batches. Its failure is raised here, one call later."""
        if self._saving and self._saving.done():
            await self._finish_saving()
        if not self._saving and time.monotonic() >= self._save_at:
            self._start_saving()

    def _start_saving(self) -> None:
        # Spread out, so that the partitions do not all save at the same moment.
        self._save_at = time.monotonic() + _CHECKPOINT_S * random.uniform(0.6, 1.2)
        if self._position != self._saved:
            self._shared.metrics.waiting(self._saves, self._source.partition)
            save = self._checkpoints.save(self._position, *self._handler.take_changes())
            self._saving, self._saved = asyncio.create_task(save), self._position

    async def _finish_saving(self) -> None:
        saving, self._saving = self._saving, None
        if saving:
            await saving
            self._shared.metrics.progressed(self._saves, self._source.partition)
