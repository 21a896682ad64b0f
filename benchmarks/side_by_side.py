"""streamproc through each interface, beside its own encoder and the usual parsers, in one table."""

import argparse
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain
from statistics import median
from typing import NamedTuple

import embedded
import hosted
import kafka_worker
import service
from contest import Load
from rich import box
from rich.console import Console
from rich.table import Table
from traffic import length_batches, long_turns, percentiles, turns

PYTHON, COMMAND, HTTP, KAFKA = "Python", "command", "HTTP", "Kafka"
ENCODER, BERT, T5 = "our encoder alone", "BERT-base, one pass", "T5 pattern (stand-in)"
LARGE_WORDS = 60
# No round begins that would end later than this.
BUDGET_S = 340


class Size(NamedTuple):
    """Turns in one round."""

    rounds: int = 3
    small: int = 200
    large: int = 12
    backlog: int = 2400
    bert_small: int = 32
    bert_large: int = 5
    bert_backlog: int = 320
    t5_small: int = 5


QUICK = Size(1, 12, 3, 60, 3, 1, 32, 1)


def loads(size, number):
    """Ours and the two peers' for one round. Each round has its own share of the texts."""

    def named(mission, own):
        return [turn | {"mission": mission, "id": f"{mission}-{turn['id']}"} for turn in own]

    def share(own):
        return own[len(own) * number // size.rounds : len(own) * (number + 1) // size.rounds]

    ours = Load(
        warm_up=named("warm-up", turns(33)),
        small=named("small", _dealt(turns(size.small * size.rounds), size, number)),
        large=named("large", share(long_turns(size.large * size.rounds, LARGE_WORDS))),
        backlog=turns(size.backlog, missions=8),
    )
    # Batches cut from all rounds' texts together, so that rounds cost the baseline no padding.
    batches = length_batches(turns(size.bert_backlog * size.rounds))[number :: size.rounds]
    bert = replace(
        ours,
        small=_typical(ours.small, size.bert_small),
        large=ours.large[: size.bert_large],
        backlog=list(chain(*batches)),
        rates=(8, 2),
    )
    t5 = replace(
        ours, small=_typical(ours.small, size.t5_small), large=ours.large[:1], rates=(0.6, 0.1)
    )
    return ours, bert, t5


def _dealt(own, size, number):
    """Runs of 50 keep the dialogues' order, and give each round all kinds of text."""
    return [turn for place, turn in enumerate(own) if place // 50 % size.rounds == number]


def _typical(own, count):
    """A few turns, in their order, with the same spread of lengths as all."""
    ordered = sorted(own, key=lambda turn: len(turn["text"]))
    chosen = [ordered[(2 * n + 1) * len(own) // (2 * count)] for n in range(count)]
    return [turn for turn in own if turn in chosen]


def run_rounds(size, broker, deadline):
    """Ours and the peers take turns, because a machine's speed drifts."""
    results = defaultdict(list)
    for number in range(size.rounds):
        started, (ours, bert, t5) = time.monotonic(), loads(size, number)
        for name, measure, load in (
            (ENCODER, partial(hosted.sample, "embedded:bare_encoder"), ours),
            (PYTHON, partial(hosted.sample, "embedded:python_api"), ours),
            (BERT, partial(hosted.sample, "peers:pafibert"), bert),
            (COMMAND, embedded.sample, ours),
            (T5, partial(hosted.sample, "peers:t5_pattern"), t5),
            (HTTP, service.sample, ours),
            *([(KAFKA, partial(kafka_worker.sample, broker), ours)] if broker else []),
        ):
            print(f"round {number + 1} of {size.rounds}: {name}", file=sys.stderr)
            results[name].append((len(load.backlog), measure(load)))
        if 2 * time.monotonic() - started > deadline:
            break
    return {name: Row(*zip(*own, strict=True)) for name, own in results.items()}


class Row:
    """One contender's rounds, pooled."""

    def __init__(self, backlogs, samples):
        self.rounds = len(samples)
        self.small, self.large = (
            list(chain(*own)) for own in zip(*(s.latencies for s in samples), strict=True)
        )
        self.rate = samples[0].backlog and sum(backlogs) / sum(s.backlog for s in samples)
        self.megabytes = max(sample.megabytes for sample in samples)
        self.start_up = median(sample.start_up for sample in samples)

    def cells(self):
        for seconds in (self.small, self.large):
            yield from (f"{p * 1000:,.1f}" for p in percentiles(seconds)) if seconds else "--"
            yield str(len(seconds))
        yield f"{self.rate:,.0f}" if self.rate else "-"
        yield from (f"{self.megabytes:,.0f}", f"{self.start_up:.1f}")


def figures(rows):
    latency = [f"{size}\n{part}" for size in ("small", "large") for part in ("p50", "p99", "n")]
    table = _table("", *latency, "backlog\nturns/s", "memory\nMB", "start-up\ns")
    for name in (PYTHON, COMMAND, HTTP, KAFKA, ENCODER, BERT, T5):
        if name in rows:
            table.add_row(name, *rows[name].cells())
    return table


def targets(rows):
    turn = {name: median(rows[name].small) for name in (PYTHON, BERT, T5)}
    kafka = rows[KAFKA].rate / rows[COMMAND].rate if KAFKA in rows else None
    ours = [rows[name] for name in (PYTHON, COMMAND, HTTP, KAFKA) if name in rows]
    table = _table("", "measured", "target", "")
    for name, figure, bound, target in (
        ("one turn: times faster than one BERT pass", turn[BERT] / turn[PYTHON], "at least", 10),
        ("one turn: times faster than the T5 pattern", turn[T5] / turn[PYTHON], "at least", 150),
        ("backlog: the command over BERT", rows[COMMAND].rate / rows[BERT].rate, "at least", 12),
        ("backlog: Kafka over the command", kafka, "at least", 0.7),
        ("memory of any interface, MB", max(row.megabytes for row in ours), "at most", 400),
    ):
        if figure is None:
            table.add_row(name, "-", f"{bound} {target}", "not run")
        else:
            met = figure <= target if bound == "at most" else figure >= target
            table.add_row(name, f"{figure:.2f}", f"{bound} {target}", "met" if met else "MISSED")
    return table


def _table(first, *others):
    table = Table(first, box=box.MARKDOWN)
    for title in others:
        table.add_column(title, justify="right")
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only shows that all of it runs")
    size = QUICK if parser.parse_args().quick else Size()
    started = time.monotonic()
    with ExitStack() as stack:
        try:
            broker = stack.enter_context(kafka_worker.local_broker())
        except kafka_worker.NoBroker as error:
            broker = None
            print(f"Kafka is left out: {error}", file=sys.stderr)
        rows = run_rounds(size, broker, started + BUDGET_S)
    Console(width=130).print(
        f"{rows[PYTHON].rounds} round(s) in {time.monotonic() - started:.0f} s"
        + " (--quick: too few turns to quote)" * (size is QUICK),
        "Latency is in ms, on a fixed schedule. A small turn is one utterance, and a large one"
        f" {LARGE_WORDS} words. HTTP ({service.CLIENTS} clients)\nand Kafka time only turns with"
        " events. The command's backlog includes its start-up. Kafka's memory is the worker's.",
        figures(rows),
        targets(rows),
        sep="\n",
    )


if __name__ == "__main__":
    main()
