"""Latency, throughput and take-over time on Kafka, with everything on one machine."""

import argparse
import logging
import signal
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from contest import Sample, resident_megabytes
from kafka import KafkaProducer
from traffic import as_lines, spread, turns

sys.path.append(str(Path(__file__).resolve().parent.parent / "deploy" / "local"))
from local_broker import LocalBroker, free_port
from local_broker import NoBroker as NoBroker
from local_deployment import Deployment, wait_for

from streamproc import consume_events

RATE = 50
WARM_UP = 500


def watch(deployment):
    """When each turn's first event reached a consumer."""
    arrived = {}

    def consume():
        for event in consume_events(deployment.address, prefix=deployment.prefix, until_idle_s=15):
            arrived.setdefault(event.turn, time.perf_counter())

    threading.Thread(target=consume, daemon=True).start()
    return arrived


def caught_up_watch(deployment):
    """Returns once the consumer has read the earlier events."""
    arrived = watch(deployment)
    deployment.feed([{"mission": "ex-0", "id": "read", "text": "mayday mayday"}])
    wait_for(
        lambda: "read" in arrived and time.perf_counter() - max(arrived.copy().values()) > 1, "it"
    )
    return arrived


@contextmanager
def local_broker():
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        broker = LocalBroker(Path(folder), free_port())
        broker.start()
        try:
            yield broker
        finally:
            broker.stop(signal.SIGKILL)


def deployment_on(broker):
    return Deployment(broker.address, broker.folder, partitions=8)


def latency(deployment, arrived, traffic, rate, warm_up=()):
    due = {}
    producer = KafkaProducer(bootstrap_servers=deployment.address)
    started = time.perf_counter() + 1
    for number, turn in enumerate([*warm_up, *traffic]):
        # Open loop: a late send counts against the latency, and delays no later one.
        moment = started + number / rate
        time.sleep(max(0, moment - time.perf_counter()))
        producer.send(f"{deployment.prefix}.turns", as_lines([turn]), turn["mission"].encode())
        if number >= len(warm_up):
            due[turn["id"]] = moment
    producer.close()
    deployment.settle()
    return [arrived[turn] - moment for turn, moment in due.items() if turn in arrived]


def backlog(deployment, traffic):
    """Seconds from the first turn on the broker to the last event, with a worker that is ready."""
    deployment.feed(traffic)
    # Seldom, since asking takes time from the cores that are being measured.
    deployment.settle(max(len(traffic) / 20, 90), every_s=1)
    # Input is acknowledged only at the next checkpoint, which would distort a short backlog.
    first = min(record.timestamp for record in deployment.raw("turns"))
    return (max(record.timestamp for record in deployment.raw("events")) - first) / 1000


def sample(broker, load):
    with deployment_on(broker) as deployment:
        deployment.create_topics()
        started = time.perf_counter()
        worker = deployment.worker("--device", "cpu").ready()
        start_up = time.perf_counter() - started
        seconds = backlog(deployment, load.backlog)
        arrived = caught_up_watch(deployment)
        # The broker's JVM needs a long warm-up, and each new producer a short one.
        warm = [turn | {"id": f"{turn['id']}-{n}"} for n in range(5) for turn in load.warm_up]
        latencies = [
            latency(deployment, arrived, load.small, load.rates[0], warm[2:]),
            latency(deployment, arrived, load.large, load.rates[1], warm[:2]),
        ]
        return Sample(start_up, latencies, seconds, resident_megabytes(worker.pid))


def takeover(deployment, worker):
    probes = [{"mission": f"ex-{n}", "id": f"probe-{n}", "text": "mayday mayday"} for n in range(8)]
    arrived = caught_up_watch(deployment)
    worker.stop(signal.SIGKILL)
    killed = time.perf_counter()
    deployment.worker()
    deployment.feed(probes)
    wait_for(lambda: all(probe["id"] in arrived for probe in probes), "the missions to flow")
    took = max(arrived[probe["id"]] for probe in probes) - killed
    print(f"kill -9 to events in all 8 missions from a new worker: {took:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--history", type=int, default=10_000, help="turns before the take-over")
    args = parser.parse_args()
    with local_broker() as broker:
        with deployment_on(broker) as deployment:
            deployment.worker().ready()
            own = turns(WARM_UP + 1500, missions=8)
            seconds = latency(deployment, watch(deployment), own[WARM_UP:], RATE, own[:WARM_UP])
            print(f"produce to event at {RATE} turns a second: {spread(seconds)}")
        with deployment_on(broker) as deployment:
            worker = deployment.worker().ready()
            seconds = backlog(deployment, turns(args.history, missions=8))
            print(f"backlog of {args.history:,} turns: {args.history / seconds:,.0f} a second")
            takeover(deployment, worker)


if __name__ == "__main__":
    main()
