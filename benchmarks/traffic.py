"""Turns for the benchmarks, and how their timings are printed."""

import json
import os
import statistics
import time
from itertools import cycle, islice
from pathlib import Path

WRITTEN = Path(__file__).resolve().parent.parent / "corpus" / "written"


def _lines():
    if texts := os.environ.get("BENCH_TEXTS"):
        distinct = dict.fromkeys(Path(texts).read_text(encoding="utf-8").splitlines())
        return [
            {"speaker": f"U{n % 3}", "text": text} for n, text in enumerate(filter(None, distinct))
        ]
    files = sorted([*WRITTEN.glob("dev/*.jsonl"), *WRITTEN.glob("heldout/*.jsonl")])
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()[1:]]


def turns(count, missions=1):
    """The lines of the file BENCH_TEXTS, or else utterances that no training saw.

    They repeat under new ids if more are needed. Nothing caches a result.
    """
    return [
        {
            "mission": f"ex-{n // 50 % missions}",
            "id": str(n),
            "speaker": line["speaker"],
            "text": line["text"],
        }
        for n, line in enumerate(islice(cycle(_lines()), count))
    ]


def long_turns(count, words):
    """Stretches of the same texts, run together."""
    spoken = cycle(" ".join(line["text"] for line in _lines()).split())
    return [turn | {"text": " ".join(islice(spoken, words))} for turn in turns(count)]


def length_batches(own, size=32):
    ordered = sorted(own, key=lambda turn: len(turn["text"]))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def timed(work, *args):
    started = time.perf_counter()
    work(*args)
    return time.perf_counter() - started


def open_loop(work, inputs, rate):
    """Seconds from each input's scheduled time to its result: a slow one delays the next."""
    started, seconds = time.perf_counter(), []
    for number, item in enumerate(inputs):
        due = started + number / rate
        # Sleeping to the end would add the timer's own lateness.
        time.sleep(max(0, due - time.perf_counter() - 0.002))
        while time.perf_counter() < due:
            pass
        work(item)
        seconds.append(time.perf_counter() - due)
    return seconds


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def percentiles(seconds):
    """The median and p99."""
    if len(seconds) == 1:
        return seconds[0], seconds[0]
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return cuts[49], cuts[98]


def spread(seconds):
    median, p99 = percentiles(seconds)
    return f"median {median * 1000:.1f} ms, p99 {p99 * 1000:.1f} ms (n={len(seconds)})"
