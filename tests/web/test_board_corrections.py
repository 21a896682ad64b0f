"""Putting the record right on the board."""

import json
import re

from boards import VICTIM, Board
from local_service import Server
from playwright.sync_api import expect


def test_victim_is_corrected_dismissed_and_brought_back(board):
    board.say(VICTIM)
    board.open(name=None)
    board["#people button"].click()
    expect(board["#event mark"]).to_have_text("We found one adult in the kitchen.")
    board.fill(by="Safety")
    board.page.keyboard.press("Enter")
    expect(board.problem).to_have_text("Nothing was changed.")
    board.save(count="3", where="", condition="trapped", triage="red")
    expect(board["#victims"]).to_have_text("Victims: 3")
    expect(board["#triage"]).to_have_text("3 red")
    expect(board["#people li"]).to_contain_text("trapped")
    assert board.get("state")["findings"][0]["where"] is None

    board["#people button"].click()
    board.save("Dismiss as wrong")
    expect(board["#people li, #triage *"]).to_have_count(0)
    board[".chip.dismissed"].click()
    expect(board["#event"]).to_contain_text("Dismissed by Safety")
    board["#event .strip"].filter(has_text="Dismissed by").get_by_role("button").click()
    expect(board["#victims"]).to_have_text("Victims: 3")
    expect(board[".chip.dismissed"]).to_have_count(0)
    board.press("Undo", "#corrections")
    expect(board["#victims"]).to_have_text("Victims: 1")


def test_edit_of_what_another_has_just_dismissed_is_refused(board):
    board.list_units()
    victim = board.add("finding.victim", what="a man")
    board.open()
    board["#people button"].click()
    board.fill(count="2")
    board.correct("dismiss", event=victim)
    board.press("Save correction")
    expect(board.problem).to_contain_text("Other has already dismissed")


def test_range_is_settled_with_one_click_or_by_hand(board):
    board.list_units()
    first = board.add("finding.victim", what="a man", where="kitchen", count=1)
    second = board.add("finding.victim", what="a victim", count=1)
    # The model's doubt is put into the news, so that the test holds with any weights.
    board.page.route_web_socket(re.compile("api/board"), lambda s: doubting(s, first, second))
    board.open()
    expect(board["#victims"]).to_have_text("Victims: 1\u20132")
    expect(board["#doubts"]).to_contain_text(re.compile("Same person.*a man.*kitchen.*a victim"))
    board.press("The same")
    expect(board["#victims"]).to_have_text("Victims: 1")
    board.press("Set the total")
    board.save("Add event", count="7")
    expect(board["#victims"]).to_have_text("Victims: 7")


def doubting(socket, first, second):
    def pass_on(message):
        news = json.loads(message)
        for finding in news.get("state", {}).get("findings", ()):
            if finding["id"] == second:
                finding |= {"possibly_same_as": first, "doubtful": True}
                news["state"]["victims"]["at_least"] = 1
        socket.send(json.dumps(news))

    socket.connect_to_server().on_message(pass_on)


def test_any_two_findings_are_merged_with_their_edits_and_split_again(board):
    board.list_units()
    people = board.add("finding.victim", what="people", where="in the hall")
    board.add("finding.victim", what="five people", count=5)
    board.open()
    board["#people button"].filter(has_text="five").click()
    board.fill(sameAs=people)
    expect(board["#event .pair > div"]).to_have_text(
        [re.compile("in the hall"), re.compile("five")]
    )
    board.save(count="6")
    expect(board["#victims"]).to_have_text("Victims: 6")
    board["#people button"].click()
    board.save("Count apart")
    expect(board["#victims"]).to_have_text("Victims: 7+")


