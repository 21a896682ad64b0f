import json

import pytest
from local_service import Server
from playwright.sync_api import expect
from support import at, streamproc

PLAN = b"""No.,Time,Who,Expected action,Time allowed
1,T+0,Engine 2,Calls a mayday,2
2,T+0,Command,Requests a helicopter,1
3,T+1,Command,Notifies the <b>police,30
4,T+20,Command,Ends the exercise,5
"""
LINES = (
    "E2: Radio check.",
    "E2: Mayday mayday, I am trapped in the basement",
    "IC: Get me the bird.",
)


def play(board):
    board.list_units()
    for minute, line in enumerate(LINES):
        board.say(line, query="?recording=true", id=str(minute), time=at(60 * minute).isoformat())


def verdicts(review):
    return [(row["verdict"], row["turn"], row["confirmed_by"]) for row in review["plan"]]


def test_an_evaluator_loads_a_plan_picks_a_transmission_notes_and_undoes(board):
    play(board)
    board.open()
    board.press("Plan", "header")
    content = PLAN + b"5,soon,,Acts,\n"
    board["dialog [name=file]"].set_input_files(
        {"name": "p.csv", "mimeType": "text/csv", "buffer": content}
    )
    board.press("Take it", "dialog")
    expect(board["dialog"]).to_contain_text("no. 5 is left out")
    board.press("Back", "dialog")
    statuses = board["#plan-rows .status"]
    expect(statuses).to_have_text(["▲ overdue", "► due", "○ to come", "✓ met"])
    expect(board["#plan-rows"]).to_contain_text("Notifies the <b>police")

    row = board["#plan-rows [data-number='2']"]
    row.click()
    expect(board["dialog option[value='2']"]).to_be_attached()
    board.save("Carried out", turn="2", note="Slang, <i>but clear")
    expect(row).to_contain_text("✓ late")
    page = board.get("exports/debrief.html")
    assert "Confirmed by a person: 1." in page
    assert "Slang, &lt;i&gt;but clear" in page
    row.click()
    board["dialog"].get_by_role("button", name="Undo").first.click()
    expect(row).to_contain_text("overdue")
    assert board.get("plan")["notes"] == []

    board["#plan-rows [data-number='1']"].click()
    board.save("Not heard")
    assert verdicts(board.get("plan"))[0] == ("not_heard", None, "Safety")


def test_the_slider_shows_the_past_and_returns(board):
    play(board)
    board.add("victims.total", count=3)
    board.open()
    expect(board["#victims"]).to_contain_text("3")
    board.press("Replay")
    expect(board["#replay-turn"]).to_contain_text("3 / 3")
    expect(board["#alerts"]).to_contain_text("Mayday")
    board.page.keyboard.press("Home")
    expect(board["#replay-turn"]).to_contain_text("Radio check.")
    expect(board["#alerts"]).not_to_contain_text("Mayday")
    expect(board["#victims"]).not_to_contain_text("3")
    board.press("► Play")
    expect(board["#replay-turn"]).to_contain_text("3 / 3")
    board.press("Back to now")
    expect(board["#victims"]).to_contain_text("3")


def test_assessments_follow_their_row_to_a_new_number_and_bad_ones_are_refused(board):
    play(board)
    path = "/api/missions/m"
    assert board.server.request("GET", f"{path}/plan")[0] == 404
    assert board.server.request("PUT", f"{path}/plan", b"a,b\n1,2")[0] == 400
    assert board.server.request("PUT", f"{path}/plan", PLAN)[1]["rows"] == 4
    board.add("review.confirmed", what="2")
    for fields in ({"what": "9"}, {"what": "1", "turn": "9"}, {}):
        body = {"action": "add", "type": "review.confirmed", "by": "S"} | fields
        assert board.server.request("POST", f"{path}/corrections", body)[0] == 409
    swapped = PLAN.replace(b"\n2,", b"\n7,").replace(b"\n3,", b"\n2,")
    board.server.request("PUT", f"{path}/plan", swapped)
    confirmed = [row["number"] for row in board.get("plan")["plan"] if row["confirmed_by"]]
    assert confirmed == ["7"]


@pytest.fixture
def planned_server(tmp_path):
    (tmp_path / "plan.csv").write_bytes(PLAN)
    with Server(tmp_path, "--plan", tmp_path / "plan.csv") as server:
        yield server


def test_serve_gives_each_mission_its_plan_and_the_data_folder_keeps_it(planned_server):
    planned_server.post({"mission": "m", "id": "1", "speaker": "Engine 2", "text": LINES[1][4:]})
    served = planned_server.get("/api/missions/m/plan")
    assert verdicts(served)[0] == ("met", "1", None)
    done = streamproc("export", "--data", planned_server.data, "--document", "review.json")
    assert json.loads(done.stdout)["plan"] == served["plan"]
