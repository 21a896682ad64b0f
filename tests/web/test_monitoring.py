import json
import shutil
import subprocess
import urllib.parse
import urllib.request
from contextlib import suppress

import pytest
import yaml
from fault_run import corpus_traffic
from local_broker import free_port
from local_deployment import wait_for
from local_service import Server
from prometheus_client.parser import text_string_to_metric_families
from support import ROOT

DEPLOY = ROOT / "deploy"
needs_prometheus = pytest.mark.skipif(
    not shutil.which("promtool"), reason="needs Prometheus: apt-get install prometheus"
)


def samples(server):
    families = text_string_to_metric_families(server.get("/metrics"))
    return {(s.name, *sorted(s.labels.values())): s.value for f in families for s in f.samples}


def test_metrics_count_the_traffic_and_no_label_grows_with_it(server, model):
    server.post({"mission": "first", "speaker": "E2", "text": "mayday mayday"})
    server.post({"speaker": "E2"})
    before = samples(server)
    assert before["streamproc_turns_total",] == 1
    assert before["streamproc_events_total", "mayday"] == 1
    assert before["streamproc_rejects_total", "dialogue", "unreadable"] == 1
    assert before["streamproc_model_info", "cpu", model.name] == 1
    assert before["streamproc_stage_seconds_count", "frames"] == 1
    assert ("streamproc_latency_seconds_bucket", "0.0005") in before
    server.post(corpus_traffic(200, 20))
    assert samples(server).keys() == before.keys()


def test_health_fails_while_turns_wait_for_no_worker(deployment, tmp_path):
    with Server(tmp_path, *deployment.flags) as server:
        assert server.request("GET", "/healthz")[0] == 200
        server.post({"text": "copy"})
        wait_for(
            lambda: server.request("GET", "/healthz") == (503, {"stalled": ["dialogue"]}), "503"
        )
        deployment.worker()
        wait_for(lambda: server.request("GET", "/healthz")[0] == 200, "recovery")


@needs_prometheus
def test_prometheus_configuration_and_rules():
    for arguments in (["check", "config", "prometheus.yaml"], ["test", "rules", "rules-test.yaml"]):
        done = subprocess.run(
            ["promtool", *arguments], cwd=DEPLOY / "prometheus", capture_output=True
        )
        assert done.returncode == 0, done


def test_pod_that_holds_a_gpu_stops_before_its_successor_starts():
    manifest = yaml.safe_load((DEPLOY / "kubernetes" / "frames-gpu.yaml").read_text())
    assert manifest["spec"]["strategy"] == {"type": "Recreate"}


@needs_prometheus
def test_every_dashboard_query_has_data_from_a_running_pipeline(deployment, tmp_path):
    worker_port, port = free_port(), free_port()
    deployment.worker("--metrics-port", str(worker_port)).ready()
    assert urllib.request.urlopen(f"http://127.0.0.1:{worker_port}/healthz").status == 200
    job = {
        "job_name": "streamproc-worker",
        "static_configs": [{"targets": [f"127.0.0.1:{worker_port}"]}],
    }
    config = tmp_path / "prometheus.yaml"
    config.write_text(yaml.dump({"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}))
    dashboard = json.loads((DEPLOY / "grafana" / "dashboards" / "latency.json").read_text())
    empty = {target["expr"] for panel in dashboard["panels"] for target in panel["targets"]}
    assert len(empty) > 10

    def has_data(expression):
        query = urllib.parse.urlencode({"query": expression.replace("$__rate_interval", "1m")})
        with (
            suppress(OSError),
            urllib.request.urlopen(f"http://127.0.0.1:{port}/api/v1/query?{query}") as answer,
        ):
            return any(
                series["value"][1] != "NaN" for series in json.load(answer)["data"]["result"]
            )

    def all_have_data():
        deployment.feed([{"text": "we found one adult"}])
        empty.difference_update(list(filter(has_data, empty)))
        return not empty

    flags = [f"--config.file={config}", f"--storage.tsdb.path={tmp_path / 'series'}"]
    command = ["prometheus", *flags, f"--web.listen-address=127.0.0.1:{port}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as prometheus:
        try:
            wait_for(all_have_data, "data", 45)
        finally:
            prometheus.kill()
            print(empty)
