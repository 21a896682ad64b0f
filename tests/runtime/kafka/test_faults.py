import signal
import subprocess

import pytest
from fault_run import fault_run
from local_broker import free_port
from local_deployment import wait_for
from support import COMMAND, DEMO, jsonl, streamproc


@pytest.mark.parametrize(
    "faults", [["kill", "deny", "compressed", "kill"], ["join", "broker", "freeze"]]
)
def test_faults_lose_and_change_nothing(broker, deployment, faults):
    outcome = fault_run([broker], deployment, 2400, faults, seed=7)
    assert outcome.turns == 2400
    assert outcome.events > 1500
    assert outcome.equal_to_replay
    assert outcome.repeats_are_identical
    assert outcome.states_equal_to_replay
    assert outcome.states_never_went_back
    if "freeze" not in faults:
        assert outcome.repeats == 0


@pytest.mark.parametrize("command", [("feed", DEMO), ("tail", "events")])
def test_clients_give_up_on_an_unreachable_broker(command):
    address = f"127.0.0.1:{free_port()}"
    done = streamproc(*command, "--kafka", address, "--timeout", "0.1")
    assert done.returncode == 2
    assert f"cannot reach Kafka at {address}" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_feed_fails_and_a_worker_waits_while_the_broker_is_down(broker, deployment):
    command = [*COMMAND, "feed", "-", "--timeout", "1", *deployment.flags]
    feed = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)
    feed.stdin.write(jsonl({"text": "one"}))
    wait_for(lambda: deployment.raw("turns"), "the first turn")
    broker.stop(signal.SIGKILL)
    try:
        message = feed.communicate(jsonl({"text": "two"}), 30)[1].decode()
        assert feed.returncode == 2
        assert "acknowledged the first 1 records" in message
        assert "Traceback" not in message
        worker = deployment.worker()
        wait_for(lambda: "cannot reach Kafka" in worker.log, "the warning")
    finally:
        broker.start()
    assert worker.ready().log.count("cannot reach Kafka") == 1
    assert "Traceback" not in worker.log
