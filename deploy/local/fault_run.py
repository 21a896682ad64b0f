"""Feeds missions while workers and brokers fail, then compares with an embedded replay."""

import argparse
import json
import logging
import random
import signal
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from local_broker import LocalBroker, cluster_of, start_together
from local_deployment import CODECS, Deployment, wait_for

from streamproc import Pipeline, to_dict
from streamproc.training.data.label_files import label_files, label_text

FAULTS = ("kill", "join", "broker", "freeze", "deny", "compressed")
_CORPUS = Path(__file__).resolve().parents[2] / "corpus" / "written" / "train"
_LONGER_THAN_A_SESSION_S = 11
_ENDS = (signal.SIGKILL, signal.SIGTERM)


@dataclass(frozen=True)
class Outcome:
    turns: int
    events: int
    equal_to_replay: bool
    repeats: int
    repeats_are_identical: bool
    states_equal_to_replay: bool
    states_never_went_back: bool


def corpus_traffic(count: int, missions: int) -> list[dict[str, Any]]:
    """Each mission gets its own stretch of the corpus, and the missions take turns."""
    files = (label_text(file).encode() for file in label_files(_CORPUS))
    lines = [json.loads(line) for file in files for line in file.splitlines()[1:]]
    stretches = [islice(cycle(lines), n * len(lines) // missions, None) for n in range(missions)]
    return [
        {
            "mission": f"ex-{number % missions}",
            "id": number,
            "speaker": u["speaker"],
            "text": u["text"],
        }
        for number, u in zip(range(count), map(next, cycle(stretches)), strict=False)
    ]


def fault_run(
    brokers: Sequence[LocalBroker],
    deployment: Deployment,
    turns: int,
    faults: Sequence[str],
    seed: int,
) -> Outcome:
    rng = random.Random(seed)
    traffic = corpus_traffic(turns, missions=8)
    shares = 2 * len(faults)
    worker = deployment.worker().ready()

    def share_of(share: int) -> list[dict[str, Any]]:
        return traffic[share * turns // shares : (share + 1) * turns // shares]

    def feed(share: int) -> None:
        """Each fault strikes while a backlog is being worked off."""
        deployment.feed(share_of(share), "--timeout", "120")
        time.sleep(rng.uniform(0, turns / shares / 500))

    for number, fault in enumerate(faults):
        feed(2 * number)
        if fault == "compressed":
            share = share_of(2 * number + 1)
            for place, codec in enumerate(CODECS):
                deployment.feed_compressed(share[place :: len(CODECS)], codec)
            continue
        if fault == "deny":
            with deployment.denying("WRITE", "TOPIC", ".events"):
                refusals = worker.log.count("lacks")
                feed(2 * number + 1)
                wait_for(lambda: worker.log.count("lacks") > refusals, "a refusal")  # noqa: B023
            continue
        if fault == "kill":
            worker.stop(signal.SIGKILL)
            worker = deployment.worker().ready()
        elif fault == "broker":
            led = rng.choice(("turns", "events")), rng.randrange(deployment.partitions)
            leader = brokers[deployment.leader(*led) - 1]
            leader.stop(signal.SIGKILL if brokers[1:] else rng.choice(_ENDS))
            if not brokers[1:]:
                leader.start()
        elif fault == "join":
            second = deployment.worker().ready()
        elif fault == "freeze":
            worker.send_signal(signal.SIGSTOP)
            frozen_at, second = time.monotonic(), deployment.worker().ready()
        feed(2 * number + 1)
        if fault == "broker":
            # In a cluster, the others have gone on without it.
            leader.start()
        if fault == "freeze":
            time.sleep(max(0, frozen_at + _LONGER_THAN_A_SESSION_S - time.monotonic()))
            assignments = worker.log.count("ready")
            worker.send_signal(signal.SIGCONT)
            wait_for(lambda: worker.log.count("ready") > assignments, "it to rejoin")  # noqa: B023
        if fault in ("join", "freeze"):
            second.stop()
    deployment.settle(120 + turns / 100, every_s=0.5)
    return _compare(deployment)


def _by_mission(events: Iterable[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    missions = defaultdict(list)
    for event in events:
        missions[event["mission"]].append(event)
    return missions


@cache
def _replay(turns: str) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The events and last states of a log, as JSON. Runs on the same traffic share them."""
    pipeline = Pipeline()
    results = pipeline.process_many(json.loads(turns))
    events = [to_dict(event) for result in results for event in result.events]
    return events, {mission: to_dict(pipeline.state(mission)) for mission in pipeline.missions}


def _compare(deployment: Deployment) -> Outcome:
    turns = sorted(deployment.tail("turns"), key=lambda turn: turn["mission"])
    expected, last_states = _replay(json.dumps(turns))
    written = [record.value for record in deployment.raw("events")]
    states = _by_mission(deployment.tail("state"))
    serials = [[state["seq"] for state in history] for history in states.values()]
    return Outcome(
        turns=len(turns),
        events=len(expected),
        equal_to_replay=_by_mission(deployment.tail("events")) == _by_mission(expected),
        repeats=len(written) - len(expected),
        repeats_are_identical=len(set(written)) == len(expected),
        states_equal_to_replay={name: own[-1] for name, own in states.items()} == last_states,
        states_never_went_back=all(history == sorted(history) for history in serials),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=20_000)
    parser.add_argument("--faults", type=int, default=20)
    parser.add_argument("--kinds", nargs="+", choices=FAULTS, default=["kill", *FAULTS])
    parser.add_argument("--brokers", type=int, choices=(1, 3), default=3)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    logging.disable()
    faults = list(islice(cycle(args.kinds), args.faults))
    random.Random(args.seed).shuffle(faults)
    with tempfile.TemporaryDirectory() as folder:
        brokers = cluster_of(Path(folder), args.brokers)
        address = ",".join(broker.address for broker in brokers)
        try:
            start_together(brokers)
            with Deployment(address, Path(folder), partitions=8) as deployment:
                print(*faults)
                try:
                    print(fault_run(brokers, deployment, args.turns, faults, args.seed))
                except Exception:
                    print(*(worker.log for worker in deployment.workers), sep="\n")
                    raise
        finally:
            for broker in brokers:
                broker.stop(signal.SIGKILL)


if __name__ == "__main__":
    main()
