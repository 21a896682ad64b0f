from urllib.parse import quote

from local_deployment import wait_for
from local_service import Server
from sounds import MAYDAY, spoken, turns_of, upload

from streamproc.audio.samples import as_wav
from streamproc.runtime.kafka.topics import partition_of


def test_turns_refer_to_clips_that_go_with_their_mission(
    deployment, produce, speech_server, tmp_path
):
    deployment.worker().ready()
    flags = [*deployment.flags, "--speech-url", speech_server.url, "--data", tmp_path / "clips"]
    with Server(tmp_path, *flags) as server:
        assert upload(server, as_wav(spoken(MAYDAY)))[0] == 200
        (turn,) = turns_of(server, 1)
        assert turn["text"] == MAYDAY
        assert len(str(turn["meta"])) < 200
        with server.open("GET", f"/api/missions/default/clips/{quote(turn['turn'])}") as response:
            sample = response.read()[1000:1050]
        stored = tmp_path / "clips" / "audio.sqlite3"
        assert sample in stored.read_bytes()

        server.request("POST", "/api/missions/default/close")
        wait_for(lambda: server.get("/api/missions/default/state")["closed"], "the close")
        produce(None, b"default", partition_of("default", deployment.partitions), "state")
        wait_for(lambda: sample not in stored.read_bytes(), "the clip to go")
