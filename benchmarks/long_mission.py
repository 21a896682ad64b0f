"""Whether a turn costs more, and how large the state is, late in one long mission.

python benchmarks/long_mission.py [TURNS]
"""

import sys
import time
from datetime import UTC, datetime, timedelta
from statistics import median

from traffic import turns

from streamproc import Model, Pipeline, to_json

START = datetime(2027, 1, 2, tzinfo=UTC)
COUNT = int(sys.argv[1]) if sys.argv[1:] else 100_000


def timed(count):
    return [
        turn | {"time": START + timedelta(seconds=5 * n)} for n, turn in enumerate(turns(count))
    ]


def main():
    model, traffic = Model(), timed(COUNT + 1000)
    probes = traffic[-1000:]
    pipelines = {history: Pipeline(model=model) for history in (1_000, COUNT)}
    for history, pipeline in pipelines.items():
        assert not any(r.error for r in pipeline.process_many(traffic[COUNT - history : COUNT]))
    # Each probe goes to both missions in turn, so that the machine's noise hits them alike.
    seconds = {history: [] for history in pipelines}
    for number, probe in enumerate(probes):
        for history in sorted(pipelines, reverse=number % 2):
            started = time.perf_counter()
            pipelines[history].process(probe)
            seconds[history].append(time.perf_counter() - started)
    for history, pipeline in pipelines.items():
        kept = pipeline._engine.missions["ex-0"]
        own = len(to_json(kept.mission)) + len(to_json(kept.dialogue))
        print(
            f"after {history:,} turns: median {median(seconds[history]) * 1000:.2f} ms; "
            f"state record {len(to_json(pipeline.state('ex-0'))) / 1000:.0f} KB, "
            f"stages' own state {own / 1000:.0f} KB"
        )


if __name__ == "__main__":
    main()
