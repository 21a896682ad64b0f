"""Memory, and the reader's share of the time, for a long file in each line format.

python benchmarks/long_file.py [ROWS]
"""

import sys
import tempfile
import time
from pathlib import Path

from embedded import measure_run
from traffic import as_lines, turns

from streamproc.transcripts.options import Options
from streamproc.transcripts.reading import read_transcript

COUNT = int(sys.argv[1]) if sys.argv[1:] else 200_000


def clock(second):
    return f"{second // 3600 % 24:02}:{second // 60 % 60:02}:{second % 60:02}"


LAYOUTS = {
    "csv": ("time;speaker;text\n", lambda n, t: f"{clock(n)};{t['speaker']};{t['text']}\n"),
    "jsonl": ("", lambda n, t: as_lines([t | {"id": n, "time": 1_798_884_900 + n}]).decode()),
    "log": ("", lambda n, t: f"[{clock(n)}] {t['speaker']}: {t['text']}\n"),
    "vtt": (
        "WEBVTT\n\n",
        lambda n, t: f"{clock(n)}.000 --> {clock(n)}.500\n<v {t['speaker']}>{t['text']}\n\n",
    ),
}


def write(folder, suffix, count):
    (head, line), sample = LAYOUTS[suffix], turns(1000)
    with (path := Path(folder, f"{count}.{suffix}")).open("w", encoding="utf-8") as file:
        file.write(head)
        file.writelines(line(n, sample[n % len(sample)]) for n in range(count))
    return path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for count in (COUNT // 10, COUNT):
            seconds, peak = measure_run(write(folder, "csv", count))
            print(f"run on {count:,} rows of CSV: {seconds:.0f} s, peak {peak:.0f} MB")
        for suffix in LAYOUTS:
            with write(folder, suffix, COUNT).open("rb") as stream:
                started = time.perf_counter()
                sum(1 for _ in read_transcript(stream, f"a.{suffix}", "m", Options()))
            print(f"reading {suffix}: {(time.perf_counter() - started) / seconds:.1%} of that run")
