import base64
import json
import subprocess
import time
from datetime import datetime

import pytest
from support import DEMO, DEMO_ROSTER, demo_turns, jsonl, records, streamproc

from streamproc import Event, consume_events, to_dict

VICTIM = b'{"speaker": "E2", "text": "we found one adult in the kitchen"}'


def embedded(*flags):
    return records(streamproc("run", DEMO, "--roster", DEMO_ROSTER, *flags).stdout)


def test_kafka_gives_the_records_of_an_embedded_run(bare_deployment):
    deployment = bare_deployment
    deployment.partitions = 8
    # Fed twice, and before any worker or topic exists.
    assert streamproc("feed", DEMO, "--roster", DEMO_ROSTER, *deployment.flags).returncode == 0
    assert streamproc("feed", DEMO, *deployment.flags).returncode == 0
    worker = deployment.worker()
    deployment.settle()
    events = embedded()
    assert deployment.tail("events") == events
    assert deployment.tail("frames") == embedded("--emit", "frames")
    assert deployment.tail("state")[-1:] == embedded("--emit", "state")
    assert deployment.tail("rejected") == []

    typed = list(consume_events(deployment.address, prefix=deployment.prefix, until_idle_s=0.1))
    assert isinstance(typed[0], Event)
    assert list(map(to_dict, typed)) == events

    record = deployment.raw("events")[0]
    headers = {name: value.decode() for name, value in record.headers}
    assert record.key == b"harbour-fire"
    assert (headers["ce_specversion"], headers["ce_id"]) == ("1.0", events[0]["id"])
    assert headers["ce_type"] == "streamproc.event.call"
    assert headers["ce_source"] == "/streamproc/events/harbour-fire"
    assert abs(int(headers["streamproc_arrival_ms"]) / 1000 - time.time()) < 300
    assert worker.stop() == 0


def test_stages_in_separate_workers_give_the_same_records(deployment):
    for stages in ("dialogue,mission", "frames"):
        deployment.worker("--stages", stages)
    streamproc("feed", DEMO, "--roster", DEMO_ROSTER, *deployment.flags)
    deployment.settle()
    assert deployment.tail("frames") == embedded("--emit", "frames")
    assert deployment.tail("events") == embedded()


def test_readers_drop_repeats(deployment, produce):
    deployment.worker()
    deployment.feed(demo_turns())
    deployment.settle()
    events = deployment.tail("events")
    for record in deployment.raw("events")[3:6]:
        produce(record.value, record.key, topic="events")
    assert deployment.tail("events") == events


def test_foreign_turns_keep_their_mission_whole(deployment, produce):
    deployment.worker().ready()
    sent = [produce(VICTIM, b"ex-7", partition) for partition in (0, 1)]
    named = VICTIM.replace(b"{", b'{"mission": "ex-7", ')
    sent += [produce(named, key, partition) for key, partition in ((None, 0), (b"other", 1))]
    produce(VICTIM)
    deployment.settle()
    frames = {f["turn"]: f for f in deployment.tail("frames", "--mission", "ex-7")}
    for place in sent:
        turn = frames.pop(f"{place.topic}:{place.partition}:{place.offset}")
        assert round(datetime.fromisoformat(turn["time"]).timestamp() * 1000) == place.timestamp
    assert frames == {}
    events = deployment.tail("events", "--mission", "ex-7")
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert len([event for event in events if event["type"] == "finding.victim"]) == 4
    assert len(deployment.tail("frames", "--mission", "default")) == 1
    replayed = streamproc("run", "-", stdin=jsonl(*deployment.tail("turns", "--mission", "ex-7")))
    assert records(replayed.stdout) == events


