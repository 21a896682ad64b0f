"""`make board`: opens the board on a replay of the demo exercise."""

import json
import subprocess
import sys
import tempfile
import webbrowser
from contextlib import suppress
from pathlib import Path

DEMO = Path(__file__).with_name("harbour-fire.jsonl")
COMMAND = [sys.executable, "-m", "streamproc"]

with tempfile.TemporaryDirectory() as data, suppress(KeyboardInterrupt):
    serve = [*COMMAND, "serve", "--port", "0", "--data", data, "--roster", DEMO.with_suffix(".csv")]
    with subprocess.Popen(serve, stderr=subprocess.PIPE) as server:
        try:
            messages = (json.loads(line)["message"] for line in server.stderr)
            url = next(message for message in messages if "http" in message).split()[-1]
            print(f"The board is at {url}. Press Ctrl-C to stop.", flush=True)
            webbrowser.open(url)
            subprocess.run([*COMMAND, "feed", DEMO, "--url", url, "--speed", "5"], check=True)
            server.wait()
        finally:
            server.terminate()
