"""The service in one process: it queues entries for the store, which works on its own thread."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, islice
from typing import TypeVar

from msgspec.structs import replace

from streamproc.errors import Unavailable
from streamproc.mission.board import board
from streamproc.mission.state import MissionState
from streamproc.monitoring.metrics import Metrics
from streamproc.records.frames import ParsedTurn
from streamproc.records.state import State
from streamproc.records.turns import Control, Tick, Turn
from streamproc.runtime.service.base import Receipt, Service
from streamproc.runtime.service.store import Store
from streamproc.runtime.stages import Step
from streamproc.runtime.ticks import due_tick

log = logging.getLogger(__name__)

_BATCH_RECORDS = 64
_TICK_S = 0.25
_T = TypeVar("_T")


@dataclass(frozen=True)
class _Job:
    entries: Sequence[Turn | Control]
    steps: Iterator[Step]
    arrived_s: float
    done: asyncio.Future[list[Receipt]]


class EmbeddedService(Service):
    def __init__(self, store: Store, metrics: Metrics) -> None:
        super().__init__(metrics)
        self.archive = store.archive
        self.caught_up.set()
        self._store = store
        self._writer = ThreadPoolExecutor(1)
        self._writing = asyncio.Lock()
        self._ticking = asyncio.Lock()
        self._jobs: asyncio.Queue[_Job] = asyncio.Queue()
        self._boards: dict[str, tuple[MissionState, State]] = {}
        # What the database holds. The store runs ahead of it while a batch is being written.
        self._stored = dict(store.missions)
        metrics.watch_queue("dialogue", self._jobs.qsize)

    def missions(self) -> Collection[str]:
        return self._stored.keys()

    def state(self, mission: str) -> State:
        current = self._stored[mission].mission
        if mission not in self._boards or self._boards[mission][0] is not current:
            self._boards[mission] = current, board(current)
        return self._boards[mission][1]

    async def submit(self, entries: Sequence[Turn | Control], *, live: bool) -> list[Receipt]:
        # In slices, so that a live turn never waits behind a whole upload. The encoder reads on
        # across them, on other cores, while a slice is stored.
        receipts: list[Receipt] = []
        steps = self._store.read(entries)
        for start in range(0, len(entries), _BATCH_RECORDS):
            done: asyncio.Future[list[Receipt]] = asyncio.get_running_loop().create_future()
            now = datetime.now(UTC)
            part = entries[start : start + _BATCH_RECORDS]
            stamped = [replace(entry, arrival=now if live else None) for entry in part]
            self._jobs.put_nowait(_Job(stamped, islice(steps, len(part)), now.timestamp(), done))
            receipts += await asyncio.shield(done)
        return receipts

    async def erase(self, mission: str) -> None:
        # A client that hangs up must not leave it half done.
        await asyncio.shield(self._erase(mission))

    async def _erase(self, mission: str) -> None:
        # A tick that was on its way would begin the mission again.
        async with self._ticking, self._writing:
            try:
                await self._on_writer(lambda: self._store.erase(mission))
                self._stored.pop(mission, None)
                self._boards.pop(mission, None)
                self._announce([mission])
                await self._on_writer(self._store.scrub)
            except sqlite3.Error as error:
                raise Unavailable(f"it is not yet erased from the disk; retry: {error}") from error

    async def run(self) -> None:
        self.metrics.ready = True
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._work())
                tasks.create_task(self._tick())
        finally:
            with suppress(sqlite3.Error):
                self._writer.submit(self._store.snapshot_all).result()

    async def _on_writer(self, work: Callable[[], _T]) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._writer, work)

    async def _work(self) -> None:
        while True:
            jobs = [await self._jobs.get()]
            while not self._jobs.empty() and sum(len(job.entries) for job in jobs) < _BATCH_RECORDS:
                jobs.append(self._jobs.get_nowait())
            self.metrics.waiting("dialogue")
            try:
                async with self._writing:
                    steps = iter(await self._write(jobs))
            except sqlite3.Error as error:
                log.error("cannot store: %s", error)
                for job in jobs:
                    job.done.set_exception(Unavailable(f"nothing was stored: {error}"))
                continue
            self.metrics.progressed("dialogue")
            for job in jobs:
                own = list(islice(steps, len(job.entries)))
                job.done.set_result([Receipt(not (s.record or s.error), s.error) for s in own])
                for step in own:
                    self._count(step, job)

    async def _write(self, jobs: Sequence[_Job]) -> list[Step]:
        entries = [entry for job in jobs for entry in job.entries]
        begun = chain.from_iterable(job.steps for job in jobs)
        steps = await self._on_writer(lambda: self._store.write(entries, begun))
        self.metrics.batch("dialogue", len(entries))
        touched = {entry.mission: self._store.missions[entry.mission] for entry in entries}
        self._stored |= touched
        self._announce(touched)
        return steps

    def _count(self, step: Step, job: _Job) -> None:
        metrics = self.metrics
        if step.error:
            metrics.rejected("mission" if step.record else "dialogue", step.error)
        for stage, failure in step.failures.items():
            log.warning("%s failed on a turn, which went on without it", stage, exc_info=failure)
            metrics.rejected(stage, failure)
        metrics.emitted(step.events)
        if isinstance(step.record, ParsedTurn):
            metrics.parsed(step.record)
            metrics.turn_took(time.time() - job.arrived_s)
            for stage, seconds in step.seconds.items():
                metrics.stage_took(stage, seconds)

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(_TICK_S)
            async with self._ticking:
                with suppress(Unavailable):
                    await self.submit(self._due_ticks(), live=True)

    def _due_ticks(self) -> list[Tick]:
        due = (due_tick(known.mission, time.time()) for known in self._stored.values())
        return list(filter(None, due))