def test_unreadable_and_poisonous_records_are_rejected_and_the_stream_goes_on(deployment, produce):
    worker = deployment.worker().ready()
    bad = {
        b"\xff\xfe": "not UTF-8",
        b"secret words": "not valid JSON",
        b'{"speaker": "E2"}': "`text`",
        b'{"text": "copy", "v": 2}': "format version 2",
        b'{"id": "1", "text": "other"}': "already used",
        None: "no value",
    }
    produce(b'{"id": "1", "text": "copy"}', b"m")
    places = [produce(value, b"m") for value in bad]
    # Readable, but its utterance starts outside its text, which makes the frames stage raise.
    utterance = {"start": 50, "end": 60, "act": "Inform"}
    poison = {"mission": "p", "turn": "1", "number": 1, "text": "x", "model": "m"}
    produce(json.dumps(poison | {"utterances": [utterance]}).encode(), b"p", topic="utterances")
    produce(VICTIM, b"m")
    deployment.settle()
    rejected = deployment.tail("rejected")
    unread = [record for record in rejected if record["stage"] == "dialogue"]
    for record, place, (value, cause) in zip(unread, places, bad.items(), strict=True):
        assert (record["partition"], record["offset"]) == (place.partition, place.offset)
        assert (record["value"] and base64.b64decode(record["value"])) == value
        assert cause in record["reason"]
    assert ["stage failed" in r["reason"] for r in rejected if r["stage"] == "frames"] == [True]
    assert "finding.victim" in [event["type"] for event in deployment.tail("events")]
    assert worker.poll() is None
    assert "secret words" not in worker.log


def test_roster_changes_and_closing_survive_a_restart(deployment, tmp_path):
    def roster(unit):
        (tmp_path / "roster.csv").write_text(f"unit,role,names\n{unit},OPERATOR,Engine 2\n")
        streamproc("feed", "--mission", "m", "--roster", tmp_path / "roster.csv", *deployment.flags)

    def call(number):
        deployment.feed([{"mission": "m", "id": number, "text": "Command from Engine 2"}])

    worker = deployment.worker()
    for number, unit in enumerate(("A", "B", "A")):
        roster(unit)
        call(number)
    deployment.settle()
    assert worker.stop() == 0
    worker = deployment.worker()
    call(0)
    call(3)
    streamproc("feed", "--mission", "m", "--close", *deployment.flags)
    deployment.settle()
    assert worker.stop() == 0
    deployment.worker()
    with pytest.raises(subprocess.CalledProcessError) as failure:
        call(4)
    assert (failure.value.returncode, b"is closed" in failure.value.stderr) == (1, True)
    deployment.settle()

    assert [turn["speaker"] for turn in deployment.tail("frames")] == ["A", "B", "A", "A"]
    assert [record["reason"] for record in deployment.tail("rejected")] == ["mission 'm' is closed"]
    state = deployment.tail("state")[-1]
    assert (state["closed"], len(state["units"])) == (True, 2)
    for stage in ("dialogue", "mission"):
        stored = {record.key: record.value for record in deployment.raw(f"checkpoints.{stage}")}
        assert [key for key, value in stored.items() if value and key != b"position"] == [
            b"mission/m"
        ]
        assert len(stored[b"mission/m"]) < 600


def test_feed_reports_bad_lines_and_sends_the_rest(deployment):
    for _ in range(2):
        done = streamproc("feed", "-", *deployment.flags, stdin=b'nonsense\n{"text": "copy"}\n')
        assert done.returncode == 1
        assert "stdin, line 1: not valid JSON" in done.stderr
    assert [turn["text"] for turn in deployment.tail("turns")] == ["copy", "copy"]


def test_feed_keeps_the_recorded_pace(deployment):
    turns = [{"text": "copy", "time": f"2027-01-02T10:00:{second}Z"} for second in ("00", "10")]
    deployment.feed(turns, "--speed", "10")
    first, second = deployment.raw("turns")
    # A second, less the time that the first send spends connecting.
    assert second.timestamp - first.timestamp >= 600


def test_files_of_one_name_are_both_taken_and_once(deployment, tmp_path):
    deployment.worker()
    for folder, reply in (("am", "go ahead"), ("pm", "say again"), ("am", "go ahead")):
        (tmp_path / folder).mkdir(exist_ok=True)
        (file := tmp_path / folder / "radio.log").write_text(f"E2: mayday mayday\nIC: {reply}\n")
        assert streamproc("feed", file, *deployment.flags).returncode == 0
    deployment.settle()
    said = [turn["text"] for turn in deployment.tail("frames")]
    assert said == ["mayday mayday", "go ahead", "mayday mayday", "say again"]
