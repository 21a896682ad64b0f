"""Worker processes on one prefix of a local broker, for the tests and the benchmarks."""

import os
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.admin import (
    ACL,
    ACLFilter,
    ACLOperation,
    ACLPermissionType,
    ACLResourcePatternType,
    ResourcePattern,
    ResourcePatternFilter,
    ResourceType,
)
from kafka.errors import RetriableError

from streamproc.runtime.kafka.cluster import Cluster
from streamproc.runtime.kafka.topics import Layout, ensure_topics
from streamproc.runtime.kafka.wire import RECORDING

COMMAND = [sys.executable, "-m", "streamproc"]
CODECS = ("gzip", "lz4", "snappy", "zstd")


def wait_for(
    condition: Callable[[], object], what: str, timeout_s: float = 90, every_s: float = 0.1
) -> None:
    deadline = time.monotonic() + timeout_s
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout_s:g} s for {what}")
        time.sleep(every_s)


class WorkerProcess(subprocess.Popen[bytes]):
    def __init__(self, command: list[str], log: Path, **options: Any) -> None:
        self._log = log
        with log.open("wb") as file:
            super().__init__(command, stdout=file, stderr=file, **options)

    @property
    def log(self) -> str:
        return self._log.read_text()

    def ready(self) -> "WorkerProcess":
        wait_for(lambda: "ready" in self.log or self.poll() is not None, "the worker")
        if self.poll() is not None:
            raise RuntimeError(f"the worker ended: {self.log}")
        return self

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.send_signal(how)
        return self.wait(60)


class Deployment:
    def __init__(self, address: str, folder: Path, partitions: int = 2) -> None:
        self.address, self.folder, self.partitions = address, folder, partitions
        self.prefix = f"t{uuid.uuid4().hex[:8]}"
        self.flags = ["--kafka", address, "--prefix", self.prefix]
        self.workers: list[WorkerProcess] = []

    def create_topics(self) -> None:
        ensure_topics(Cluster(self.address, self.prefix), Layout(self.partitions), 60)

    def __enter__(self) -> "Deployment":
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self.workers:
            worker.stop(signal.SIGKILL)

    def worker(self, *flags: str, env: Mapping[str, str] = {}, **options: Any) -> WorkerProcess:
        command = [*COMMAND, "worker", *self.flags, "--partitions", str(self.partitions), *flags]
        log = self.folder / f"{self.prefix}-worker-{len(self.workers)}.log"
        self.workers.append(WorkerProcess(command, log, env={**os.environ, **env}, **options))
        return self.workers[-1]

    def feed(self, turns: Iterable[object], *flags: str) -> None:
        file = self.folder / f"{uuid.uuid4().hex[:8]}.jsonl"
        file.write_bytes(msgspec.json.Encoder().encode_lines(turns))
        subprocess.run(
            [*COMMAND, "feed", file, *self.flags, *flags], check=True, capture_output=True
        )

    def feed_compressed(self, turns: Iterable[Mapping[str, Any]], codec: str) -> None:
        """As another program's producer would send a recording."""
        with closing(
            KafkaProducer(bootstrap_servers=self.address, compression_type=codec, linger_ms=50)
        ) as producer:
            topic, headers = f"{self.prefix}.turns", [(RECORDING, b"1")]
            sent = [
                producer.send(topic, msgspec.json.encode(turn), turn["mission"].encode(), headers)
                for turn in turns
            ]
            for answer in sent:
                answer.get(120)

    @contextmanager
    def denying(self, operation: str, kind: str, suffix: str = "") -> Iterator[None]:
        """Takes one right away on the resources whose names begin with the prefix and `suffix`."""
        resource = ResourceType[kind], self.prefix + suffix, ACLResourcePatternType.PREFIXED
        rules = [
            (ACLOperation.ALL, ACLPermissionType.ALLOW),
            (ACLOperation[operation], ACLPermissionType.DENY),
        ]
        anything = ACLOperation.ANY, ACLPermissionType.ANY
        ours = ACLFilter(None, None, *anything, ResourcePatternFilter(*resource))
        with closing(KafkaAdminClient(bootstrap_servers=self.address)) as admin:
            admin.create_acls(
                [ACL("User:*", "*", *rule, ResourcePattern(*resource)) for rule in rules]
            )
            wait_for(lambda: len(admin.describe_acls(ours)[0]) == len(rules), "the denial")
            try:
                yield
            finally:
                admin.delete_acls([ours])
                wait_for(lambda: not admin.describe_acls(ours)[0], "the denial to end")

    def leader(self, topic: str, partition: int) -> int:
        with closing(KafkaAdminClient(bootstrap_servers=self.address)) as admin:
            (described,) = admin.describe_topics([f"{self.prefix}.{topic}"])
        return next(
            int(p["leader_id"])
            for p in described["partitions"]
            if p["partition_index"] == partition
        )

    def tail(self, topic: str, *flags: str) -> list[dict[str, Any]]:
        command = [*COMMAND, "tail", topic, *self.flags, "--until-idle", "0.1", *flags]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
        return msgspec.json.Decoder().decode_lines(output)

    def _partitions(self, topic: str) -> list[TopicPartition]:
        return [TopicPartition(f"{self.prefix}.{topic}", n) for n in range(self.partitions)]

    def raw(self, topic: str) -> list[Any]:
        """Every record of a topic, with repeats."""
        consumer = KafkaConsumer(
            bootstrap_servers=self.address, auto_offset_reset="earliest", fetch_max_wait_ms=20
        )
        consumer.assign(self._partitions(topic))
        ends, found = consumer.end_offsets(self._partitions(topic)), []
        while any(consumer.position(place) < end for place, end in ends.items()):
            found += [record for batch in consumer.poll(100, 5000).values() for record in batch]
        consumer.close()
        return found

    def settle(self, timeout_s: float = 90, every_s: float = 0.1) -> None:
        """Waits until every stage has acknowledged all of its input."""
        admin = KafkaAdminClient(bootstrap_servers=self.address)
        consumer = KafkaConsumer(bootstrap_servers=self.address)
        inputs = [p for topic in ("turns", "utterances", "frames") for p in self._partitions(topic)]

        def caught_up() -> bool:
            try:
                done = admin.list_group_offsets(self.prefix)[self.prefix]
                ends = consumer.end_offsets(inputs)
            except RetriableError:
                return False
            return all(end == (done[p].offset if p in done else 0) for p, end in ends.items())

        try:
            wait_for(caught_up, "the workers to catch up", timeout_s, every_s)
        finally:
            admin.close()
            consumer.close()
