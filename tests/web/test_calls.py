import asyncio
import http.client
import signal
import socket
import threading
from urllib.parse import quote

import aiohttp
import numpy as np
import pytest
from local_deployment import wait_for
from local_service import Server
from sounds import (
    MAYDAY,
    ORDER,
    ROSTER,
    START,
    call_json,
    exchange,
    form,
    named,
    seconds_of,
    silence,
    spoken,
    tone,
    turns_of,
    upload,
)
from support import streamproc

from streamproc.audio.codecs import as_clip, encode
from streamproc.audio.samples import RATE, as_wav

TOKEN = "s3cret"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
IMPORTED = (200, "Call imported successfully.\n")


@pytest.fixture(scope="module")
def station(tmp_path_factory, speech_model):
    """A service with a token and the real model."""
    folder = tmp_path_factory.mktemp("station")
    (folder / "roster.csv").write_text(ROSTER)
    flags = ["--token", TOKEN, "--speech-model", speech_model, "--roster", folder / "roster.csv"]
    with Server(folder, *flags, "--mission", "scanner") as server:
        yield server
    assert '"level": "error"' not in server.process.log


@pytest.fixture
def server(tmp_path, speech_server):
    with Server(tmp_path, "--speech-url", speech_server.url) as server:
        yield server
    assert '"level": "error"' not in server.process.log


def clip_path(turn):
    return f"/api/missions/{turn['mission']}/clips/{quote(turn['turn'], safe='')}"


def clip_of(server, turn, headers=BEARER):
    with server.open("GET", clip_path(turn), None, headers) as response:
        return response.status, response.read()


def replay(server, headers, body):
    """Sends the header lines as they stand, and in two packets."""
    lines = ["POST /api/call-upload HTTP/1.1", f"Host: 127.0.0.1:{server.port}", *headers]
    head = "\r\n".join([*lines, f"Content-Length: {len(body)}", "", ""]).encode()
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(head[:3])
        connection.sendall(head[3:] + body)
        with http.client.HTTPResponse(connection) as response:
            response.begin()
            assert response.will_close
            return response.status, response.read().decode()


def as_trunk_recorder(server, key=TOKEN):
    """The request of its rdioscanner_uploader plugin: the sound comes before the key."""
    boundary, name = "-" * 24 + "d74496d66958873e", f"4021-{START}_851012500.0-call_7.m4a"
    file = f'name="audio"; filename="{name}"\r\nContent-Type: application/octet-stream'
    second_s = len(spoken(ORDER)) / RATE
    fields = named(
        audioName=name,
        audioType="audio/mp4",
        dateTime=START,
        frequencies="[]",
        frequency=851012500,
        key=key,
        patches="[]",
        talkgroup=4021,
        talkgroupGroup="Fire",
        talkgroupLabel="Tac 1",
        talkgroupTag="Fire-Tac",
        talkgroupName="",
        sources=f'[{{ "pos": 0.00, "src": 7001 }}, {{ "pos": {second_s:.2f}, "src": 7002 }}]',
        system=1,
        systemLabel="county",
    )
    body = form(boundary, [(file, encode(exchange(), "ipod", "aac", 16_000, 32_000)), *fields])
    kind = f"Content-Type: multipart/form-data; boundary={boundary}"
    return replay(server, ["User-Agent: TrunkRecorder1.0", "Accept: */*", kind], body)


def as_sdrtrunk(server, parts, *more_headers):
    """The request of its RdioScannerBroadcaster, with what Java's client adds."""
    boundary = "--sdrtrunk-sdrtrunk-sdrtrunk"
    headers = [
        "Connection: Upgrade, HTTP2-Settings",
        "HTTP2-Settings: AAEAAEAAAAIAAAABAAMAAABkAAQBAAAAAAUAAEAA",
        "Upgrade: h2c",
        f"Content-Type: multipart/form-data; boundary={boundary}",
        *more_headers,
        "User-Agent: sdrtrunk",
    ]
    return replay(server, headers, form(boundary, named(key=TOKEN, system=1) + parts))


