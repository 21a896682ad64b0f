"""Latency, start-up, throughput and memory of the Python API and of `streamproc run`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from traffic import as_lines, open_loop, spread, turns

from streamproc import Pipeline

RUN = [sys.executable, "-m", "streamproc", "run"]


def command_latency():
    started = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*RUN, "-", "--emit", "frames"], **pipes) as process:

        def exchange(turn):
            process.stdin.write(as_lines([turn]))
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["turn"] == turn["id"]

        first, *rest = turns(1001)
        exchange(first)
        print(f"command, start to first output: {time.perf_counter() - started:.2f} s")
        print(f"command, a line in to its line out: {spread(open_loop(exchange, rest, 50))}")


def measure_run(file):
    """Seconds and peak megabytes. The peak is never below this process's own."""
    started = time.perf_counter()
    process = subprocess.Popen([*RUN, file], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def command_backlog(count):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "turns.jsonl")
        file.write_bytes(as_lines(turns(count)))
        seconds, peak = measure_run(file)
    return count / seconds, peak


def main():
    command_latency()
    for count in (2_000, 20_000):
        rate, peak = command_backlog(count)
        print(f"command, {count:,} turns: {rate:,.0f} a second with start-up, peak {peak:.0f} MB")
    pipeline = Pipeline()
    words = " ".join(turn["text"] for turn in turns(1000)).split()
    for size, rate in ((40, 25), (400, 5)):
        texts = [" ".join(words[start : start + size]) for start in range(0, 5000, 100)]
        print(f"Python, a turn of {size} words: {spread(open_loop(pipeline.process, texts, rate))}")


if __name__ == "__main__":
    main()
