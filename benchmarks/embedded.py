"""Latency, start-up, throughput and memory of the Python API and of `streamproc run`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from traffic import as_lines, spread, turns

from streamproc import Pipeline

RUN = [sys.executable, "-m", "streamproc", "run"]


def command_latency():
    started = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*RUN, "-", "--emit", "frames"], **pipes) as process:
        seconds = []
        for turn in turns(1001):
            process.stdin.write(as_lines([turn]))
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["turn"] == turn["id"]
            seconds.append(time.perf_counter() - started)
            started = time.perf_counter()
    print(f"command, start to first output: {seconds[0]:.2f} s")
    print(f"command, a line in to its line out: {spread(seconds[1:])}")


def command_backlog(count):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "turns.jsonl")
        file.write_bytes(as_lines(turns(count)))
        started = time.perf_counter()
        process = subprocess.Popen([*RUN, file], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        rate = count / (time.perf_counter() - started)
    assert status == 0
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"command, {count:,} turns: {rate:,.0f} a second with start-up, peak {peak:.0f} MB")


def api_latency(pipeline, label, inputs):
    seconds = []
    for turn in inputs:
        started = time.perf_counter()
        pipeline.process(turn)
        seconds.append(time.perf_counter() - started)
    print(f"Python, {label} to its events: {spread(seconds)}")


def main():
    command_latency()
    for count in (2_000, 20_000):
        command_backlog(count)
    pipeline = Pipeline()
    api_latency(pipeline, "a turn", turns(1000))
    words = " ".join(turn["text"] for turn in turns(1000)).split()
    for size in (40, 400):
        texts = [" ".join(words[start : start + size]) for start in range(0, 5000, 50)]
        api_latency(pipeline, f"a turn of {size} words", texts)


if __name__ == "__main__":
    main()
