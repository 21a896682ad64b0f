"""Latency, throughput and take-over time on Kafka, with everything on one machine."""

import argparse
import logging
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path

from kafka import KafkaProducer
from traffic import as_lines, spread, turns

sys.path.append(str(Path(__file__).resolve().parent.parent / "deploy" / "local"))
from local_broker import LocalBroker, free_port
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


def latency(deployment):
    deployment.worker().ready()
    arrived, due = watch(deployment), {}
    producer = KafkaProducer(bootstrap_servers=deployment.address)
    started = time.perf_counter() + 1
    for number, turn in enumerate(turns(WARM_UP + 1500, missions=8)):
        # Open loop: a late send counts against the latency, and delays no later one.
        moment = started + number / RATE
        time.sleep(max(0, moment - time.perf_counter()))
        producer.send(f"{deployment.prefix}.turns", as_lines([turn]), turn["mission"].encode())
        if number >= WARM_UP:
            due[turn["id"]] = moment
    producer.close()
    deployment.settle()
    seconds = [arrived[turn] - moment for turn, moment in due.items() if turn in arrived]
    print(f"produce to event at {RATE} turns a second: {spread(seconds)}")


def backlog_and_takeover(deployment, count):
    deployment.create_topics()
    deployment.feed(turns(count, missions=8))
    worker = deployment.worker().ready()
    started = time.perf_counter()
    deployment.settle(count / 20)
    print(f"backlog of {count:,} turns: {count / (time.perf_counter() - started):,.0f} a second")

    probes = [{"mission": f"ex-{n}", "id": f"probe-{n}", "text": "mayday mayday"} for n in range(8)]
    arrived = watch(deployment)
    deployment.feed([{"mission": "ex-0", "id": "read", "text": "mayday mayday"}])
    wait_for(
        lambda: "read" in arrived and time.perf_counter() - max(arrived.copy().values()) > 1, "it"
    )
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
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        broker = LocalBroker(Path(folder), free_port())
        broker.start()
        try:
            with Deployment(broker.address, Path(folder), partitions=8) as deployment:
                latency(deployment)
            with Deployment(broker.address, Path(folder), partitions=8) as deployment:
                backlog_and_takeover(deployment, args.history)
        finally:
            broker.stop(signal.SIGKILL)


if __name__ == "__main__":
    main()
