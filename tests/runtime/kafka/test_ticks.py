from local_deployment import wait_for
from support import DEMO, DEMO_ROSTER, at, jsonl, records, streamproc


def test_live_silence_raises_alerts_and_a_recording_does_not(deployment, produce):
    deployment.worker().ready()
    call = {"speaker": "IC", "text": "Engine 2 from Command"}
    quick = ("--alert", "call_unanswered=1")
    deployment.feed([call | {"mission": "old", "time": at(0)}], *quick)
    streamproc("feed", "--mission", "live", *quick, *deployment.flags)
    produce(jsonl(call), b"live")
    wait_for(lambda: len(deployment.raw("events")) == 3, "the alert")
    deployment.settle()
    events = deployment.tail("events", "--mission", "live")
    assert [event["type"] for event in events] == ["call", "alert.call_unanswered"]
    log = deployment.tail("turns", "--mission", "live")
    assert [entry["kind"] for entry in log] == ["settings", "turn", "tick"]
    assert records(streamproc("run", "-", stdin=jsonl(*log)).stdout) == events
    assert len(deployment.tail("events", "--mission", "old")) == 1


def test_export_from_kafka_equals_export_from_the_file(deployment):
    deployment.worker()
    streamproc("feed", DEMO, "--roster", DEMO_ROSTER, *deployment.flags)
    deployment.settle()
    export = ("export", "--document", "debrief.html")
    from_file = streamproc(*export, DEMO, "--roster", DEMO_ROSTER).stdout
    assert "closed loops" in from_file
    assert streamproc(*export, *deployment.flags).stdout == from_file
