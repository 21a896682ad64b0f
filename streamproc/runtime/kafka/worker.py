"""A worker process: it runs a task for each partition that its group gives it."""

import asyncio
import logging
import os
from collections.abc import Collection, Coroutine, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from aiokafka.errors import KafkaError
from faust.types import TP

from streamproc.errors import BrokerError
from streamproc.model.parser import Model
from streamproc.monitoring.metrics import Metrics
from streamproc.runtime.kafka.cluster import Cluster
from streamproc.runtime.kafka.faust_app import SESSION_TIMEOUT_S, group_failure, new_app
from streamproc.runtime.kafka.handlers import HANDLERS
from streamproc.runtime.kafka.handlers.base import Shared
from streamproc.runtime.kafka.header_names import accept_any_header_name
from streamproc.runtime.kafka.partition import PartitionTask
from streamproc.runtime.kafka.rights import Denied, denial
from streamproc.runtime.kafka.sending import Sender
from streamproc.runtime.kafka.topics import SOURCES
from streamproc.runtime.kafka.wire import Message
from streamproc.runtime.stages import Stages
from streamproc.runtime.stopping import set_on_signal

log = logging.getLogger(__name__)

_DRAIN_S = 2 * SESSION_TIMEOUT_S
_PROBE_S = 3
# Batches at work at one time. More would only fight for the interpreter lock and the caches.
_SLOTS = min(os.cpu_count() or 1, 4) + 1


class Worker:
    """Create it inside the event loop that will run it."""

    def __init__(
        self,
        cluster: Cluster,
        stages: Collection[str],
        model: Model,
        partitions: int,
        metrics: Metrics,
    ) -> None:
        self._cluster = cluster
        self._shared = Shared(Stages(model), metrics, partitions)
        self._slots = asyncio.Semaphore(_SLOTS)
        kinds = [kind for kind in HANDLERS.values() if kind.stage in stages]
        self._kinds = {cluster.topic(SOURCES[kind.stage]): kind for kind in kinds}
        self._sender = Sender(cluster)
        accept_any_header_name()
        self._app = new_app(cluster, self._kinds, self._has_room, self._deliver)
        self._app.on_partitions_assigned.connect(self._on_assigned)
        self._app.on_partitions_revoked.connect(self._on_revoked)
        self._partitions: dict[TP, PartitionTask] = {}
        self._running: list[asyncio.Task[None]] = []
        self._finished = asyncio.Event()
        self._failure: BaseException | None = None
        for stage in stages:
            metrics.watch_queue(stage, partial(self._total, stage, "queued"))
            metrics.lag.labels(stage).set_function(partial(self._total, stage, "lag"))

    def _total(self, stage: str, measure: str) -> float:
        return sum(
            getattr(task, measure) for task in self._partitions.values() if task.stage == stage
        )

    async def run(self) -> None:
        """Returns after SIGTERM or SIGINT, once the work in hand is saved."""
        set_on_signal(self._finished)
        await self._sender.flush()
        services = [
            self._spawn(work)
            for work in (self._run_faust(), self._watch_group(), self._watch_broker())
        ]
        await self._finished.wait()
        saved = await self._drain()
        with suppress(TimeoutError):
            async with asyncio.timeout(SESSION_TIMEOUT_S):
                await self._app.stop()
                await self._sender.stop()
        for service in services:
            service.cancel()
        if self._failure:
            raise self._failure
        if not saved:
            raise BrokerError(
                "stopped without a last checkpoint; the next worker replays from the one before"
            )

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        def check(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and task.exception():
                self._failure = self._failure or task.exception()
                self._finished.set()

        task = asyncio.create_task(work)
        task.add_done_callback(check)
        return task

    async def _run_faust(self) -> None:
        await self._app.start()
        await self._app.wait(asyncio.Event().wait())
        if not self._finished.is_set():
            raise self._consumer_failed(self._app.crash_reason)

    async def _watch_group(self) -> None:
        while not (failure := group_failure(self._app)):
            await asyncio.sleep(1)
        raise self._consumer_failed(failure)

    def _consumer_failed(self, reason: BaseException | None) -> BrokerError:
        denied = denial(reason, self._cluster, "Read")
        return denied or BrokerError(f"the consumer failed: {reason!r}")

    async def _watch_broker(self) -> None:
        """The clients retry by themselves; this says so, once for each outage."""
        reachable = True
        while True:
            await asyncio.sleep(_PROBE_S)
            was_reachable, reachable = reachable, False
            with suppress(KafkaError, OSError, Denied):
                async with asyncio.timeout(2 * _PROBE_S):
                    reachable = await self._sender.is_answered()
            if was_reachable and not reachable:
                log.warning("cannot reach Kafka at %s; retrying", self._cluster.kafka)
            elif reachable and not was_reachable:
                log.info("Kafka answers again")

    def _has_room(self, place: TP) -> bool:
        task = self._partitions.get(place)
        return not task or task.has_room

    def _deliver(self, place: TP, messages: Sequence[Message]) -> None:
        if task := self._partitions.get(place):
            task.put(messages)

    async def _on_assigned(self, _: object, /, *args: Any, **__: Any) -> None:
        assigned: Collection[TP] = args[0]
        await self._drain()
        if self._finished.is_set():
            return
        self._shared.assign({(self._kinds[p.topic].stage, p.partition) for p in assigned})
        for place in sorted(assigned):
            kind, highwater = self._kinds[place.topic], partial(self._highwater, place)
            task = PartitionTask(
                self._cluster,
                self._shared,
                self._sender,
                self._slots,
                kind,
                place.partition,
                highwater,
            )
            self._partitions[place] = task
            self._running.append(self._spawn(task.run()))
        self._announcement = self._spawn(self._announce(list(self._partitions.values())))

    async def _announce(self, tasks: list[PartitionTask]) -> None:
        for task in tasks:
            await task.ready.wait()
        self._shared.metrics.ready = True
        log.info("ready, with %d stage partitions", len(tasks))

    async def _on_revoked(self, *_: object, **__: object) -> None:
        await self._drain()

    async def _drain(self) -> bool:
        """Stops every partition's task, and says whether all of them ended by themselves."""
        self._shared.metrics.ready = False
        running, self._running = self._running, []
        while self._partitions:
            self._partitions.popitem()[1].stop()
        late = (await asyncio.wait(running, timeout=_DRAIN_S))[1] if running else set()
        for task in late:
            task.cancel()
        return not late

    def _highwater(self, place: TP) -> int:
        # Between assignments the consumer does not know the partition.
        with suppress(AssertionError, KafkaError):
            return self._app.consumer.highwater(place) or 0
        return 0
