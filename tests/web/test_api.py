import json
import resource
import signal
import socket
import threading
from http.client import HTTPException
from itertools import islice

import pytest
from fault_run import corpus_traffic
from local_deployment import wait_for
from local_service import Server
from openapi_spec_validator import validate
from support import DEMO, DEMO_ROSTER, demo_turns, jsonl, records, streamproc

from streamproc import Pipeline, to_dict

VICTIM = {"mission": "m", "id": "1", "speaker": "E2", "text": "we found one adult in the kitchen"}


def replayed(model, turns):
    return [to_dict(e) for r in Pipeline(model=model).process_many(turns) for e in r.events]


def test_fed_transcript_gives_the_records_of_run(server):
    for _ in range(2):
        assert (
            streamproc("feed", DEMO, "--roster", DEMO_ROSTER, "--url", server.url).returncode == 0
        )
    run, mission = ("run", DEMO, "--roster", DEMO_ROSTER), "/api/missions/harbour-fire"
    assert server.get("/api/missions") == ["harbour-fire"]
    assert server.get(f"{mission}/events") == records(streamproc(*run).stdout)
    assert server.get(f"{mission}/frames") == records(streamproc(*run, "--emit", "frames").stdout)
    assert [server.get(f"{mission}/state")] == records(streamproc(*run, "--emit", "state").stdout)
    assert [event["seq"] for event in server.get(f"{mission}/events?after=3&limit=2")] == [4, 5]
    export = ("export", "--document", "ics214.csv")
    expected = streamproc(*export, DEMO, "--roster", DEMO_ROSTER).stdout
    assert server.get(f"{mission}/exports/ics214.csv") == expected
    assert streamproc(*export, "--data", server.data).stdout == expected


def test_retry_is_harmless_and_a_reused_id_is_not(server):
    def statuses(body):
        status, answer = server.post(body)
        return status, [record["status"] for record in answer["records"]]

    assert statuses(VICTIM) == (200, ["accepted"])
    assert statuses(jsonl(VICTIM, {"text": "copy"})) == (200, ["repeat", "accepted"])
    assert statuses([VICTIM | {"text": "x"}, {"text": "copy"}]) == (409, ["rejected", "accepted"])
    assert server.get("/api/missions/m/state")["victims"]["at_most"] == 1
    assert server.get("/api/missions/m/frames/1")["time"] is not None


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ([VICTIM, {"speaker": "E2"}], 400, "turn 2: Object missing required field `text`"),
        (VICTIM | {"time": "soon"}, 400, "`time`"),
        (b"nonsense", 400, "not valid JSON"),
        (b"", 400, "not valid JSON"),
        (b"[" * 100_000, 400, ""),
        ([7], 400, "JSON object"),
        (b" " * 1_000_001, 413, "1,000,000"),
    ],
    ids=range(7),
)
def test_bad_body_is_refused_whole(server, body, status, cause):
    answer = server.post(body)
    assert (answer[0], cause in answer[1]["error"]) == (status, True)
    assert server.get("/api/missions") == []


def test_roster_corrections_and_closing(server):
    mission = "/api/missions/a%2F%7Bb%7D"
    assert server.request("GET", f"{mission}/state")[0] == 404
    assert server.request("PUT", f"{mission}/roster", b"unit;names\nX;E2\n")[0] == 200
    assert server.get(f"{mission}/roster")["units"][0]["id"] == "X"
    server.post(VICTIM | {"mission": "a/{b}"})
    (finding,) = server.get(f"{mission}/state")["findings"]
    assert finding["unit"] == "X"
    dismissal = {"action": "dismiss", "event": finding["id"], "by": "Safety"}
    assert server.request("POST", f"{mission}/corrections", dismissal)[0] == 200
    assert server.request("POST", f"{mission}/close")[0] == 200
    assert server.post({"mission": "a/{b}", "text": "copy"})[0] == 409
    state = server.get(f"{mission}/state")
    assert (state["findings"], state["closed"]) == ([], True)


def test_stream_resumes_with_no_gap_and_a_stuck_client_holds_no_one_up(server):
    with socket.socket() as stuck:
        stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stuck.connect(("127.0.0.1", server.port))
        stuck.sendall(b"GET /api/missions/ex-0/stream HTTP/1.1\r\nHost: localhost\r\n\r\n")
        early, turns = server.stream("ex-0"), corpus_traffic(600, 1)
        server.post(turns[:300])
        first = list(islice(early, 50))
        resumed = server.stream("ex-0", {"Last-Event-ID": "50"})
        server.post(turns[300:])
        events = server.get("/api/missions/ex-0/events")
        assert first + list(islice(resumed, len(events) - 50)) == events


def test_live_silence_raises_an_alert_and_a_recording_does_not(tmp_path):
    call = {"speaker": "IC", "text": "Engine 2 from Command"}
    with Server(tmp_path, "--alert", "call_unanswered=0.3") as server:
        server.post(call | {"time": "2027-01-02T10:00:00Z"}, "?mission=old&recording=true")
        server.post(call, "?mission=live")
        assert [e["type"] for e in islice(server.stream("live"), 2)] == [
            "call",
            "alert.call_unanswered",
        ]
        assert len(server.get("/api/missions/old/events")) == 1


