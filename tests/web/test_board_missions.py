"""A mission's life on the board, loading and exports, and every kind of screen."""

import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from boards import MAYDAY, ROSTER, VICTIM
from playwright.sync_api import expect
from support import ROOT

SCREENS = {"phone": (390, 700), "tablet": (820, 1180), "wall": (1920, 1080)}


def upload(board, name, content):
    board["#upload"].click()
    file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    board["#transcript-file [name=file]"].set_input_files(file)


def test_mission_is_started_staffed_named_closed_and_erased(board):
    board.open("")
    board.press("Start a mission")
    roster = {"name": "units.csv", "mimeType": "text/csv", "buffer": ROSTER}
    board["dialog [name=roster]"].set_input_files(roster)
    board.save("Start", mission="m")
    expect(board["#units tbody tr"]).to_have_count(4)
    board["#composer [name=speaker]"].fill("Tanker 7")
    board["#composer [name=text]"].press_sequentially("we see asbestos\n")
    board.press("Add Tanker 7 to the roster")
    board.press("Remove L1")
    board.save("Save")
    expect(board["#unlisted button"]).to_have_count(0)
    assert [unit["id"] for unit in board.get("roster")["units"]] == ["IC", "E2", "E4", "Tanker 7"]

    board.press("Settings")
    board["dialog summary"].click()
    board.save("Save", title="Mill fire", watchWords="asbest*, gas leak", par_due="0.2")
    expect(board["#missions"]).to_have_text("Mill fire")
    board.say("E2: Asbestos on the stairs")
    board.add("unit.inside", unit="E2")
    expect(board["#alerts"]).to_contain_text(re.compile("Watch word E2.*Roll call due"))

    board.press("New mission")
    board["dialog [name=mission]"].press_sequentially("m\n")
    expect(board.problem).to_contain_text("already is a mission")
    board.press("Settings")
    board.press("Close mission")
    expect(board["#confirming"]).to_contain_text("Still inside or in trouble: E2")
    board.save("Close mission")
    expect(board["#missions"]).to_contain_text("Closed")
    expect(board["#composer"]).to_be_hidden()
    board.press("Settings")
    board.press("Erase mission")
    board.save("Erase mission", name="Mill fire")
    expect(board["#welcome"]).to_be_visible()
    assert board.server.get("/api/missions") == []


def test_upload_asks_by_field_and_shows_what_was_read_before_it_is_taken(board):
    board.open("")
    rows = ["01/02/2027 10:15;E2;we found a man;Nord", *["soon;E2;copy;Nord"] * 14]
    upload(board, "m.csv", "\n".join(["Time;From;Message;Einsatz", *rows]))
    expect(board.problem).to_contain_text("Order of dates")
    board.fill(date_order="dmy", timezone="Europe/London")
    board.press("Read it")
    expect(board["#read"]).to_contain_text(re.compile("15, for the mission “Nord”.*remark: 14"))
    expect(board["#read .remarks div"]).to_have_count(14)
    assert board.server.get("/api/missions") == []
    board["dialog [name=one_mission]"].check()
    expect(board["#read"]).to_contain_text("for the mission “m”")
    board.save("Take it")
    expect(board.lines.first).to_contain_text("10:15:00")
    assert board.get("state")["time"] == "2027-02-01T10:15:00Z"


def test_upload_takes_a_file_of_several_megabytes(board):
    board.open("")
    turns = [{"text": f"radio check {n}", "padding": "x" * 300_000} for n in range(10)]
    upload(board, "m.jsonl", "\n".join(map(json.dumps, turns)))
    board.save("Take it")
    expect(board.lines).to_have_count(10)


@pytest.mark.parametrize("screen", SCREENS)
def test_emergencies_stay_in_view_and_the_page_is_accessible(board, screen):
    page, (width, height) = board.page, SCREENS[screen]
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(reduced_motion="reduce")
    board.list_units()
    board.say(VICTIM, "IC: All units, evacuate the building", MAYDAY + " of the old mill" * 8)
    board.add("mayday", unit="E4", what="lost on the second floor")
    board.add("task.ordered", unit="L1", what="open the roof")
    board.open()
    board["#chart"].scroll_into_view_if_needed()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert board["main"].evaluate("main => main.scrollWidth") == width
    assert board["#victims"].bounding_box()["y"] < board["#chart"].bounding_box()["y"]
    serious = faults(page)
    board["#people button"].click()
    expect(board["#event"]).to_be_visible()
    assert serious + faults(page) == []

    page.context.set_offline(True)
    page.evaluate("import('./board/store.js').then((store) => store.tell('link', 'offline'))")
    for part in (board["#warning"], board["#sound"], *board["#emergencies .mayday"].all()):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert board["#emergencies .mayday"].count() == 2
    board.press("Silence alarm")
    expect(board[".ringing"]).to_have_count(0)


def faults(page):
    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], [node["html"] for node in fault["nodes"]]) for fault in serious]


def test_correction_can_be_made_from_the_keyboard(board):
    keyboard, row = board.page.keyboard, board["#people button"]
    board.say(VICTIM)
    board.open()
    expect(row).to_be_visible()
    for _ in range(60):
        keyboard.press("Tab")
        if row.evaluate("row => row === document.activeElement"):
            break
    keyboard.press("Enter")
    expect(board["#event :focus"]).to_have_count(1)
    while not board["[name=count]:focus"].count():
        keyboard.press("Tab")
    keyboard.type("4\n")
    expect(board["#victims"]).to_have_text("Victims: 4")
    expect(row).to_be_focused()


def test_every_word_that_the_board_asks_for_is_there_in_both_languages(board):
    board.open("")
    texts = board.page.evaluate("import('./board/wording.js').then((words) => words.TEXTS)")
    sources = "".join(f.read_text("utf-8") for f in (ROOT / "streamproc/web/board").iterdir())
    asked = re.findall(r'(?:\btext\(|\blabelled\(|data-(?:text|hint|name)=)"([\w.]+)"', sources)
    assert set(asked) - set(texts) == set()
    assert all(
        german and english.count("{}") == german.count("{}") for english, german in texts.values()
    )
