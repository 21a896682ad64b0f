import os

import pytest
from support import DEMO, records, streamproc


def scram(broker, password="correct-horse"):
    flags = ["--kafka", f"127.0.0.1:{broker.ports['SASL_SSL']}", "--sasl-username", "radio"]
    return flags, {"STREAMPROC_TLS_CA": broker.certificate, "STREAMPROC_SASL_PASSWORD": password}


def client_certificate(broker):
    files = [
        "--tls-ca",
        broker.certificate,
        "--tls-cert",
        broker.certificate,
        "--tls-key",
        broker.key,
    ]
    return files, {"STREAMPROC_KAFKA": f"127.0.0.1:{broker.ports['SSL']}"}


@pytest.mark.parametrize("method", [scram, client_certificate])
def test_whole_path_over_tls(broker, deployment, method):
    flags, variables = method(broker)
    deployment.flags = ["--prefix", deployment.prefix, "--verbose", *flags]
    worker = deployment.worker(env=variables).ready()
    env = os.environ | variables
    fed = streamproc("feed", DEMO, *deployment.flags, env=env)
    deployment.settle()
    tailed = streamproc("tail", "events", "--until-idle", "0.1", *deployment.flags, env=env)
    assert records(tailed.stdout) == records(streamproc("run", DEMO).stdout)
    assert "correct-horse" not in worker.log + fed.stderr + tailed.stderr


@pytest.mark.parametrize("command", [("worker",), ("feed", DEMO)])
def test_wrong_password_is_named_and_not_shown(broker, command):
    flags, variables = scram(broker, "wrong-battery")
    done = streamproc(*command, *flags, "--verbose", env=os.environ | variables, timeout=30)
    assert done.returncode == 2
    assert "refused the SASL user name or password" in done.stderr
    assert "wrong-battery" not in done.stderr


def test_unknown_certificate_is_refused(broker):
    flags, variables = scram(broker)
    del variables["STREAMPROC_TLS_CA"]
    done = streamproc("feed", DEMO, "--tls", *flags, env=os.environ | variables, timeout=30)
    assert done.returncode == 2
    assert "certificate" in done.stderr
