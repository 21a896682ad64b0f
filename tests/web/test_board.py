"""Watching: emergencies, the link, typed traffic and the transcript."""

import re
import signal
import subprocess
import time

import pytest
from boards import MAYDAY, VICTIM, Board
from local_service import Server
from playwright.sync_api import expect
from support import COMMAND, DEMO, DEMO_ROSTER, demo_turns

COUNT_TONES = """
window.tones = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (...at) { window.tones++; start.apply(this, at); };
"""
TOP_LINE = """() => {
  const top = document.querySelector("#scroller").getBoundingClientRect().top;
  const rows = [...document.querySelectorAll("#transcript > [data-turn]")];
  const row = rows.find((row) => row.getBoundingClientRect().bottom > top + 2);
  return [row.dataset.turn, Math.round((row.getBoundingClientRect().top - top) / 4)];
}"""


def chatter(count, start=0):
    return [f"E{n % 2 + 2}: radio check number {n}" for n in range(start, start + count)]


def test_live_replay(board):
    board.open("")
    feed = ["feed", DEMO, "--roster", DEMO_ROSTER, "--url", board.server.url, "--speed", "600"]
    subprocess.run([*COMMAND, *feed], check=True)
    expect(board.lines).to_have_count(len(demo_turns()))
    expect(board["#missions"]).to_have_value("harbour-fire")
    expect(board['#transcript .target[data-label="Locating"]'].first).to_have_text("found")
    expect(board["#tasks li"].filter(has_text="open the skylights")).to_contain_text("done")
    expect(board["#victims"]).to_have_text("Victims: 2")
    expect(board["#latency-now"]).to_contain_text("ms")
    board["#language"].click()
    expect(board["#victims"]).to_have_text("Personen: 2")


def test_mayday_of_another_mission_sounds_until_silenced_and_leads_there(board):
    page, banner = board.page, board["#emergencies > div"]
    board.say("E4: copy", mission="quiet")
    board.say("IC: All units, evacuate the building", mission="old", query="?recording=true")
    page.add_init_script(COUNT_TONES)
    board.open("quiet")
    board["#composer [name=text]"].fill("a draft")
    board["h1"].click()
    board.say(MAYDAY)
    expect(banner).to_have_text([re.compile("Mayday E2.*trapped in the basement.*Mission: m")])
    expect(page).to_have_title(re.compile("MAYDAY"))
    page.wait_for_function("() => window.tones > 0")
    board.press("Silence alarm")
    expect(banner).not_to_have_class(re.compile("ringing"))
    banner.click()
    expect(board["#missions"]).to_have_value("m")
    expect(board["#composer [name=text]"]).to_have_value("")
    board["#missions"].select_option("quiet")
    expect(board["#composer [name=text]"]).to_have_value("a draft")

    board.open()
    expect(banner).to_have_class(re.compile(r"^mayday\s*$"))
    banner.click()
    board.save("Mark as over")
    expect(banner).to_have_count(0)
    board.press("Undo", "#notice")
    expect(banner).to_have_count(1)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_outage_is_shown_and_loses_neither_the_place_nor_a_typed_turn(page, server, how):
    board = Board(page, server)
    board.say("E4: copy", mission="other")
    board.say(*chatter(40))
    board.open()
    expect(board.lines).to_have_count(40)
    board["#scroller"].evaluate("box => box.scrollTop = 300")
    expect(board["#latest"]).to_be_visible()
    place = page.evaluate(TOP_LINE)
    server.process.send_signal(how)
    expect(board["#warning"]).to_contain_text("Disconnected")
    board["#composer [name=text]"].fill("typed in the dark")
    page.keyboard.press("Enter")
    expect(board["#outbox"]).to_contain_text("typed in the dark")
    server.process.stop(signal.SIGKILL)
    server.start()
    expect(board["#warning"]).to_be_hidden()
    expect(board.lines).to_have_count(41)
    expect(board["#outbox"]).to_be_empty()
    assert page.evaluate(TOP_LINE) == place

    server.process.stop(signal.SIGKILL)
    board["#missions"].select_option("other")
    expect(board.lines).to_have_count(0)


def test_readers_place_holds_and_old_lines_have_their_events(board):
    page = board.page
    board.say(VICTIM, *chatter(100))
    board.open()
    expect(board.lines.last).to_be_in_viewport()
    board.say(MAYDAY, "IC: All units, evacuate the building")
    expect(board["#emergencies > div"]).to_have_count(2)
    expect(board.lines.last).to_contain_text("evacuate")
    expect(board.lines.last).to_be_in_viewport(ratio=0.9)

    board["#scroller"].evaluate("box => box.scrollTop -= 20")
    place = page.evaluate(TOP_LINE)
    board.say(*chatter(3, 100))
    expect(board.lines.last).to_contain_text("number 102")
    assert page.evaluate(TOP_LINE) == place

    board["#scroller"].evaluate("box => box.scrollTop = 0")
    first = board[f"li[data-turn='{page.evaluate(TOP_LINE)[0]}']"]
    before = first.bounding_box()["y"]
    board[".gap button"].click()
    expect(board.lines.first.locator(".chip.urgent")).to_have_text("Reported: victim")
    assert first.bounding_box()["y"] == pytest.approx(before, abs=2)
    board["#latest"].click()
    expect(board.lines.last).to_be_in_viewport()


