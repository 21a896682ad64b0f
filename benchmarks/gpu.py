"""The shared pass on a GPU: latency, throughput, exactness and agreement. Needs the `gpu` extra."""

import argparse

from traffic import open_loop, spread, timed, turns

from streamproc import Model, Pipeline
from streamproc.frames.stage import Reader
from streamproc.model.parser import Text


def frames(reader, texts):
    return {
        (number, frame.target.start, frame.frame)
        for number, reading in enumerate(reader.read(texts))
        for utterance in reading.frames
        for frame in utterance.frames
    }


def outcome(reading):
    return [passage.vectors.tobytes() for passage in reading.passages], reading.frames


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--turns", type=int, default=20_000)
    args = parser.parse_args()
    model, traffic = Model(device=args.device), turns(args.turns, missions=64)
    reader, texts = Reader(model), [Text(turn["text"]) for turn in traffic]
    some = texts[:1000]

    together = list(map(outcome, reader.read(some)))
    alone = [outcome(*reader.read([text])) for text in some]
    same = sum(one == other for one, other in zip(alone, together, strict=True))
    print(f"the same bits alone and in a batch: {same} of {len(some)} turns; the target is all")
    ours, theirs = frames(reader, some), frames(Reader(Model(device="cpu")), some)
    print(
        f"frames that agree with the CPU: {2 * len(ours & theirs) / (len(ours) + len(theirs)):.1%}"
    )

    latencies = open_loop(lambda text: list(reader.read([text])), some, 100)
    print(f"the pass, one turn: {spread(latencies)}; the target is under 2.5 ms")
    rate = len(texts) / timed(frames, reader, texts)
    print(f"the pass, a backlog: {rate:,.0f} turns a second; the target is 10,000")

    latencies = open_loop(Pipeline(model=model).process, traffic[:1000], 100)
    print(f"all stages, one turn: {spread(latencies)}")
    rate = len(traffic) / timed(list, Pipeline(model=model).process_many(traffic))
    print(f"all stages, a backlog: {rate:,.0f} turns a second")


if __name__ == "__main__":
    main()
