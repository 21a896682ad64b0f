import pytest
from kafka import KafkaAdminClient
from kafka.admin import ConfigResource
from support import streamproc


@pytest.fixture
def admin(broker):
    admin = KafkaAdminClient(bootstrap_servers=broker.address)
    yield admin
    admin.close()


def setting(admin, topic, name):
    found = admin.describe_configs([ConfigResource("TOPIC", topic)], config_filter="all")
    return found["topic"][topic][name]["value"]


def test_topics_are_altered_only_on_request(bare_deployment, admin):
    deployment = bare_deployment
    turns, events, state = (f"{deployment.prefix}.{n}" for n in ("turns", "events", "state"))
    admin.create_topics({turns: {"num_partitions": 2}}, wait_for_metadata=True)
    with deployment.denying("ALTER_CONFIGS", "TOPIC"):
        worker = deployment.worker().ready()
        worker.stop()
    assert "turns has the broker's default retention of 7 days" in worker.log
    assert [setting(admin, t, "retention.ms") for t in (turns, events)] == ["604800000", "-1"]
    assert setting(admin, state, "cleanup.policy") == "compact"
    assert int(setting(admin, state, "segment.bytes")) >= 50 << 20
    deployment.worker("--retention", "90d").ready().stop()
    deployment.feed([{"text": "copy"}])
    assert {setting(admin, t, "retention.ms") for t in (turns, events)} == {str(90 * 86_400_000)}


def test_checkpoints_that_would_expire_are_refused(bare_deployment, admin):
    topic = f"{bare_deployment.prefix}.checkpoints.mission"
    admin.create_topics({topic: {"num_partitions": 2}}, wait_for_metadata=True)
    done = streamproc("feed", "-", *bare_deployment.flags)
    assert (done.returncode, f"{topic} would lose" in done.stderr) == (2, True)


def test_changed_partition_count_is_refused(deployment, admin):
    worker = deployment.worker().ready()
    deployment.feed([{"text": "copy"}])
    deployment.settle()
    worker.stop()
    ours = [topic for topic in admin.list_topics() if topic.startswith(deployment.prefix)]
    for grown in (ours[:1], ours[1:]):
        admin.create_partitions(dict.fromkeys(grown, 3))
        done = streamproc("worker", *deployment.flags)
        assert done.returncode == 2
        assert "the partition count" in done.stderr


def test_bad_prefix_is_refused():
    done = streamproc("worker", "--kafka", "127.0.0.1:1", "--prefix", "bad name/!")
    assert done.returncode == 2
    assert "--prefix" in done.stderr


def test_idle_worker_does_not_read_as_behind_once_its_offsets_have_expired(deployment, admin):
    worker = deployment.worker()
    deployment.feed([{"text": "copy"}])
    deployment.settle()
    worker.stop()
    admin.delete_groups([deployment.prefix])
    assert admin.list_group_offsets(deployment.prefix)[deployment.prefix] == {}
    deployment.worker().ready()
    deployment.settle(30)
