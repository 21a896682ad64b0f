"""Corrections, documents and messages over HTTP."""

import csv
import io
import signal
from itertools import islice

import pytest
from boards import VICTIM, Board
from support import at, streamproc

from streamproc.records.turns import AMENDABLE_TURNS

GERMAN = {"Accept-Language": "de-DE,de;q=0.9"}


@pytest.fixture
def mission(shared_server):
    yield Board(None, shared_server)
    shared_server.erase_all()


def rows(text, delimiter=","):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff")), delimiter=delimiter))


def test_old_turn_is_amended_in_every_log_and_outlasts_a_kill(server):
    mission = Board(None, server)
    mission.list_units()
    mission.say(VICTIM, id="1")
    mission.say(*["E4: copy"] * AMENDABLE_TURNS)
    amendment = {"id": "a", "turn": "1", "text": "We found three adults in the kitchen."}
    for _ in range(2):
        mission.correct("amend", speaker="Ladder 1", **amendment)
    state = mission.get("state")
    assert [(f["unit"], f["count"]) for f in state["findings"]] == [("L1", 3)]
    line = rows(mission.get("exports/ics309.csv"))[0]
    assert (line["From"], line["Message"], line["Msg no."]) == ("L1", amendment["text"], "1")
    assert line["Original"].endswith("We found one adult in the kitchen.")
    victims = [r for r in rows(mission.get("exports/ics214.csv")) if "victim" in r["Activity"]]
    assert [(row["Unit"], "count: 3" in row["Details"]) for row in victims] == [("L1", True)]
    diary = rows(mission.get("exports/einsatztagebuch.csv"), ";")
    assert ("one adult" in diary[0]["Inhalt"], diary[0]["Bemerkung"]) == (
        True,
        "gestrichen von Other",
    )
    frames = list(islice(server.stream("m", query="/frames"), AMENDABLE_TURNS + 2))
    assert (frames[0]["text"], frames[-1]["kind"]) == (VICTIM[4:], "amendment")

    server.process.stop(signal.SIGKILL)
    server.start()
    assert mission.get("state") == state
    mission.correct("undo", event=state["corrections"][0]["id"])
    assert [(f["unit"], f["count"]) for f in mission.get("state")["findings"]] == [("E2", 1)]
    assert rows(mission.get("exports/ics309.csv"))[0]["From"] == "E2"


def test_documents_are_in_the_missions_zone_and_the_readers_language(mission):
    server, settings = mission.server, {"timezone": "Europe/Berlin", "title": "Übung/7"}
    server.request("POST", "/api/missions", settings | {"mission": "m", "operator": "S6"})
    mission.list_units()
    mission.say("IC: radio check", time=at(0).isoformat(), channel="tac-1")
    mission.add(
        "task.ordered", unit="E2", what="vent", speaker="IC", time="2027-01-02T05:01:00-05:00"
    )
    assert rows(mission.get("exports/ics309.csv"))[0]["Time"] == "2027-01-02 11:00:00 CET"
    diary = rows(mission.get("exports/einsatztagebuch.csv"), ";")
    assert diary[-1]["Datum/Uhrzeit"] == "02.01.2027 11:01:00 CET"
    with server.open("GET", "/api/missions/m/exports/ics214.csv", None, GERMAN) as answer:
        assert answer.headers["Content-Disposition"].endswith("%C3%9Cbung-7-ics214.csv")
        assert rows(answer.read().decode(), ";")[0]["Tätigkeit"] == "Auftrag (von IC)"
    page = mission.get("exports/ics309.html?timezone=UTC")
    assert all(f"<dd>{value}" in page for value in ("Übung/7", "S6", "tac-1", "2027-01-02 10:00"))
    page = mission.get("exports/ics214.html?lang=de")
    assert "Unterstellte Kräfte</dt><dd>E2" in page and "Funktion</dt><dd>Einsatzleitung" in page
    flags = "--document", "ics309.csv", "--timezone", "Asia/Tokyo"
    assert "19:00:00 JST" in streamproc("export", "--data", server.data, *flags).stdout


@pytest.mark.parametrize(
    ("route", "body", "message"),
    [
        ("POST x/close", b"", "diesen Einsatz gibt es nicht"),
        ("PATCH m/settings", {"timezone": "Mars"}, "'Mars' ist keine Zeitzone"),
        ("PUT m/roster", b"unit,role\nE2,boss", "die Kräfteliste: Zeile 2: die Rolle 'boss' ist"),
        ("POST m/transcript?name=a.pdf", b"%PDF-1.7", "a.pdf: es ist ein PDF: bitte als Text"),
        ("POST m/transcript?name=a.csv", b"time,text\nsoon,hi", "a.csv, Zeile 2: 'soon' ist keine"),
    ],
)
def test_messages_come_in_german(mission, route, body, message):
    method, path = route.split()
    _, answer = mission.server.request(method, f"/api/missions/{path}", body, GERMAN)
    assert any(said.startswith(message) for said in answer.get("remarks") or [answer["error"]])


def test_upload_past_the_limit_is_refused_before_it_is_read(mission):
    size = {"Content-Length": "200000001"}
    status, answer = mission.server.request("POST", "/api/missions/m/transcript", b"", size)
    assert (status, "split it" in answer["error"]) == (413, True)
