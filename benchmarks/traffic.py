"""Turns for the benchmarks, and how their timings are printed."""

import json
import statistics
from itertools import cycle, islice
from pathlib import Path

WRITTEN = Path(__file__).resolve().parent.parent / "corpus" / "written"


def turns(count, missions=1):
    """Utterances that no training saw, repeated under new ids if more are needed."""
    files = sorted([*WRITTEN.glob("dev/*.jsonl"), *WRITTEN.glob("heldout/*.jsonl")])
    lines = [json.loads(line) for file in files for line in file.read_bytes().splitlines()[1:]]
    return [
        {
            "mission": f"ex-{number // 50 % missions}",
            "id": str(number),
            "speaker": line["speaker"],
            "text": line["text"],
        }
        for number, line in enumerate(islice(cycle(lines), count))
    ]


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def spread(seconds):
    cuts = statistics.quantiles(seconds, n=100)
    return f"median {cuts[49] * 1000:.1f} ms, p99 {cuts[98] * 1000:.1f} ms (n={len(seconds)})"
