"""`stored/serve-format-1-*.tar.xz` hold data folders of release 0.2.0, and what it served of them.

One server was stopped with SIGTERM. The other was killed, with records after its last snapshots.
"""

import json
import signal
import tarfile

import pytest
from fault_run import corpus_traffic
from local_service import Server
from stored_missions import assert_stored_missions_go_on
from support import STORED, demo_turns


@pytest.mark.parametrize("how", ["stopped", "killed"])
def test_folder_of_0_2_0_opens_whole_and_goes_on(tmp_path, how):
    with tarfile.open(STORED / f"serve-format-1-{how}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    served = json.loads((tmp_path / "served.json").read_bytes()).values()
    events, frames = ([r for own in served for r in own[part]] for part in ("events", "frames"))
    with Server(tmp_path) as server:
        assert_stored_missions_go_on(server, events, frames)
        paths = [f"/api/missions/{name}/state" for name in ("drill", "closed")]
        states = list(map(server.get, paths))
        server.process.stop(signal.SIGKILL)
        server.start()
        assert list(map(server.get, paths)) == states
        server.post({"mission": "live", "text": "copy"})
        assert len(server.get("/api/missions/live/events?type=alert.mayday_unanswered")) == 1


def test_what_was_emitted_stands_after_a_kill_and_another_model(server, other_model):
    voice = {"speaker": "SPEAKER_01", "text": "Command from Ladder 7, we are on the roof"}
    server.post([*demo_turns(), voice], "?recording=true")
    mission = "/api/missions/default"
    before = [server.get(f"{mission}/{part}") for part in ("state", "events")]
    unit = server.get(f"{mission}/frames")[-1]["speaker"]
    assert unit != voice["speaker"]
    server.process.stop(signal.SIGKILL)
    server.start("--model", other_model)
    assert [server.get(f"{mission}/{part}") for part in ("state", "events")] == before
    server.post(voice | {"text": "."}, "?recording=true")
    assert server.get(f"{mission}/frames")[-1]["speaker"] == unit


def test_erased_mission_leaves_none_of_its_words_in_the_folder(server):
    def files_with_its_words():
        return [f.name for f in server.data.iterdir() if b"quokka" in f.read_bytes().lower()]

    turns = corpus_traffic(240, 2)
    for turn in turns[1::2]:
        turn |= {"mission": "quokka", "id": f"quokka-{turn['id']}", "speaker": "Quokka 1"}
        turn["text"] += " at Quokka Lane"
    server.post(turns, "?recording=true")
    kept, stream = server.get("/api/missions/ex-0/events"), server.stream("quokka")
    assert next(stream)["seq"] == 1
    assert files_with_its_words()

    assert server.request("DELETE", "/api/missions/quokka")[0] == 200
    assert files_with_its_words() == []
    assert {event["mission"] for event in stream} == {"quokka"}
    assert server.request("DELETE", "/api/missions/quokka")[0] == 404
    server.process.stop(signal.SIGKILL)
    server.start()
    assert server.get("/api/missions") == ["ex-0"]
    assert server.get("/api/missions/ex-0/events") == kept
    assert server.post(turns[1])[1]["records"][0]["status"] == "accepted"
    assert server.get("/api/missions/quokka/frames")[0]["number"] == 1
