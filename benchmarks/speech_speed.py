"""How soon a call is on the board, beside plain faster-whisper; and a channel that never rests.

python benchmarks/speech_speed.py [--speech-model small]
"""

import argparse
import io
import json
import queue
import re
import sys
import tempfile
import threading
import time
from itertools import chain, islice
from pathlib import Path
from statistics import median

from faster_whisper import WhisperModel

from streamproc import to_dict
from streamproc.audio.models import model_folder
from streamproc.audio.samples import RATE, as_wav
from streamproc.audio.speech import DEFAULT_MODEL
from streamproc.training.data.incidents.reading import read_incidents

ROOT = Path(__file__).resolve().parent.parent
sys.path += [str(ROOT / "deploy" / "local"), str(ROOT / "examples")]
from local_service import Server  # noqa: E402
from synthetic_radio import VOICES, over_radio, speak, upload_call  # noqa: E402

CALLS, BUSY_CALLS = 11, 25


def shown_times(server):
    """When each turn reaches a board."""
    times, stream = queue.Queue(), server.open("GET", "/api/board?mission=default")

    def watch():
        seen = set()
        for news in (json.loads(line[5:]) for line in stream if line.startswith(b"data:")):
            for place in {line["place"] for line in news.get("radio", {}).get("lines", ())} - seen:
                seen.add(place)
                times.put(time.perf_counter())

    threading.Thread(target=watch, daemon=True).start()
    return times


def cpu_seconds(server):
    return float(re.search(r"^process_cpu_seconds_total (\S+)", server.get("/metrics"), re.M)[1])


def side_by_side(server, shown, model, calls):
    """The three take turns on each call. The first call warms them up."""
    seconds = {name: [] for name in ("streamproc", "plain, greedy", "plain, its own beam of 5")}
    for wav in map(as_wav, calls):
        cpu, started = cpu_seconds(server), time.perf_counter()
        upload_call(server.url, wav, talkgroup=1)
        seconds["streamproc"].append((shown.get(timeout=60) - started, cpu_seconds(server) - cpu))
        for name, beam in zip(list(seconds)[1:], (1, 5), strict=True):
            cpu, started = time.process_time(), time.perf_counter()
            list(model.transcribe(io.BytesIO(wav), language="en", beam_size=beam)[0])
            seconds[name].append((time.perf_counter() - started, time.process_time() - cpu))
    for name, taken in seconds.items():
        wall, cpu = zip(*taken[1:], strict=True)
        print(
            f"{name}: median {median(wall):.2f} s, most {max(wall):.2f} s, CPU {median(cpu):.2f} s"
        )


def busy_channel(server, shown, calls):
    """Each call begins as the last one ends. A turn is typed while each is being recognised."""
    started, due, sent, typed = time.perf_counter(), 0, [], []
    for samples in calls:
        due += len(samples) / RATE
        time.sleep(max(started + due - time.perf_counter(), 0))
        sent.append(time.perf_counter())
        upload_call(server.url, as_wav(samples), talkgroup=1)
        time.sleep(0.2)
        before = time.perf_counter()
        server.post({"mission": "typed", "speaker": "E2", "text": "we are on the second floor"})
        typed.append(time.perf_counter() - before)
    lags = [shown.get(timeout=60) - at for at in sent]
    print(
        f"busy channel, {len(calls)} calls in {due:.0f} s: lag median {median(lags):.2f} s, most "
        f"{max(lags):.2f} s, last {lags[-1]:.2f} s; a typed turn {1000 * median(typed):.0f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speech-model", default=DEFAULT_MODEL)
    name = parser.parse_args().speech_model
    (incident,) = read_incidents([ROOT / "corpus/incidents/dev/en-house.incident"])
    texts = [step.text for step in incident.steps]
    sounds = (over_radio(speak(text, VOICES[n % 2])) for n, text in enumerate(texts))
    busy = list(islice(sounds, BUSY_CALLS))
    fitting = (sound for sound in chain(busy, sounds) if 4.25 < len(sound) / RATE < 5.75)
    five_seconds = list(islice(fitting, CALLS + 1))
    print(f"{len(five_seconds) - 1} calls of {median(map(len, five_seconds[1:])) / RATE:.1f} s")
    model = WhisperModel(str(model_folder(name)), "cpu", compute_type="int8", cpu_threads=2)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), "--speech-model", name, "--language", "en") as server,
    ):
        server.post({"kind": "roster", "units": list(map(to_dict, incident.units))})
        shown = shown_times(server)
        side_by_side(server, shown, model, five_seconds)
        busy_channel(server, shown, busy)


if __name__ == "__main__":
    main()