def test_transmission_is_amended_and_read_again(board):
    board.list_units()
    board.say("E2: We found one adult in the kitchen.", "E2: radio check")
    board.open()
    board.lines.first.get_by_role("button", name="Amend the transmission").click()
    board.save(speaker="Engine 4", text="We found three adults in the kitchen.")
    expect(board["#victims"]).to_have_text("Victims: 3")
    expect(board.lines.first).to_have_text(re.compile("^E4.*three adults.*Safety: E2: .*one adult"))
    expect(board.lines.first.locator(".chip.urgent")).to_have_count(1)
    board.press("Undo", "#notice")
    expect(board["#victims"]).to_have_text("Victims: 1")
    expect(board.lines.first).not_to_contain_text("three")


def test_added_order_has_its_time_issuer_and_line_and_can_be_acknowledged(board):
    board.list_units()
    board.say("IC: radio check", time="2027-01-02T10:15:00Z")
    board.open()
    board.press("Add event", "header")
    board.page.keyboard.press("Enter")
    expect(board["#adding [name=what]:invalid"]).to_be_focused()
    board.page.keyboard.press("Escape")
    board.press("Amend the transmission")
    board.press("Add a missed event")
    board.fill(type="task.ordered", unit="Engine 4", what="vent the roof", time="11:14:30")
    board.page.keyboard.press("Enter")
    expect(board.lines.locator(".chip").last).to_have_text("Order")
    expect(board["#adding"]).to_have_count(0)
    board.page.keyboard.press("Escape")
    order = board.get("events?type=task.ordered")[-1]
    assert (order["unit"], order["speaker"], order["time"][:19]) == (
        "E4",
        "IC",
        "2027-01-02T10:14:30",
    )
    board["#tasks button"].filter(has_text="vent").click()
    board.save("Order accepted")
    expect(board["#tasks li"].filter(has_text="vent")).to_contain_text("accepted")


def test_one_units_share_of_an_order_to_all_is_closed_alone(board):
    board.list_units()
    order = board.add("task.ordered", unit="ALL", what="check your hoses")
    for unit in ("E2", "E4"):
        board.add("task.accepted", event=order, unit=unit)
    board.open()
    board["#tasks button"].filter(has_text="E4").click()
    board.save("Mark as over")
    expect(board["#tasks li"]).to_have_text([re.compile("^E2.*accepted"), re.compile("^E4.*done")])


def test_accountability_takes_one_click_a_unit(board):
    board.list_units()
    board.open(name=None)
    row = {unit: board[f"#units [data-key={unit}]"] for unit in ("E2", "E4")}
    row["E2"].locator("[data-type='unit.inside']").click()
    board.save("Save", by="Safety")
    row["E4"].locator("[data-type='unit.inside']").click()
    expect(board["#inside"]).to_have_text("2 inside")
    board.press("Start a roll call")
    expect(board["#roll-call"]).to_contain_text("no answer from E2, E4")
    row["E2"].locator("[data-type='par.ok']").click()
    expect(board["#roll-call"]).to_contain_text("no answer from E4")
    row["E4"].locator("[data-type='par.short']").click()
    expect(board["#emergencies"]).to_contain_text("Responder missing E4")
    row["E2"].locator("[data-type='air.reported']").click()
    board.save("Add event", count="50")
    expect(board["#alerts"]).to_contain_text("Low air E2")
    row["E2"].locator("[data-type='unit.outside']").click()
    expect(board["#alerts li"]).to_have_count(0)
    board.press("not named")
    board.save("Add event", unit="Command")
    expect(board["#roll-call"]).to_contain_text("Command: IC")


def test_board_on_kafka(page, deployment, tmp_path):
    deployment.worker()
    with Server(tmp_path, *deployment.flags) as server:
        board = Board(page, server)
        board.say(VICTIM)
        board.open()
        expect(board["#victims"]).to_have_text("Victims: 1", timeout=60_000)
        board.press("Amend the transmission")
        board.save(text="We found three adults in the kitchen.")
        expect(board["#victims"]).to_have_text("Victims: 3")
        expect(board.lines).to_contain_text("Amended by Safety")
        board["#people button"].click()
        board.save("Dismiss as wrong")
        board.press("Undo", "#notice")
        expect(board["#corrections li"]).to_have_count(1)
        board.press("Undo", "#corrections")
        expect(board["#victims"]).to_have_text("Victims: 1")
