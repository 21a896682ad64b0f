"""What a broker or a foreign producer may do, and that must not stop a partition."""

import json
from contextlib import ExitStack, closing

from kafka import KafkaAdminClient, KafkaProducer
from kafka.admin import ConfigResource
from local_deployment import Deployment, wait_for
from local_service import Server

MAYDAY = {"mission": "m", "speaker": "E2", "text": "Mayday, mayday, mayday, I am trapped"}


class Latin1Name(str):
    def encode(self, *_):
        return super().encode("latin-1")


def roster_of(units):
    """About 520 bytes a unit."""
    return [{"id": f"U{n}", "names": [f"{n}{'a' * 240}", f"{n}{'b' * 240}"]} for n in range(units)]


def test_odd_and_oversized_records_cost_only_themselves(deployment):
    with closing(KafkaAdminClient(bootstrap_servers=deployment.address)) as admin:
        small = {"max.message.bytes": "100000"}
        topics = [f"{deployment.prefix}.{name}" for name in ("utterances", "rejected")]
        admin.alter_configs([ConfigResource("TOPIC", topic, small) for topic in topics])
    sent = [
        ({"id": "before", "text": "copy"}, []),
        ({"id": "odd", "text": "copy"}, [(Latin1Name("größe"), b"1"), ("empty", b"")]),
        ({"kind": "roster", "units": roster_of(300)}, []),
        ({"text": "copy", "padding": " " * 3_000_000}, []),
        (MAYDAY | {"id": "after"}, []),
    ]
    options = {"compression_type": "zstd", "linger_ms": 100, "max_request_size": 1 << 23}
    with closing(KafkaProducer(bootstrap_servers=deployment.address, **options)) as producer:
        for fields, headers in sent:
            producer.send(f"{deployment.prefix}.turns", json.dumps(fields).encode(), b"m", headers)
    worker = deployment.worker()
    deployment.settle()
    assert [turn["turn"] for turn in deployment.tail("frames")] == ["before", "odd", "after"]
    assert b'"type":"mayday"' in b"".join(record.value for record in deployment.raw("events"))
    reasons = {json.loads(r.value)["offset"]: r.value.decode() for r in deployment.raw("rejected")}
    assert reasons.keys() == {2, 3}
    assert "utterances does not take" in reasons[2]
    assert "the limit is 2,097,152" in reasons[3]
    assert "odd" in [entry["id"] for entry in deployment.tail("turns")]
    assert worker.poll() is None


def test_missing_right_ends_the_worker_with_its_name(broker, tmp_path):
    rights = {
        ("WRITE", "TRANSACTIONAL_ID"): "Write on the transactional id {}.checkpoints.dialogue.0",
        ("READ", "GROUP"): "Read on the group {}",
        ("READ", "TOPIC", ".turns"): "Read on the topic {}.turns",
        ("WRITE", "TOPIC", ".utterances"): "Write on the topic {}.utterances",
    }
    with ExitStack() as stack:
        workers = {}
        for right, name in reversed(rights.items()):
            deployment = stack.enter_context(Deployment(broker.address, tmp_path, 1))
            deployment.create_topics()
            deployment.feed_compressed([MAYDAY], "gzip")
            stack.enter_context(deployment.denying(*right))
            workers[name.format(deployment.prefix)] = deployment.worker("--stages", "dialogue")
        for name, worker in workers.items():
            assert worker.wait(90) == 2, worker.log
            assert json.loads(worker.log.splitlines()[-1])["message"].endswith(name), worker.log


def test_service_goes_on_after_a_refused_write(deployment, tmp_path):
    with Server(tmp_path, *deployment.flags) as server:
        assert server.post(MAYDAY)[0] == 200
        rows = (f"{unit['id']},{'|'.join(unit['names'])}\n" for unit in roster_of(1990))
        roster = ("unit,names\n" + "".join(rows)).encode()
        status, answer = server.request("PUT", "/api/missions/m/roster", roster)
        assert (status, "more than the turns topic takes" in answer["error"]) == (413, True)
        assert server.post(MAYDAY)[0] == 200
        with deployment.denying("WRITE", "TOPIC", ".turns"):
            status, answer = server.post(MAYDAY)
        assert (status, "Write on the topic" in answer["error"]) == (503, True)
        wait_for(lambda: server.post(MAYDAY)[0] == 200, "a write")
    assert len(deployment.raw("turns")) == 3
