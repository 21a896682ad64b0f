import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from local_service import Server
from support import jsonl, streamproc

MAYDAY = {"speaker": "E2", "text": "Mayday mayday, I am trapped in the basement"}


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.answers.wait(60)
        status = self.server.statuses.pop() if self.server.statuses else 200
        self.send_response(status)
        self.end_headers()
        if status == 200:
            self.server.taken.put(message)

    def log_message(self, *_):
        pass


@pytest.fixture
def webhook():
    with ThreadingHTTPServer(("127.0.0.1", 0), Webhook) as hook:
        hook.taken, hook.statuses, hook.answers = queue.Queue(), [], threading.Event()
        hook.url = f"json://127.0.0.1:{hook.server_port}/secret?rto=60"
        threading.Thread(target=hook.serve_forever, args=[0.05], daemon=True).start()
        yield hook
        hook.answers.set()
        hook.shutdown()


def test_live_emergency_is_sent_on_and_retried_while_the_pipeline_goes_on(webhook, tmp_path):
    webhook.statuses.append(500)
    flags = "--notify", webhook.url, "--watch", "asbestos", "--alert", "mayday_unanswered=0"
    with Server(tmp_path, *flags) as server:
        server.post(MAYDAY | {"mission": "old"}, "?recording=true")
        server.post([MAYDAY | {"mission": "m"}, {"mission": "m", "text": "radio check"}])
        assert server.post({"mission": "m", "speaker": "L1", "text": "Asbestos here"})[0] == 200
        assert webhook.taken.empty()
        webhook.answers.set()
        messages = {m["title"]: m["message"] for m in (webhook.taken.get(timeout=60) for _ in "12")}
        assert messages.keys() == {"Mayday E2: m", "Watch word L1: m"}
        assert "trapped in the basement" in messages["Mayday E2: m"]
        assert server.process.stop() == 0
        assert webhook.taken.empty()
        assert "secret" not in server.process.log


def test_run_waits_for_its_messages_and_refuses_an_unknown_address(webhook):
    webhook.answers.set()
    assert streamproc("run", "-", "--notify", webhook.url, stdin=jsonl(MAYDAY)).returncode == 0
    assert webhook.taken.get_nowait()["title"] == "Mayday E2: default"
    refused = streamproc("run", "-", "--notify", "nowhere")
    assert (refused.returncode, "json://HOST" in refused.stderr) == (2, True)
