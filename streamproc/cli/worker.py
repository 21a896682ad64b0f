"""`streamproc worker`."""

import argparse
import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from typing import NoReturn

from aiohttp import web

from streamproc.cli.connection import cluster_of
from streamproc.errors import StreamprocError
from streamproc.model.parser import Model
from streamproc.monitoring.endpoints import listen, monitoring_routes
from streamproc.monitoring.logs import start_logging
from streamproc.monitoring.metrics import Metrics
from streamproc.runtime.embedded import Pipeline
from streamproc.runtime.kafka.topics import Layout, ensure_topics
from streamproc.runtime.kafka.worker import Worker

log = logging.getLogger(__name__)


def run(args: argparse.Namespace) -> NoReturn:
    start_logging(structured=True, verbose=args.verbose)
    cluster = cluster_of(args)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # With the broker gone, stopping makes the consumer's thread end in a cancellation.
    threading.excepthook = lambda failed: log.warning("a thread ended with %r", failed.exc_value)
    model = Model(args.model, args.device, args.profile)
    # A broken installation must fail here, and not by rejecting every turn.
    Pipeline(model=model).process("Engine 2 from Command, go to the second floor")
    layout = Layout(args.partitions, args.replication, args.retention)
    partitions = ensure_topics(cluster, layout, timeout_s=None)
    log.info(
        "running %s with model %s on the %s",
        ", ".join(args.stages),
        model.name,
        model.backend.device,
    )

    # Full collections would walk every imported module, and pause the stages for tens of ms.
    gc.freeze()

    async def serve() -> NoReturn:
        status = 0
        try:
            metrics = Metrics()
            metrics.set_model(model.name, model.backend.device)
            if args.metrics_port:
                app = web.Application()
                app.add_routes(monitoring_routes(metrics))
                await listen(app, args.metrics_host, args.metrics_port)
            await Worker(cluster, args.stages, model, partitions, metrics).run()
            log.info("stopped")
        except Exception as error:
            known = isinstance(error, StreamprocError | OSError)
            log.error("%s", error if known else "the worker failed", exc_info=not known)
            status = 2
        # Everything is saved or will be replayed. A client that still waits for a lost broker
        # must not keep the process from ending.
        os._exit(status)

    asyncio.run(serve())
