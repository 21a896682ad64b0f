"""The report and the replay of a 5,000-turn mission with a plan of 60 rows, through `serve`.

`python benchmarks/review.py [FOLDER]` keeps the mission in FOLDER, and uses it again.
"""

import os
import random
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace
from traffic import spread, timed

from streamproc.review.plan_reader import read_plan
from streamproc.training.data.incidents.reading import read_incidents

sys.path.append(str(Path(__file__).resolve().parent.parent / "deploy" / "local"))
from local_service import Server

ROOT = Path(__file__).resolve().parent.parent
START = datetime(2027, 1, 2, 8, tzinfo=UTC)
TURNS, ROWS, STEP_S, BATCH = 5000, 60, 6, 250
MISSION = "/api/missions/m"
(INCIDENT,) = read_incidents([ROOT / "corpus" / "incidents" / "dev" / "en-house.incident"])


def turns():
    """One written incident, again and again. A number keeps its lines from being cached."""
    return [
        {
            "id": str(n),
            "time": (START + timedelta(seconds=STEP_S * n)).isoformat(),
            "speaker": step.speaker,
            "text": f"{step.text} {n}" if len(step.text) > 40 else step.text,
        }
        for n, step in enumerate(islice(cycle(INCIDENT.steps), TURNS))
    ]


def plan():
    rows = cycle(read_plan(ROOT / "corpus" / "plans" / "tune" / "en-house.csv").rows)
    return [
        replace(row, number=str(n), time=None, offset_s=n * TURNS * STEP_S / ROWS)
        for n, row in enumerate(islice(rows, ROWS))
    ]


def load(server):
    for name, fields in (("roster", {"units": INCIDENT.units}), ("plan", {"rows": plan()})):
        body, kind = msgspec.json.encode(fields), {"Content-Type": "application/json"}
        assert server.request("PUT", f"{MISSION}/{name}", body, kind)[0] == 200
    traffic = turns()
    for first in range(0, TURNS, BATCH):
        assert server.post(traffic[first : first + BATCH], "?mission=m&recording=true")[0] == 200


def main(server):
    def fetch(path):
        with server.open("GET", f"{MISSION}/{path}") as response:
            assert response.status == 200 and response.read()

    def cpu_s():
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def report(name, paths):
        before = cpu_s()
        seconds = [timed(fetch, path) for path in paths]
        print(f"{name}: {spread(seconds)}; server CPU {(cpu_s() - before) / len(paths):.3f} s each")

    # A server that has just started reads its long missions' lines, which is no part of a report.
    fetch("lines")
    for document in ("debrief.html", "debrief.docx", "review.json"):
        report(document, [f"exports/{document}"])
    report("opening the slider", ["replay"])
    report("a move", [f"replay?turns={n}" for n in random.Random(1).sample(range(1, TURNS), 100)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(sys.argv[1] if sys.argv[1:] else temporary)
        folder.mkdir(parents=True, exist_ok=True)
        with Server(folder) as server:
            if not server.get("/api/missions"):
                load(server)
            main(server)
