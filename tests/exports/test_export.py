import csv
import io
import re

import pytest
from support import DEMO, DEMO_ROSTER, at, demo_turns, jsonl, records, streamproc


def rows(text, delimiter=","):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff")), delimiter=delimiter))


def text_of(page):
    return " ".join(re.sub(r"<[^>]*>", " ", page.split("</style>")[1]).split())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert streamproc("export", DEMO, "--roster", DEMO_ROSTER, "--out", folder).returncode == 0
    return {file.name: file.read_text("utf-8", "replace") for file in folder.iterdir()}


def test_communications_log_has_every_turn(demo):
    log = rows(demo["ics309.csv"])
    assert [row["Message"] for row in log] == [turn["text"] for turn in demo_turns()]
    assert (log[0]["Time"], log[0]["From"], log[0]["To"]) == ("2027-01-02 10:15:00 UTC", "E4", "IC")
    assert "Ladder Two copies." in demo["ics309.html"]


def test_activity_logs_are_by_unit(demo):
    ladder = [row["Activity"] for row in rows(demo["ics214.csv"]) if row["Unit"] == "L2"]
    assert ladder[:4] == ["Order (from IC)", "Order accepted", "Task done", "Mayday"]
    assert demo["ics214.html"].count("<section>") == len(
        {r["Unit"] for r in rows(demo["ics214.csv"])}
    )


def test_debrief_has_loops_times_and_findings(demo):
    page = text_of(demo["debrief.html"])
    assert "80% closed loops: 4 of 5 orders answered" in page
    assert "E12 1 0 0%" in page
    assert "L2 1 1 100% 5 s" in page
    assert "2 victims reported" in page


def test_dismissed_event_leaves_the_debrief_but_stays_in_the_diary():
    turn = {"id": 1, "speaker": "E2", "text": "Wir haben eine Person im Keller gefunden"}
    events = records(streamproc("run", "-", stdin=jsonl(turn)).stdout)
    (victim,) = [event["id"] for event in events if event["type"] == "finding.victim"]
    dismissal = {"kind": "correction", "action": "dismiss", "event": victim, "by": "S2"}
    log = jsonl(turn, dismissal | {"time": at(0).isoformat()})
    debrief = streamproc("export", "-", "--document", "debrief.html", stdin=log).stdout
    assert "0 victims reported" in text_of(debrief)
    diary = streamproc("export", "-", "--document", "einsatztagebuch.csv", stdin=log).stdout
    (found,) = (row for row in rows(diary, ";") if row["Art"] == "Feststellung: Person")
    struck = rows(diary, ";")[-1]
    assert (found["Inhalt"], found["Bemerkung"]) == (turn["text"], "gestrichen von S2")
    assert (struck["Art"], struck["Von"], struck["Datum/Uhrzeit"]) == (
        "Streichung",
        "S2",
        "02.01.2027 10:00:00 UTC",
    )


def test_radio_text_stays_text_and_missions_stay_in_the_folder(tmp_path):
    texts = [
        "=1+1 mayday mayday",
        "@SUM(1)",
        "-2+3",
        "ok;=1+1",
        "mayday mayday <script>alert(1)</script>",
    ]
    turns = [{"mission": "../<b>m", "speaker": "+<i>E2", "text": text} for text in texts]
    streamproc("export", "-", "--out", tmp_path / "out", stdin=jsonl(*turns, {"text": "copy"}))
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    (folder,) = (path for path in (tmp_path / "out").iterdir() if path.name != "default")
    for file in folder.iterdir():
        content = file.read_text("utf-8-sig", "replace")
        if file.suffix == ".html":
            assert not re.search(r"<script|<i>|<b>m", content)
            assert "&lt;i&gt;E2" in content
        for delimiter in ",;" if file.suffix == ".csv" else "":
            cells = [
                cell
                for row in csv.reader(io.StringIO(content), delimiter=delimiter)
                for cell in row
            ]
            assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
