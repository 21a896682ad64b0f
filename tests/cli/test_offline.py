"""Each command runs in an empty network namespace, with an empty home, under strace."""

import os
import re
import shutil
import subprocess

import pytest
from sounds import ORDER, spoken
from support import COMMAND, DEMO, ROOT

from streamproc.audio.samples import as_wav

KAFKA = "--kafka 127.0.0.1:9092"
LABELS = ROOT / "corpus" / "written" / "dev" / "en-fire-5.jsonl"
# `until_logged TEXT COMMAND...` starts a command that does not end, and waits for it to say TEXT.
SCRIPT = f"""
set -ex
ip link set lo up
until_logged() {{
  text=$1; shift
  {" ".join(COMMAND)} "$@" 2>log & running=$!
  until grep -q "$text" log; do kill -0 $running; sleep 0.2; done
}}
streamproc() {{ {" ".join(COMMAND)} "$@"; }}

streamproc run {DEMO} --emit labels --out labels
streamproc run ../order.wav --speech-model ../speech
streamproc eval {LABELS}
streamproc corpus {ROOT / "corpus"} --out corpus
until_logged "the board is at" serve --data data
streamproc feed {DEMO} --url 127.0.0.1:8080
kill $running; wait $running
streamproc export --data data --out logs
until_logged "cannot reach Kafka" worker {KAFKA}
streamproc tail events {KAFKA} --timeout 0.1 || test $? = 2
kill $running; wait $running
"""
CALLS = "connect,sendto,sendmsg,sendmmsg,open,openat,creat,mkdir,mkdirat"


def test_no_command_writes_or_connects_where_it_was_not_asked_to(tmp_path, speech_model):
    isolated = ["unshare", "--net", "--map-root-user", "--pid", "--fork", "--kill-child"]
    tools = all(map(shutil.which, ("unshare", "strace", "ip")))
    if not tools or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("needs Linux namespaces: apt-get install strace iproute2")
    for name in ("home", "work"):
        (tmp_path / name).mkdir()
    (tmp_path / "order.wav").write_bytes(as_wav(spoken(ORDER)))
    (tmp_path / "speech").symlink_to(speech_model)
    trace = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", f"trace={CALLS}", "-o", "../trace"]
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path / "home"),
        "PYTHONPATH": str(ROOT),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    command = [*isolated, *trace, "bash", "-c", SCRIPT]
    done = subprocess.run(command, cwd=tmp_path / "work", env=env, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stderr.decode()

    calls = (tmp_path / "trace").read_text().splitlines()
    addresses = {found[0] for c in calls if (found := re.search(r"{sa_family=AF_INET[^}]*}", c))}
    asked = 'sin_port=htons({}), sin_addr=inet_addr("127.0.0.1")'
    assert addresses == {f"{{sa_family=AF_INET, {asked.format(port)}}}" for port in (8080, 9092)}
    writes = (c for c in calls if re.search(r"mkdir|creat\(|O_WRONLY|O_RDWR", c))
    written = {path for c in writes for path in re.findall(r'"(/[^"]*)"', c)}
    assert {p for p in written if not p.startswith((str(tmp_path / "work"), "/dev/"))} == set()
    assert list((tmp_path / "home").iterdir()) == []