def test_kill_under_load_loses_and_repeats_nothing(server, model):
    turns, acknowledged = corpus_traffic(1500, 3), []

    def send(own):
        try:
            for turn in own:
                assert server.post(turn, "?recording=true")[0] == 200
                acknowledged.append(turn)
        except (OSError, HTTPException, ValueError):
            pass

    for moment in (250, 700):
        acknowledged.clear()
        senders = [threading.Thread(target=send, args=[turns[n::3]]) for n in range(3)]
        for sender in senders:
            sender.start()
        wait_for(lambda moment=moment: len(acknowledged) > moment, "load")
        server.process.stop(signal.SIGKILL)
        for sender in senders:
            sender.join()
        server.start()
        stored = {f["turn"] for n in range(3) for f in server.get(f"/api/missions/ex-{n}/frames")}
        assert {str(turn["id"]) for turn in acknowledged} <= stored
    for n in range(3):
        server.post(turns[n::3], "?recording=true")
        assert server.get(f"/api/missions/ex-{n}/events") == replayed(model, turns[n::3])


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_full_disk_gives_an_error_and_no_acknowledgement(server, model):
    turns = corpus_traffic(200, 1)
    server.post(turns[:20], "?recording=true")
    before = server.get("/api/missions/ex-0/state")
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, unlimited[1]))
    status, answer = server.post(turns[20:], "?recording=true")
    assert (status, "records" in answer) == (503, False)
    assert server.get("/api/missions/ex-0/state") == before
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert server.post(turns[20:], "?recording=true")[0] == 200
    assert server.get("/api/missions/ex-0/events") == replayed(model, turns)


def test_overload_is_refused_while_a_live_turn_still_gets_through(server):
    statuses = []
    uploads = [
        threading.Thread(target=lambda: statuses.append(server.post([{"text": "copy"}] * 500)[0]))
        for _ in range(6)
    ]
    for upload in uploads:
        upload.start()
    wait_for(lambda: 429 in statuses, "a refusal")
    assert server.post(VICTIM)[0] == 200
    for upload in uploads:
        upload.join()
    assert len(server.get("/api/missions/default/frames")) == 500 * statuses.count(200)


def test_data_folder_is_for_one_server_and_survives_a_stop(server):
    server.post(demo_turns(), "?recording=true")
    state = server.get("/api/missions/default/state")
    second = streamproc("serve", "--port", "0", "--data", server.data)
    assert (second.returncode, "is using" in second.stderr) == (2, True)
    open_stream = server.stream("default")
    assert server.process.stop() == 0
    assert len(list(open_stream)) == state["seq"]
    assert all("message" in json.loads(line) for line in server.process.log.splitlines())
    assert "chandlery" not in server.process.log
    server.start()
    assert server.get("/api/missions/default/state") == state


def test_events_can_be_asked_for_by_type_and_a_misspelt_parameter_is_refused(server):
    server.post(demo_turns(), "?recording=true")
    mission = "/api/missions/default"
    events = server.get(f"{mission}/events")
    wanted = [e for e in events if e["type"] == "mayday" or e["type"].startswith("finding.")]
    assert 2 < len(wanted) < len(events)
    assert server.get(f"{mission}/events?type=mayday,finding") == wanted
    assert server.get(f"{mission}/events?type=mayday&type=finding&limit=2") == wanted[:2]
    assert (
        list(islice(server.stream("default", query="?type=mayday,finding"), len(wanted))) == wanted
    )
    for method, path, cause in (
        ("GET", f"{mission}/events?type=maiday", "'maiday'"),
        ("GET", f"{mission}/state?after=1", "'after'"),
        ("POST", f"{mission}/transcript?timzone=UTC", "timezone"),
        ("POST", "/api/turns?recording=yes", "true or false"),
    ):
        status, answer = server.request(method, path, VICTIM if method == "POST" else None)
        assert (status, cause in answer["error"]) == (400, True)
    assert server.get(f"{mission}/events") == events


def test_openapi_document_is_valid(server):
    document = server.get("/openapi.json")
    validate(document)
    assert "/api/missions/{mission}/stream" in document["paths"]


def test_kafka_mode_serves_the_same_api(deployment, tmp_path):
    deployment.worker()
    expected = records(streamproc("run", DEMO, "--roster", DEMO_ROSTER).stdout)
    mission = "/api/missions/harbour-fire"
    with Server(tmp_path, *deployment.flags) as server:
        assert (
            streamproc("feed", DEMO, "--roster", DEMO_ROSTER, "--url", server.url).returncode == 0
        )
        assert list(islice(server.stream("harbour-fire"), len(expected))) == expected
        wait_for(lambda: server.get(f"{mission}/state")["seq"] == len(expected), "the state")
        deployment.settle()
        server.process.stop()
        server.start()
        assert server.get(f"{mission}/events") == expected
        assert len(server.get(f"{mission}/frames")) == len(demo_turns())
        assert server.post({"mission": "harbour-fire", "id": "1", "text": "other"})[0] == 409