def test_both_uploaders_reach_the_board_through_the_real_model(station):
    assert as_trunk_recorder(station, "wrong")[0] == 401
    assert as_trunk_recorder(station) == as_trunk_recorder(station) == IMPORTED
    assert as_sdrtrunk(station, named(test=1)) == (417, "Incomplete call data: no talkgroup\n")
    fields = named(dateTime=START + 30, talkgroup=9, source=0, frequency=0, talkgroupLabel="")
    file = 'filename="1.mp3"; name="audio"', as_clip(tone(2))
    assert as_sdrtrunk(station, [*fields, file], "Content-Type: audio/mpeg") == IMPORTED

    order, mayday, beep = turns_of(station, 3, "scanner", BEARER)
    assert (order["speaker"], order["channel"]) == ("IC", "Tac 1")
    assert order["time"] == "2027-01-15T08:00:00Z"
    assert (beep["text"], beep["speaker"], beep["channel"]) == ("", None, "9")
    _, (event,) = station.request("GET", "/api/missions/scanner/events?type=mayday", None, BEARER)
    assert (event["unit"], event["turn"]) == ("E2", mayday["turn"])
    clip = clip_of(station, mayday)[1]
    assert seconds_of(clip) == pytest.approx(len(spoken(MAYDAY)) / RATE, abs=0.2)
    assert clip_of(station, mayday, BEARER | {"Range": "bytes=2-9"}) == (206, clip[2:10])
    assert clip_of(station, mayday, BEARER | {"Range": "bytes=9999999-"})[0] == 416
    assert clip_of(station, mayday, {})[0] == 401

    assert station.request("POST", "/api/missions/scanner/close", None, BEARER)[0] == 200
    assert upload(station, as_wav(tone(1)), "?mission=scanner", key=TOKEN)[0] == 409
    assert upload(station, as_wav(tone(1)), key=TOKEN) == IMPORTED
    assert len(turns_of(station, 1, "scanner-2", BEARER)) == 1


def test_bad_calls_are_refused_with_their_cause(station):
    wav, overlong = as_wav(tone(1)), encode(silence(601), "flac", "flac", RATE, 0)
    for audio, fields, status, message in (
        (b"", {}, 400, "empty"),
        (b"no sound" * 99, {}, 400, "damaged"),
        (overlong, {}, 413, "10 minutes"),
        (wav, {"dateTime": "nan"}, 400, "`dateTime`"),
        (wav, {"sources": "[{"}, 400, "`sources`"),
        (wav, {"mission": "m" * 300}, 400, "`mission`"),
    ):
        got, answer = upload(station, audio, key=TOKEN, **{"mission": "bad"} | fields)
        assert (got, message in answer["error"]) == (status, True), answer
    kind = {"Content-Type": "multipart/form-data; boundary=b"}
    huge = kind | {"Content-Length": "20000001"}
    assert station.request("POST", "/api/call-upload", b"", huge)[0] == 413
    for body in (b"", b"--b\r\nbroken", form("b", named(audio=wav))[:-99]):
        assert station.request("POST", "/api/call-upload", body, kind)[0] == 400
    assert "bad" not in station.request("GET", "/api/missions", None, BEARER)[1]


def test_feed_leaves_recognition_to_the_service_and_sends_the_clips(station, tmp_path):
    (folder := tmp_path / "fed").mkdir()
    for name, text in (("part-10.wav", MAYDAY), ("part-2.wav", ORDER)):
        (folder / name).write_bytes(as_wav(spoken(text)))
    assert streamproc("feed", folder, "--url", station.url, "--token", TOKEN).returncode == 0
    order, mayday = turns_of(station, 2, "fed", BEARER)
    assert ("floor" in order["text"], "roof" in mayday["text"]) == (True, True)
    assert order["time"] < mayday["time"]
    assert seconds_of(clip_of(station, order)[1]) == pytest.approx(
        order["meta"]["audio"]["seconds"], abs=0.2
    )


