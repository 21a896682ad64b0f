"""Latency, start-up, throughput and memory of the Python API and of `streamproc run`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from contest import Sample, Work
from traffic import as_lines, long_turns, open_loop, spread, turns

from streamproc import Model, Pipeline
from streamproc.model.words import spoken_words

RUN = [sys.executable, "-m", "streamproc", "run", "--device", "cpu"]


def python_api():
    pipeline = Pipeline(model=Model(device="cpu"))
    return Work(pipeline.process, lambda own: list(pipeline.process_many(own)))


def bare_encoder():
    """The floor: word pieces in and scores out, with no tokenising or decoding."""
    model = Model(device="cpu")

    def pieces(own):
        words = ([t["text"][a:b] for a, b in spoken_words(t["text"])][:60] for t in own)
        return [model.vocabulary.encode(turn) for turn in words if turn]

    def encode(turn):
        model.backend.words([turn])

    threads = ThreadPoolExecutor(os.cpu_count())
    return Work(encode, lambda own: list(threads.map(encode, own)), pieces)


@contextmanager
def piped_command(first):
    """A function that sends a line and waits for its line out, and the seconds to the first."""
    started = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*RUN, "-", "--emit", "frames"], **pipes) as process:

        def exchange(turn):
            process.stdin.write(as_lines([turn]))
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["turn"] == turn["id"]

        exchange(first)
        yield exchange, time.perf_counter() - started


def measure_run(file):
    """Seconds and peak megabytes. The peak is never below this process's own."""
    started = time.perf_counter()
    process = subprocess.Popen([*RUN, file], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def command_backlog(own):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "turns.jsonl")
        file.write_bytes(as_lines(own))
        return measure_run(file)


def sample(load):
    with piped_command(load.warm_up[0]) as (exchange, start_up):
        for turn in load.warm_up[1:]:
            exchange(turn)
        latencies = load.latencies(lambda own, rate: open_loop(exchange, own, rate))
    return Sample(start_up, latencies, *command_backlog(load.backlog))


def main():
    first, *rest = turns(1001)
    with piped_command(first) as (exchange, start_up):
        print(f"command, start to first output: {start_up:.2f} s")
        print(f"command, a line in to its line out: {spread(open_loop(exchange, rest, 50))}")
    for count in (2_000, 20_000):
        seconds, peak = command_backlog(turns(count))
        rate = count / seconds
        print(f"command, {count:,} turns: {rate:,.0f} a second with start-up, peak {peak:.0f} MB")
    for size, rate in ((40, 25), (400, 5)):
        seconds = open_loop(python_api().one, long_turns(50, size), rate)
        print(f"Python, a turn of {size} words: {spread(seconds)}")


if __name__ == "__main__":
    main()
