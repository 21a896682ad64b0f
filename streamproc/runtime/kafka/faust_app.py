"""The Faust app, with every workaround that Faust 0.15.3 needs.

Faust runs the consumer group and delivers records to the agents. It is not trusted with sends,
tables or commits: it commits past failed sends and failed events, skips input after table
recovery (faust-streaming/faust#596), and sends outside its own transactions (#177). It also
needs aiokafka 0.14, which pyproject.toml pins. The workarounds below have their tests in
tests/runtime/kafka/test_faust.py and test_refusals.py.
"""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from typing import Any, cast

import faust
from aiokafka import AIOKafkaConsumer
from faust.app import BootStrategy
from faust.tables import TableManager
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, ConsumerMessage

from streamproc.runtime.kafka.cluster import Cluster
from streamproc.runtime.kafka.wire import Message

SESSION_TIMEOUT_S = 7
# How soon a partition that was left out for want of room is read again.
_RESUME_S = 0.2


class _ConsumerThread(driver.AIOKafkaConsumerThread):
    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        consumer = super()._create_worker_consumer(transport)
        # Faust reads aborted writes, and has no setting for it.
        consumer._isolation_level = "read_committed"
        # A partition with unread records is left out of a long poll, which Faust sets to 1.5 s.
        consumer._fetch_max_wait_ms = round(_RESUME_S * 1000)
        return consumer


class _Run(ConsumerMessage):
    """All that one poll gave of a partition. Faust starts four tasks for every message."""

    records: Sequence[Message]


class _Consumer(driver.Consumer):
    def _new_consumer_thread(self) -> _ConsumerThread:
        return _ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        """Full partitions wait at the broker. In an agent, they would hold up all the others."""
        active = active_partitions or set()
        wanted = set(filter(cast(_App, self.app).has_room, active))
        if not wanted:
            # To aiokafka, none would mean all.
            return await asyncio.sleep(_RESUME_S, {})
        polled = await super()._getmany(wanted, timeout if wanted == active else _RESUME_S)
        return {place: [records] for place, records in polled.items()}

    def _to_message(self, tp: TP, record: Any) -> _Run:
        last, generation = record[-1], self.app.consumer_generation_id
        run = _Run(*tp, last.offset, 0, 0, None, None, b"", None, tp=tp, generation_id=generation)
        run.records = record
        return run


class _ConsumerOnly(BootStrategy):
    enable_kafka_producer = False


class _NoTables(TableManager):
    async def on_start(self) -> None:
        """Faust first sleeps for a second, in case a table is yet to be declared."""
        await self._update_channels()
        await self.recovery.start()


class _App(faust.App):
    BootStrategy = _ConsumerOnly
    has_room: Callable[[TP], bool]

    def _create_directories(self) -> None:
        """Faust makes folders for tables in the working directory, which may be read-only."""

    def _new_transport(self) -> Any:
        transport: Any = super()._new_transport()
        transport.Consumer = _Consumer
        return transport


def new_app(
    cluster: Cluster,
    topics: Iterable[str],
    has_room: Callable[[TP], bool],
    deliver: Callable[[TP, Sequence[Message]], None],
) -> faust.App:
    """An app with one agent for each topic. Call it inside the event loop that will run it."""
    app = _App(
        cluster.prefix,
        broker=[f"kafka://{server}" for server in cluster.servers],
        broker_credentials=_credentials(cluster),
        # Without a prefix, variables such as BROKER_URL beat these arguments.
        env_prefix="STREAMPROC_FAUST_",
        # The web server listens on every interface, with no authentication.
        web_enabled=False,
        TableManager=_NoTables,
        topic_allow_declare=False,
        topic_disable_leader=True,
        broker_session_timeout=SESSION_TIMEOUT_S,
        broker_heartbeat_interval=1,
        broker_max_poll_records=1024,
    )
    app.has_room = has_room
    for name in topics:
        # Without acks, because the checkpoint commits the offset together with the state.
        topic = app.topic(name, key_serializer="raw", value_serializer="raw", acks=False)

        async def agent(stream: faust.StreamT[bytes]) -> None:
            async for event in stream.events():
                deliver(event.message.tp, cast(_Run, event.message).records)

        app.agent(topic, name=name)(agent)
    return app


def group_failure(app: faust.App) -> BaseException | None:
    """aiokafka leaves its group idle until such an error is collected, and Faust never does."""
    consumer = getattr(app.consumer, "_thread")._consumer  # noqa: B009
    return getattr(consumer and consumer._coordinator, "_pending_exception", None)


def _credentials(cluster: Cluster) -> Any:
    # SASL credentials ignore the app's TLS setting: without their own they go in the clear.
    if cluster.sasl_username:
        return faust.SASLCredentials(
            username=cluster.sasl_username,
            password=cluster.sasl_password,
            mechanism=cluster.sasl_mechanism,
            ssl_context=cluster.ssl_context,
        )
    return faust.SSLCredentials(cluster.ssl_context) if cluster.ssl_context else None