def test_an_uploaded_recording_is_cut_and_a_call_keeps_its_radios(station):
    path, long = "/api/missions/up/transcript?name=a.wav", np.append(silence(40), exchange(2))
    answers = [station.request("POST", path, as_wav(long), BEARER)[1] for _ in range(2)]
    assert [[r["status"] for r in a["records"]] for a in answers] == [
        ["accepted"] * 2,
        ["repeat"] * 2,
    ]
    body = form("b", named(audio=as_wav(exchange()), call=call_json()))
    station.request(
        "POST", path, body, BEARER | {"Content-Type": "multipart/form-data; boundary=b"}
    )
    turns = turns_of(station, 4, "up", BEARER)
    assert [turn["speaker"] for turn in turns[2:]] == ["IC", "E2"]
    assert {turn["arrival"] for turn in turns} == {None}
    refused = station.request("POST", path, as_wav(tone(2)), BEARER)
    assert refused == (400, {"error": "a.wav: it holds no speech"})


def test_a_microphone_is_heard_up_to_its_last_words(station):
    async def send():
        url = f"{station.url}/api/missions/mic/microphone?rate=32000&channel=line"
        async with (
            aiohttp.ClientSession(headers=BEARER) as session,
            session.ws_connect(url) as line,
        ):
            for piece in np.array_split(np.repeat(exchange(2), 2), 40):
                await line.send_bytes(piece.tobytes())
            await line.send_bytes(b"odd")
            return await line.receive_json()

    assert "16-bit" in asyncio.run(send())["error"]
    order, mayday = turns_of(station, 2, "mic", BEARER)
    assert ("floor" in order["text"], "roof" in mayday["text"]) == (True, True)
    assert mayday["channel"] == "line"


def test_answered_calls_outlast_a_kill_in_order_and_hold_up_no_typed_turn(server, speech_server):
    released = threading.Event()
    speech_server.answer = lambda _: (released.wait(60) and 200, "too late")
    assert upload(server, as_wav(spoken(MAYDAY)), dateTime=START + 9) == IMPORTED
    assert upload(server, as_wav(spoken(ORDER))) == IMPORTED
    wait_for(lambda: speech_server.requests, "the first request")
    assert server.post({"text": "typed"})[0] == 200
    metrics = server.get("/metrics")
    assert "streamproc_speech_waiting 2.0" in metrics
    assert "streamproc_speech_lag_seconds 0.0\n" not in metrics

    server.process.stop(signal.SIGKILL)
    speech_server.answer = speech_server.by_length
    released.set()
    server.start()
    assert [turn["text"] for turn in turns_of(server, 3)] == ["typed", ORDER, MAYDAY]


def test_calls_stay_as_sound_while_the_recogniser_fails_and_go_with_their_mission(
    server, speech_server
):
    speech_server.answer = lambda _: (503, "loading")
    for mission in ("default", "secret-drill"):
        assert upload(server, as_wav(spoken(MAYDAY)), mission=mission) == IMPORTED
    (waiting,), (doomed,) = turns_of(server, 1), turns_of(server, 1, "secret-drill")
    assert (waiting["text"], waiting["final"]) == ("", False)
    assert "answers 503" in waiting["meta"]["audio"]["error"]
    assert "streamproc_speech_down 1.0" in server.get("/metrics")

    assert clip_of(server, doomed)[0] == 200
    assert server.request("DELETE", "/api/missions/secret-drill")[0] == 200
    assert clip_of(server, doomed)[0] == 404
    assert not any(b"secret-drill" in path.read_bytes() for path in server.data.iterdir())

    speech_server.answer = speech_server.by_length
    heard = turns_of(server, 2)[-1]
    assert (heard["turn"], heard["text"], heard["final"]) == (waiting["turn"], MAYDAY, True)
    speech_server.answer = lambda _: (500, "choked")
    upload(server, as_wav(spoken(ORDER)))
    failed = turns_of(server, 3)[-1]
    assert (failed["text"], failed["final"], clip_of(server, failed)[0]) == ("", True, 200)
    assert server.get("/api/missions") == ["default"]


def test_a_full_queue_refuses_calls_until_it_has_room(server, speech_server):
    released = threading.Event()
    speech_server.answer = lambda _: (released.wait(60) and 200, ORDER)
    upload(server, as_wav(spoken(ORDER)))
    keyings = str([{"pos": n / 10, "src": n} for n in range(1000)]).replace("'", '"')
    assert upload(server, as_wav(silence(100)), sources=keyings, dateTime=START + 9) == IMPORTED
    assert upload(server, as_wav(tone(1)))[0] == 429
    released.set()
    wait_for(lambda: upload(server, as_wav(tone(1))) == IMPORTED, "room")