def test_search_and_filters_reach_the_whole_mission(board):
    found = board["#results > [data-turn]"]
    board.say("L1: Die Tür zum Öllager ist offen", channel="tac")
    board.say(*chatter(130), to="IC")
    board.open()
    board["#filter [name=q]"].fill("öllager TÜR")
    expect(found).to_have_text([re.compile("Öllager")])
    board.press("Show in the log")
    expect(board["#transcript .sought"]).to_be_in_viewport()
    expect(board["#transcript .sought"]).to_contain_text("Öllager")
    board["#filter [name=channel]"].select_option("tac")
    expect(found).to_have_count(1)
    board["#filter button"].click()
    board.press("E3", "#units")
    expect(board["#filter button"]).to_contain_text("65 found")
    board["#results .gap button"].click()
    board.say("E3: one more", "E2: and another", to="IC")
    expect(found).to_have_count(66)


def test_slow_send_keeps_what_is_typed_next(board):
    held = []
    board.say("E4: copy")
    board.open()
    board.page.route("**/api/turns", lambda route: held.append(route), times=1)
    board["#composer [name=text]"].press_sequentially("first\nNo victims")
    board.page.wait_for_function("() => document.querySelector('#outbox li')")
    held[0].continue_()
    expect(board.lines).to_have_count(2)
    board.page.keyboard.type(" upstairs\n")
    expect(board.lines.last).to_contain_text("No victims upstairs")


def test_rows_age_by_the_servers_clock_and_keep_the_focus(board):
    board.say("E4: copy")
    board.page.clock.set_system_time(time.time() + 300)
    board.open()
    board.add("task.ordered", unit="E4", what="check the roof")
    row = board["#tasks button"]
    row.focus()
    row.evaluate("row => row.isTheSame = true")
    expect(row).to_have_text(re.compile(r"\D[1-9]\d? s$"))
    board.add("task.ordered", unit="E2", what="open the door")
    expect(row).to_have_count(2)
    assert board.page.evaluate("document.activeElement.isTheSame")


def test_typed_html_stays_text(board):
    markup = '<img src=x onerror="window.ran=1"><b id=injected>'
    board.say("E2: copy", mission=markup)
    board.open("")
    expect(board.lines).to_have_count(1)
    board["#composer [name=speaker]"].fill(markup)
    board["#composer [name=text]"].fill(f"🔥 mayday mayday {markup}")
    board.page.keyboard.press("Enter")
    expect(board["#emergencies"]).to_contain_text(markup)
    expect(board.lines.last).to_contain_text('onerror="window.ran=1"')
    board["#emergencies [data-action=emergency]"].first.click()
    expect(board["#event blockquote"]).to_contain_text(f"🔥 mayday mayday {markup}")
    assert board["img, #injected"].count() == 0


def test_typed_mayday_is_sent_with_many_tabs_open(board):
    board.say(VICTIM)
    board.open()
    for _ in range(6):
        (tab := Board(board.page.context.new_page(), board.server)).open()
    tab["#composer [name=text]"].fill(MAYDAY)
    tab.page.keyboard.press("Enter")
    expect(board["#emergencies"]).to_contain_text("Mayday")
    board.server.erase_all()
    expect(tab["#transcript > li, #people li, #emergencies button"]).to_have_count(0)


def test_board_works_where_no_web_socket_gets_through(board):
    board.say(VICTIM)
    board.page.route_web_socket(re.compile("api/board"), lambda socket: socket.close())
    board.open()
    expect(board.lines).to_have_count(1)


def test_link_to_a_document_asks_for_the_token_and_then_opens_it(page, tmp_path):
    with Server(tmp_path, "--token", "open-sesame") as server:
        board, turn = Board(page, server), {"mission": "a/b", "text": "radio check"}
        server.request("POST", "/api/turns", turn, {"Authorization": "Bearer open-sesame"})
        page.goto(f"{server.url}/api/missions/a%2Fb/exports/ics309.html")
        board["#sign-in input"].press_sequentially("wrong\n")
        expect(board.problem).to_have_text("That is not the token.")
        assert board.lines.count() == 0
        board.fill(token="open-sesame")
        page.keyboard.press("Enter")
        expect(page).to_have_title(re.compile("ICS 309"))
        board.open("a/b")
        expect(board.lines).to_have_count(1)


def test_partial_turn_shows_as_provisional_until_it_is_final(board):
    board.say("E2: we found", id="1", final=False)
    board.open()
    expect(board.lines).to_contain_text("provisional")
    board.say(VICTIM, id="1")
    expect(board.lines).to_contain_text("kitchen")
    expect(board.lines).not_to_contain_text("provisional")
