import shutil

import pytest
from boards import Board
from local_service import Server
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def microphone(tmp_path_factory):
    """What the browser's microphone hears, once a test has written this WAV file."""
    return tmp_path_factory.mktemp("microphone") / "input.wav"


@pytest.fixture(scope="module")
def browser(microphone):
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("the board's tests need Chromium on PATH: apt-get install chromium")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        flags += ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        flags += [f"--use-file-for-fake-audio-capture={microphone}%noloop"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def page(browser):
    with browser.new_context(locale="en-GB", timezone_id="Europe/Berlin") as window:
        faults = []
        window.on("weberror", lambda error: faults.append(error.error))
        window.on("request", lambda r: "://127.0.0.1:" in r.url or faults.append(r.url))
        yield window.new_page()
    assert faults == []


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("shared")) as server:
        yield server


@pytest.fixture
def board(page, shared_server):
    """A page on a server that holds nothing, and is emptied again afterwards."""
    yield Board(page, shared_server)
    shared_server.erase_all()
    assert '"level": "error"' not in shared_server.process.log
