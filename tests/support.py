"""Helpers that the tests share."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import jsonschema

from streamproc import Unit
from streamproc.training.data.label_files import label_text

ROOT = Path(__file__).parent.parent
DEMO = ROOT / "examples" / "harbour-fire.jsonl"
STORED = ROOT / "tests" / "stored"
DEMO_ROSTER = DEMO.with_suffix(".csv")
COMMAND = [sys.executable, "-m", "streamproc"]
ROSTER = [
    Unit(id="IC", role="MC", names=("Command", "Einsatzleitung")),
    Unit(id="E2", names=("Engine 2",)),
    Unit(id="E12", names=("Engine 12",)),
    Unit(id="L1", names=("Ladder 1",)),
    Unit(id="A19", names=("4519",)),
    Unit(id="UGV-1", names=("UGV 1",)),
    Unit(id="AT", names=("Angriffstrupp",)),
]


def streamproc(*args, stdin=b"", timeout=120, **options):
    command = [*COMMAND, *map(str, args)]
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=timeout, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]


def jsonl(*turns):
    return "".join(json.dumps(turn) + "\n" for turn in turns).encode()


def demo_turns():
    return records(DEMO.read_text(encoding="utf-8"))


def corpus_turns(name):
    """A dialogue of corpus/written as turns."""
    _, *lines = records(label_text(ROOT / "corpus" / "written" / name))
    return [{"id": u["id"], "speaker": u["speaker"], "text": u["text"]} for u in lines]


def of_type(result, kind):
    return [event for event in result.events if event.type.startswith(kind)]


def only(result, kind):
    found = of_type(result, kind)
    assert len(found) == 1, result.events
    return found[0]


def at(seconds):
    return datetime(2027, 1, 2, 10, tzinfo=UTC) + timedelta(seconds=seconds)


def open_alerts(pipeline):
    return [alert.type for alert in pipeline.state().alerts]


def validator(name):
    schema = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)
