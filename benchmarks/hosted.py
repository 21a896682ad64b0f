"""Measures a library in a process of its own, so that the start-up and the memory are its own."""

import json
import os
import subprocess
import sys
import time
from dataclasses import asdict
from pkgutil import resolve_name

from contest import Load, Sample, resident_megabytes
from traffic import open_loop, timed


def sample(name, load):
    """`name` is the MODULE:FUNCTION that returns the `Work`."""
    job = json.dumps([name, asdict(load), time.time()])
    printed = subprocess.check_output([sys.executable, __file__], input=job, text=True)
    return Sample(**json.loads(printed.splitlines()[-1]))


def _measure(name, load, launched):
    work = resolve_name(name)()
    first, *rest = work.prepare(load.warm_up)
    work.one(first)
    start_up = time.time() - launched
    if work.many:
        work.many(rest)
    latencies = load.latencies(lambda turns, rate: open_loop(work.one, work.prepare(turns), rate))
    backlog = timed(work.many, work.prepare(load.backlog)) if work.many else None
    return Sample(start_up, latencies, backlog, resident_megabytes(os.getpid()))


if __name__ == "__main__":
    name, fields, launched = json.load(sys.stdin)
    print(json.dumps(asdict(_measure(name, Load(**fields), launched))))
