"""`stored/kafka-format-1-*.json.xz` hold every record of two deployments of release 0.2.0.

One worker was stopped with SIGTERM. The other was killed with outputs written after its last
checkpoints. They have the missions of stored_missions.py.
"""

import json
import lzma
from base64 import b64decode
from contextlib import closing

import pytest
from kafka import KafkaAdminClient, KafkaProducer
from local_deployment import wait_for
from local_service import Server
from stored_missions import assert_stored_missions_go_on
from support import STORED

from streamproc.runtime.kafka.topics import TABLES, partition_of


def load_topics(deployment, how):
    """The group's offsets are left out, as if they had expired. Gives the values, by topic."""
    stored = json.loads(lzma.decompress((STORED / f"kafka-format-1-{how}.json.xz").read_bytes()))
    kept, compacted = {"retention.ms": "-1"}, {"cleanup.policy": "compact"}
    with closing(KafkaAdminClient(bootstrap_servers=deployment.address)) as admin:
        shapes = {
            f"{deployment.prefix}.{name}": {
                "num_partitions": 2,
                "configs": (compacted if name in TABLES else kept)
                | {"message.timestamp.after.max.ms": str(2**62)},
            }
            for name in stored
        }
        admin.create_topics(shapes, wait_for_metadata=True)
    with closing(KafkaProducer(bootstrap_servers=deployment.address)) as producer:
        for name, records in stored.items():
            for r in records:
                key, value = (r[part] and b64decode(r[part]) for part in ("key", "value"))
                headers = [(header, text.encode()) for header, text in r["headers"]]
                topic = f"{deployment.prefix}.{name}"
                producer.send(topic, value, key, headers, r["partition"], r["timestamp"])
    return {
        name: [json.loads(b64decode(r["value"])) for r in stored[name]]
        for name in ("events", "frames")
    }


@pytest.mark.parametrize("how", ["stopped", "killed"])
def test_topics_of_0_2_0_open_whole_and_go_on(bare_deployment, tmp_path, how):
    deployment = bare_deployment
    stored = load_topics(deployment, how)
    deployment.worker()
    (scratch := tmp_path / "scratch").mkdir()
    with Server(tmp_path, *deployment.flags, env={"TMPDIR": str(scratch)}) as server:
        deployment.settle()
        wait_for(lambda: 'lag{stage="frames"} 0.0' in server.get("/metrics"), "no lag")
        assert_stored_missions_go_on(server, stored["events"], stored["frames"], deployment.settle)
        assert deployment.raw("rejected") == []
        serials = [(r.key, json.loads(r.value)["seq"]) for r in deployment.raw("events")]
        assert len(serials) == len(set(serials))

        with closing(KafkaProducer(bootstrap_servers=deployment.address)) as producer:
            place = partition_of("closed", 2)
            producer.send(f"{deployment.prefix}.state", None, b"closed", partition=place)
        wait_for(lambda: "closed" not in server.get("/api/missions"), "the erasure")
        for part in ("state", "events", "frames"):
            assert server.request("GET", f"/api/missions/closed/{part}")[0] == 404
        assert server.request("DELETE", "/api/missions/drill")[0] == 409
    assert list(scratch.iterdir()) == []
