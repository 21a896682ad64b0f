import importlib.util
import json
import os
import signal
import subprocess
import tarfile

import pytest
import support
from framenet_sample import write_framenet
from hypothesis import HealthCheck, settings
from kafka import KafkaProducer
from local_broker import LocalBroker, NoBroker, check_tools, free_port
from local_deployment import Deployment
from local_service import Server
from sounds import SpeechServer

from streamproc import Model, Pipeline
from streamproc.audio.models import download

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def model():
    return Model(device="cpu")


@pytest.fixture(scope="session")
def other_model(tmp_path_factory):
    """The folder of an untrained model, which reads every turn otherwise than the bundled one."""
    folder = tmp_path_factory.mktemp("other-model")
    with tarfile.open(support.STORED / "model-format-1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def pipeline(model):
    return Pipeline(model=model, roster=support.ROSTER)


@pytest.fixture
def say(pipeline):
    """Sends "SPEAKER: text" lines, `at` seconds into the mission; gives the last result."""

    def send(*lines, at=None, **fields):
        fields["time"] = None if at is None else support.at(at)
        for line in lines:
            speaker, text = line.split(": ", 1)
            result = pipeline.process({"speaker": speaker.strip("?"), "text": text} | fields)
        return result

    return send


@pytest.fixture(scope="session")
def small_encoder(model, tmp_path_factory):
    """A one-layer BERT with random weights, in the hub's layout."""
    if not importlib.util.find_spec("torch"):
        pytest.skip("training needs the `train` extra: make .venv/.train")
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    vocabulary = json.loads((model.folder / "vocabulary.json").read_bytes())
    width, layer = 64, "encoder.layer.0"
    tables = {"word": len(vocabulary), "position": 512, "token_type": 2}
    weights = {
        f"embeddings.{n}_embeddings.weight": torch.randn(rows, width) for n, rows in tables.items()
    }
    linears = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*linears, "attention.output.dense", "intermediate.dense", "output.dense"):
        weights[f"{layer}.{name}.weight"] = torch.randn(width, width) * 0.05
        weights[f"{layer}.{name}.bias"] = torch.randn(width) * 0.01
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"] = 1 + torch.randn(width) * 0.01
        weights[f"{name}.LayerNorm.bias"] = torch.randn(width) * 0.01
    config = {
        "model_type": "bert",
        "vocab_size": len(vocabulary),
        "hidden_size": width,
        "intermediate_size": width,
        "num_attention_heads": 2,
        "num_hidden_layers": 1,
        "max_position_embeddings": 512,
        "layer_norm_eps": 1e-12,
    }
    folder = tmp_path_factory.mktemp("encoder")
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(
        json.dumps({"model": {"unk_id": 3, "vocab": vocabulary}})
    )
    return folder


@pytest.fixture(scope="session")
def small_framenet(tmp_path_factory):
    return write_framenet(tmp_path_factory.mktemp("framenet"))


@pytest.fixture(scope="session")
def speech_model():
    """The smallest Whisper, which is downloaded once."""
    return str(download("tiny"))


@pytest.fixture
def speech_server():
    with SpeechServer() as server:
        yield server
        server.shutdown()


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server
    assert '"level": "error"' not in server.process.log or "cannot store" in server.process.log


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """A real Kafka, with a TLS and SCRAM listener and one that wants client certificates."""
    try:
        check_tools()
    except NoBroker as error:
        pytest.skip(str(error))
    folder = tmp_path_factory.mktemp("kafka")
    key, certificate, both = folder / "key.pem", folder / "certificate.pem", folder / "both.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    both.write_text(key.read_text() + certificate.read_text())
    ports = {"SASL_SSL": free_port(), "SSL": free_port()}
    broker = LocalBroker(
        folder,
        free_port(),
        secure=ports,
        users={"radio": "correct-horse"},
        settings={
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": both,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": certificate,
            "ssl.client.auth": "required",
            "sasl.enabled.mechanisms": "SCRAM-SHA-512",
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": (
                "org.apache.kafka.common.security.scram.ScramLoginModule required;"
            ),
        },
    )
    broker.ports, broker.key, broker.certificate = ports, str(key), str(certificate)
    broker.start()
    yield broker
    broker.stop(signal.SIGKILL)


@pytest.fixture
def bare_deployment(broker, tmp_path):
    with Deployment(broker.address, tmp_path) as deployment:
        yield deployment
    for worker in deployment.workers:
        print(worker.log)


@pytest.fixture
def deployment(bare_deployment):
    bare_deployment.create_topics()
    return bare_deployment


@pytest.fixture
def produce(deployment):
    """Writes as a producer that knows nothing of streamproc."""
    producer = KafkaProducer(bootstrap_servers=deployment.address)

    def send(value, key=None, partition=None, topic="turns"):
        sent = producer.send(f"{deployment.prefix}.{topic}", value, key, partition=partition)
        return sent.get(30)

    yield send
    producer.close()
