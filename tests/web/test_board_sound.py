import numpy as np
import pytest
from boards import MAYDAY as TYPED_MAYDAY
from boards import Board
from local_service import Server
from playwright.sync_api import expect
from sounds import MAYDAY, ORDER, call_json, exchange, silence, spoken, upload

from streamproc.audio.codecs import as_clip
from streamproc.audio.samples import as_wav

NOTE_PLAYER = """
const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = function () { window.player = this; return play.call(this); };
"""


@pytest.fixture
def board(page, tmp_path, speech_server):
    with Server(tmp_path, "--speech-url", speech_server.url, "--mission", "m") as server:
        yield Board(page, server)


def test_a_mayday_is_played_from_its_banner_its_line_and_its_sheet(board, speech_server):
    board.page.add_init_script(NOTE_PLAYER)
    speech_server.answer = lambda _: (503, "loading")
    board.say(TYPED_MAYDAY)
    upload(board.server, as_wav(spoken(MAYDAY)), source=7002)
    board.open()
    expect(board.lines.last).to_contain_text("Sound with no text")
    expect(board["#speech.lost"]).to_contain_text("1 waiting")
    speech_server.answer = speech_server.by_length
    expect(board.lines.last).to_contain_text("on the roof")
    expect(board["#speech:not(.lost)"]).to_contain_text("s behind")
    expect(board["#emergencies > div"]).to_have_count(2)

    for place in ("#emergencies", "#transcript", "#event"):
        if place == "#event":
            board.lines.last.locator(".chip").first.click()
        # The typed mayday has no button, or this would match two.
        button = board[f"{place} [data-action=play]"]
        button.click()
        while not board.page.evaluate("player.currentTime > 0.2"):
            expect(button).to_have_attribute("aria-pressed", "true")
        button.click()
        assert board.page.evaluate("player.paused && player.duration > 3")


def test_a_radio_is_given_to_a_unit_in_the_roster(board):
    board.list_units()
    board.open()
    board.press("Roster", "#tools")
    board["dialog [name=radios]"].nth(1).fill("7002, 7003")
    board.save("Save")
    upload(board.server, as_wav(spoken(ORDER)), source=7003)
    expect(board.lines.locator("b")).to_contain_text("E2")


def test_a_folder_of_recordings_is_loaded(board, tmp_path):
    (folder := tmp_path / "radio").mkdir()
    for name, content in {
        "call.wav": as_wav(exchange()),
        "call.mp3": as_clip(exchange()),
        "call.json": call_json().encode(),
        "part-10.mp3": as_clip(spoken(MAYDAY)),
        "part-2.wav": as_wav(np.append(spoken(ORDER), silence(60))),
        "part-3.ogg": b"",
    }.items():
        (folder / name).write_bytes(content)
    board.open()
    board.press("Recordings")
    board["dialog [name=folder]"].set_input_files(folder)
    board.fill(mission="m", start="2027-01-15T10:00")
    board.press("Take it")
    expect(board["#recordings .remarks"]).to_have_text("part-3.ogg: the file is empty")
    expect(board.lines).to_have_count(4)
    turns = board.get("frames")
    assert [turn["text"] for turn in turns] == [ORDER, MAYDAY] * 2
    assert [turn["speaker"] for turn in turns[:2]] == ["7001", "7002"]
    assert [turn["time"][11:16] for turn in turns[2:]] == ["10:00", "10:01"]


def test_the_microphone_reaches_the_board_through_the_real_model(
    page, tmp_path, microphone, speech_model
):
    microphone.write_bytes(as_wav(np.concatenate([silence(2), spoken(ORDER), silence(2)])))
    with Server(tmp_path, "--speech-model", speech_model, "--language", "en") as server:
        board = Board(page, server)
        board.open()
        board.press("Listen")
        board.save("Start listening", channel="Tac 1")
        expect(board["#listening"]).to_contain_text("Listening for “m”")
        expect(board.lines.first).to_contain_text("floor")
        expect(board.lines.first).to_contain_text("Tac 1")
        assert server.request("POST", "/api/missions/m/close")[0] == 200
        expect(board["#notice"]).to_contain_text("Listening has stopped: mission 'm' is closed")
        expect(board["#listening"]).to_be_hidden()


def test_the_replay_plays_each_transmission(board):
    board.page.add_init_script(NOTE_PLAYER)
    upload(board.server, as_wav(spoken(MAYDAY)), source=7002)
    board.open()
    expect(board.lines.last).to_contain_text("on the roof")
    board.press("Replay")
    board.press("► Play", "#replay")
    while not board.page.evaluate("window.player?.currentTime > 0.2"):
        expect(board["#replay-play"]).to_contain_text("Pause")
    board.press("Back to now")
    assert board.page.evaluate("player.paused")
