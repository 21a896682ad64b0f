"""Windows, as far as Linux can act it: no Unix modules, and no signal handlers in the loop."""

import os

from local_service import Server
from support import DEMO, ROOT, streamproc

from streamproc.runtime.service.archive import Archive

AS_ON_WINDOWS = """
import asyncio, builtins, os, signal
from asyncio import AbstractEventLoop, unix_events

unix_events._UnixSelectorEventLoop.add_signal_handler = AbstractEventLoop.add_signal_handler
real_import = builtins.__import__

def without_unix(name, scope=None, *rest, **named):
    ours = (scope or {}).get("__name__", "").startswith("streamproc")
    if ours and name in ("fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"):
        raise ModuleNotFoundError(name)
    return real_import(name, scope, *rest, **named)

builtins.__import__ = without_unix
del os.fork, os.sched_getaffinity, signal.SIGHUP, signal.SIGPIPE, signal.alarm
"""


def test_run_and_serve_use_nothing_that_windows_lacks(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(AS_ON_WINDOWS)
    env = {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))}
    assert '"type":"mayday"' in streamproc("run", DEMO, env=env).stdout
    with Server(tmp_path, env=env) as server:
        assert server.post({"text": "copy"})[0] == 200
        assert server.process.stop() == 0


def test_checkout_needs_no_symbolic_link():
    folders = [ROOT / name for name in ("streamproc", "corpus", "deploy", "examples", "tests")]
    assert [path for folder in folders for path in folder.rglob("*") if path.is_symlink()] == []


def test_commits_reach_the_disk_on_macos(tmp_path):
    connection = Archive(tmp_path).connect()
    assert connection.execute("PRAGMA fullfsync").fetchone() == (1,)
