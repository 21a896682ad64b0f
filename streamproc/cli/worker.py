"""`streamproc worker`."""

import argparse
import asyncio
import logging
import os
import signal
import sys
import threading
from typing import NoReturn

from streamproc.cli.connection import connect
from streamproc.errors import StreamprocError
from streamproc.model.parser import Model
from streamproc.runtime.embedded import Pipeline
from streamproc.runtime.kafka.topics import Layout, ensure_topics
from streamproc.runtime.kafka.worker import Worker

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> NoReturn:
    cluster = connect(args, "%(asctime)s %(levelname)s %(message)s")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # With the broker gone, stopping makes the consumer's thread end in a cancellation.
    threading.excepthook = lambda failed: log.warning("a thread ended with %r", failed.exc_value)
    model = Model(args.model)
    # A broken installation must fail here, and not by rejecting every turn.
    Pipeline(model=model).process("Engine 2 from Command, go to the second floor")
    layout = Layout(args.partitions, args.replication, args.retention)
    partitions = ensure_topics(cluster, layout, timeout_s=None)
    log.info("running %s with model %s", ", ".join(args.stages), model.name)

    async def serve() -> NoReturn:
        status = 0
        try:
            await Worker(cluster, args.stages, model, partitions).run()
            log.info("stopped")
        except Exception as error:
            log.error("%s", error, exc_info=not isinstance(error, StreamprocError))
            status = 2
        # Everything is saved or will be replayed. A client that still waits for a lost broker
        # must not keep the process from ending.
        os._exit(status)

    asyncio.run(serve())
