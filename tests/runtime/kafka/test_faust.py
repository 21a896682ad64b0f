"""One test for each workaround of faust_app.py. test_faults.py covers the commits."""

import json
import os
from pathlib import Path

import pytest
from kafka import KafkaProducer
from local_broker import free_port
from support import ROOT


def test_stray_variables_do_not_redirect_the_worker(deployment):
    deployment.worker(env={"BROKER_URL": f"kafka://127.0.0.1:{free_port()}"}).ready()
    deployment.feed([{"text": "copy"}])
    deployment.settle()
    assert len(deployment.tail("frames")) == 1


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="needs Linux")
def test_worker_opens_no_port_and_writes_no_folder(deployment, tmp_path):
    (folder := tmp_path / "cwd").mkdir()
    worker = deployment.worker(cwd=folder, env={"PYTHONPATH": str(ROOT)}).ready()
    deployment.feed([{"text": "copy"}])
    deployment.settle()
    rows = [
        row.split()
        for table in Path("/proc/net").glob("tcp*")
        for row in table.read_text().splitlines()
    ]
    listening = {f"socket:[{row[9]}]" for row in rows if row[3] == "0A"}
    held = {Path(os.path.realpath(file)).name for file in Path(f"/proc/{worker.pid}/fd").iterdir()}
    assert any(name.startswith("socket:") for name in held)
    assert not listening & held
    assert list(folder.iterdir()) == []


def test_aborted_turns_are_never_processed(deployment):
    deployment.worker().ready()
    producer = KafkaProducer(
        bootstrap_servers=deployment.address, transactional_id=deployment.prefix
    )
    producer.init_transactions()
    for text, end in (("one", "commit"), ("two", "abort"), ("three", "commit")):
        producer.begin_transaction()
        producer.send(f"{deployment.prefix}.turns", b'{"text": "%s"}' % text.encode(), b"m").get(30)
        getattr(producer, f"{end}_transaction")()
    producer.close()
    deployment.settle()
    assert [turn["text"] for turn in deployment.tail("frames")] == ["one", "three"]


def test_backlog_longer_than_the_queue_comes_whole_and_in_order(deployment):
    deployment.feed_compressed([{"mission": "m", "id": n} for n in range(3000)], "lz4")
    deployment.worker()
    deployment.settle()
    rejected = [json.loads(record.value) for record in deployment.raw("rejected")]
    assert [record["offset"] for record in rejected] == list(range(3000))
