"""The frames stage on a GPU: latency, throughput and agreement. Needs the `gpu` extra."""

import time

from traffic import open_loop, spread, turns

from streamproc import Model
from streamproc.frames.stage import Reader
from streamproc.model.parser import Text


def frames(reader, texts):
    return {
        (number, frame.target.start, frame.frame)
        for number, reading in enumerate(reader.read(texts))
        for utterance in reading.frames
        for frame in utterance.frames
    }


if __name__ == "__main__":
    gpu, texts = Reader(Model(device="cuda")), [Text(turn["text"]) for turn in turns(20_000)]
    print(f"one turn: {spread(open_loop(lambda text: list(gpu.read([text])), texts[:1000], 100))}")
    started = time.perf_counter()
    frames(gpu, texts)
    print(f"backlog: {len(texts) / (time.perf_counter() - started):,.0f} turns a second")
    ours, theirs = frames(gpu, texts[:1000]), frames(Reader(Model(device="cpu")), texts[:1000])
    print(
        f"agrees with the CPU on {2 * len(ours & theirs) / (len(ours) + len(theirs)):.1%} of frames"
    )
