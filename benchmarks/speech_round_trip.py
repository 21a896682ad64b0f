"""Speaks incidents over a simulated radio, uploads them as calls, and scores what was heard.

    python benchmarks/speech_round_trip.py WORK [--speech-model small]

The sounds and the transcripts are kept in the folder WORK, so a second run only scores again.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import msgspec
from rapidfuzz.distance import Levenshtein
from speech_accuracy import words

from streamproc import Model, Pipeline, to_dict
from streamproc.audio.samples import as_wav
from streamproc.audio.speech import DEFAULT_MODEL
from streamproc.training.data.incidents.reading import read_incidents
from streamproc.training.scoring.situation import score_situations

ROOT = Path(__file__).resolve().parent.parent
sys.path += [str(ROOT / "deploy" / "local"), str(ROOT / "examples")]
from local_deployment import wait_for  # noqa: E402
from local_service import Server  # noqa: E402
from synthetic_radio import VOICES, over_radio, speak, upload_call  # noqa: E402

# The English dev incidents that have a mayday.
INCIDENTS = ("en-city", "en-london", "en-wildland", "en-motel-asr")
FIRST_RADIO, FIRST_SECOND, SECONDS_APART = 7_000_001, 1_800_000_000, 100
EMERGENCIES = {"mayday": "mayday", "evacuate": "evacuation"}


def hear(incident, work, speech_model):
    """Each transmission's speaker and text, as the service has them."""
    radios = {unit.id: FIRST_RADIO + n for n, unit in enumerate(incident.units)}
    units = [msgspec.structs.replace(u, radios=(str(radios[u.id]),)) for u in incident.units]
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), "--speech-model", speech_model) as server,
    ):
        sent, json_type = {"units": list(map(to_dict, units))}, {"Content-Type": "application/json"}
        assert server.request("PUT", "/api/missions/default/roster", sent, json_type)[0] == 200
        for number, step in enumerate(incident.steps):
            radio = radios.get(step.speaker, FIRST_RADIO)
            if not (sound := work / f"{incident.name}-{number}.wav").exists():
                voice = VOICES[(radio - FIRST_RADIO) % len(VOICES)]
                sound.write_bytes(as_wav(over_radio(speak(step.text, voice))))
            upload_call(
                server.url,
                sound.read_bytes(),
                dateTime=FIRST_SECOND + number * SECONDS_APART,
                talkgroup=step.channel or 1,
                source=radios.get(step.speaker, 0),
            )
        wait_for(lambda: "speech_waiting 0.0" in server.get("/metrics"), "the queue", 7_200)
        turns = server.get("/api/missions/default/frames")
    heard = defaultdict(list)
    for turn in turns:
        second = datetime.fromisoformat(turn["time"]).timestamp()
        heard[(second - FIRST_SECOND) // SECONDS_APART].append(turn)
    return [
        {"speaker": parts[0]["speaker"], "text": " ".join(part["text"] for part in parts)}
        for _, parts in sorted(heard.items())
    ]


def missed_emergencies(model, incident):
    """Those whose own transmission does not raise them."""
    pipeline = Pipeline(model=model, roster=incident.units)
    for step in incident.steps:
        turn = {"speaker": step.speaker, "channel": step.channel, "text": step.text}
        raised = {event.type for event in pipeline.process(turn).events}
        for verb, event_type in EMERGENCIES.items():
            if step.states(verb) and event_type not in raised:
                yield f"{step.place} gave {sorted(raised)}: {step.text}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--speech-model", default=DEFAULT_MODEL)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    written = read_incidents(ROOT / f"corpus/incidents/dev/{n}.incident" for n in INCIDENTS)
    spoken, errors, total = [], 0, 0
    for incident in written:
        kept = args.work / f"{incident.name}.{Path(args.speech_model).name}.json"
        if not kept.exists():
            kept.write_text(json.dumps(hear(incident, args.work, args.speech_model), indent=1))
        pairs = list(zip(incident.steps, json.loads(kept.read_text()), strict=True))
        spoken.append(replace(incident, steps=[replace(step, **heard) for step, heard in pairs]))
        errors += sum(Levenshtein.distance(words(s.text), words(h["text"])) for s, h in pairs)
        total += sum(len(words(step.text)) for step in incident.steps)

    steps = [step for incident in written for step in incident.steps]
    print(f"{len(steps)} transmissions; word error rate {100 * errors / total:.1f}")
    model, emergencies = Model(device="cpu"), sum(bool(s.states(*EMERGENCIES)) for s in steps)
    for name, incidents in (("text", written), ("spoken", spoken)):
        figures = score_situations(model, incidents, speakers=True, bare=False).figures()
        missed = [miss for incident in incidents for miss in missed_emergencies(model, incident)]
        print(
            f"{name}: orders {figures['orders']:.1f}, open_tasks {figures['open_tasks']:.1f}, "
            f"{emergencies - len(missed)} of {emergencies} maydays and evacuations",
            *missed,
            sep="\n  ",
        )


if __name__ == "__main__":
    main()
