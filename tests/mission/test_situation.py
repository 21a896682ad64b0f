"""What each reading does to the board, on hand-built records."""

import pytest
from scripted import UNITS, Mission
from support import at

from streamproc import Pipeline, Unit

MAYDAY = "E1: Mayday mayday, trapped in the cellar"


@pytest.fixture
def mission():
    return Mission()


def victims(mission):
    return mission.board.victims.at_least, mission.board.victims.at_most


def count(how, people=0):
    return {"count": [(how, people, 1)]}


def test_new_call_after_an_answered_mayday_rings_again(mission):
    mission.hear(MAYDAY, time=at(0))
    assert "mayday.answered" in mission.hear("IC: Engine 1, copy your mayday", time=at(5))
    mission.hear("E1: Mayday mayday, now the ceiling is down", time=at(600))
    new = next(event for event in reversed(mission.events) if event.type == "mayday")
    assert (new.same_as, new.what) == (None, "now the ceiling is down")
    assert "alert.mayday_unanswered" in mission.wait(620)


@pytest.mark.parametrize(
    ("line", "script"),
    [
        ("IC: Mayday mayday, Engine 1 is trapped in the cellar", {"mayday E1": 0.9}),
        ("IC: Copy, mayday mayday, in the cellar", {}),
        (MAYDAY, {}),
    ],
)
def test_relay_or_read_back_opens_no_second_mayday(mission, line, script):
    mission.hear(MAYDAY)
    mission.hear(line, script)
    assert mission.alerts() == [("mayday", "E1")]


def test_mayday_for_someone_else_is_theirs(mission):
    mission.hear("E2: Mayday mayday for Engine 1, the roof is on them", {"mayday E1": 0.9})
    assert mission.alerts() == [("mayday", "E1")]


@pytest.mark.parametrize(
    ("line", "act"),
    [
        ("L3: Engine 1, Ladder 3, move your rig", "Request"),
        ("IC: did someone call a mayday?", "Question"),
        ("E2: copy", "Affirmative"),
    ],
)
def test_other_traffic_answers_no_mayday(mission, line, act):
    mission.hear(MAYDAY, time=at(0))
    mission.hear(line, act=act, time=at(5))
    assert "alert.mayday_unanswered" in mission.wait(20)


def test_leader_who_takes_back_their_own_mayday_ends_no_other(mission):
    mission.hear(MAYDAY)
    mission.hear("IC: disregard my mayday", {"mayday_over E1": 1})
    assert mission.alerts() == [("mayday", "E1")]


def test_emergencies_follow_a_voice_to_its_unit():
    mission = Mission(UNITS[:1])
    mission.hear("SPEAKER_01: Mayday mayday, trapped")
    mission.hear("IC: All units, evacuate the building")
    mission.hear("E2: this is Engine 2", learned={"SPEAKER_01": "E2"})
    mayday, evacuation = sorted(mission.board.alerts, key=lambda alert: alert.type != "mayday")
    assert (mayday.unit, evacuation.not_out) == ("E2", ("E2",))


@pytest.mark.parametrize(
    ("script", "raised"),
    [
        ({"alarm": 0.4}, "alert.possible_mayday"),
        ({"mayday": 0.6, "mayday E1": 0.6}, "alert.possible_mayday"),
        ({"evacuate": 0.3}, "alert.possible_evacuation"),
    ],
)
def test_doubtful_emergency_raises_a_lesser_alarm(mission, script, raised):
    assert mission.hear("E1: it is coming down", script) == [raised]


@pytest.mark.parametrize(
    ("line", "is_alarm"),
    [
        ("L3: firefighter down in the hall", True),
        ("E1: we are cut off", True),
        ("IC: still no answer from Engine 1", True),
        ("E2: we are stuck in traffic", False),
        ("IC: no answer from Engine 2", False),
        ("IC: is a firefighter missing?", False),
    ],
)
def test_set_phrases_alarm_where_the_tracker_hears_nothing(mission, line, is_alarm):
    mission.hear("E1: going in", {"in E1": 1})
    assert mission.hear(line) == ["alert.possible_mayday"] * is_alarm


def test_unit_is_not_out_for_being_told_or_asked(mission):
    mission.hear("E1: going in", {"in E1": 1})
    for act in ("Request", "Question"):
        assert mission.hear("IC: Engine 1, outside", {"out E1": 1}, act=act) == []


def test_all_are_out_only_on_a_leaders_word_and_not_a_crew_in_trouble(mission):
    both = {"out E1": 0.5, "out E2": 0.5}
    mission.hear("E1: we and Engine 2 are in", {"in E1": 1, "in E2": 1})
    mission.hear(MAYDAY)
    assert mission.hear("IC: are all crews out?", both) == []
    mission.hear("IC: all crews are out", both)
    assert (mission.unit("E1").inside, mission.unit("E2").inside) == (True, False)


def test_evacuation_ends_with_the_last_unit_out_and_so_does_its_work(mission):
    mission.hear("IC: Engine 1, Engine 2, attack", {"order E1": 1, "order E2": 1})
    mission.hear("E1: we and Engine 2 are in", {"in E1": 1, "in E2": 1})
    mission.hear("IC: All units, evacuate the building")
    assert "evacuation.closed" not in mission.hear("E1: out", {"out E1": 1, "all_out": 1})
    assert [task.status for task in mission.board.tasks] == ["ended", "ordered"]
    assert "evacuation.closed" in mission.hear("E2: out", {"out E2": 1, "all_out": 1})


def test_evacuation_waits_for_a_chief_who_has_work():
    mission = Mission((*UNITS[:2], Unit(id="B2", role="MC"), Unit(id="DISP", role="MC")))
    mission.hear("IC: B2, run the fire floor", {"order B2": 1})
    mission.hear("IC: All units, evacuate the building")
    assert mission.board.alerts[0].not_out == ("B2", "E1")


def test_short_roll_call_alarms_until_the_crew_is_complete(mission):
    mission.hear("E1: one is missing", {"par_short E1": 0.9})
    assert (mission.unit("E1").par, mission.alerts()) == ("short", [("alert.par_short", "E1")])
    mission.hear("IC: All units, roll call", act="Request")
    assert mission.unit("E1").par == "short"
    mission.hear("E1: all here", {"par_ok E1": 0.9})
    assert (mission.unit("E1").par, mission.alerts()) == ("ok", [])


@pytest.mark.parametrize(
    ("text", "belief", "par"),
    [
        ("went in with five, I have four", 0.5, "short"),
        ("went in with five, I have five", 0.5, "ok"),
        ("all four are with me on floor two", 0.95, "ok"),
    ],
)
def test_doubtful_roll_call_with_two_numbers_that_differ_is_short(mission, text, belief, par):
    mission.hear(f"E1: {text}", {"par_ok E1": belief})
    assert mission.unit("E1").par == par


@pytest.mark.parametrize(
    ("text", "air", "is_low"),
    [("50 bar", 50, True), ("180", 180, False), ("900", 900, True), ("50 percent", 50, False)],
)
def test_air_is_low_by_its_own_measure(mission, text, air, is_low):
    types = mission.hear(f"E1: {text}", {"air E1": 1, "air": air})
    assert (mission.unit("E1").air, "alert.low_air" in types) == (air, is_low)


def test_command_and_names_pass_from_unit_to_unit(mission):
    for unit in ("E1", "L3"):
        mission.hear(f"{unit}: RIT here", {f"command {unit}": 1, f"name {unit}": 1, "name": (0, 0)})
    assert mission.board.command == "L3"
    assert (mission.unit("E1").names, mission.unit("L3").names) == ((), ("RIT",))


def test_end_of_the_exercise_ends_the_tasks_and_their_alerts(mission):
    mission.hear("IC: Engine 1, check the roof", {"order E1": 1}, time=at(0))
    assert mission.wait(40) == ["alert.order_unacknowledged"]
    mission.hear("IC: end of exercise", {"over": 1}, time=at(50))
    mission.wait(5000)
    assert [(b.name, b.time) for b in mission.board.benchmarks] == [("over", at(50))]
    assert mission.alerts() == []


def test_victim_count_follows_reports_totals_and_withdrawals(mission):
    for script, expected in [
        (count("ADD", 2), (2, 2)),
        (count("PERHAPS_ADD", 1), (2, 3)),
        (count("WAS_OTHER"), (3, 3)),
        (count("SUBTRACT", 1), (2, 2)),
        (count("SET", 5), (5, 5)),
        (count("ADD", 1), (6, 6)),
    ]:
        mission.hear("E1: people", script)
        assert victims(mission) == expected


def test_triage_counts_known_people_once_and_new_ones_too(mission):
    mission.hear("E1: three hurt", count("ADD", 3))
    mission.hear("E2: one red, one green", count("ADD", 2) | {"triage": (1, 0, 1, 0)})
    assert victims(mission) == (3, 3)
    mission.hear("E2: one red, four green", {"triage": (1, 0, 4, 0)})
    assert (victims(mission), mission.board.victims.green) == ((5, 5), 4)
    mission.hear("E2: correction, three green", {"triage": (1, 0, 3, 0)})
    assert victims(mission) == (4, 4)


@pytest.mark.parametrize("claimed", [-86_400, 60, 3600, 31_536_000])
def test_live_alert_waits_on_arrival_whatever_time_the_turns_claim(mission, claimed):
    mission.hear("E2: checking in", time=at(claimed), arrival=at(0))
    mission.hear(MAYDAY, time=at(1), arrival=at(1))
    assert mission.hear("E2: still here", time=at(claimed + 5000), arrival=at(5)) == []
    # A recording that is loaded meanwhile has a clock of its own.
    assert "alert.mayday_unanswered" not in mission.hear("L3: old words", time=at(90_000))
    assert "alert.mayday_unanswered" in mission.wait(17, live=True)


def test_state_is_bounded_and_drops_no_open_task_silently(mission):
    for _ in range(260):
        mission.hear("IC: Engine 1, one more room.", {"order E1": 1})
    ordered = {event.id for event in mission.events if event.type == "task.ordered"}
    dropped = {event.ref for event in mission.events if event.type == "alert.matter_dropped"}
    kept = {task.id for task in mission.board.tasks}
    assert (len(kept), kept | dropped) == (200, ordered)
    assert len(mission.state.recall.orders) < 50


def statuses(mission):
    return [(task.unit, task.status) for task in mission.board.tasks]


def test_taking_command_ends_the_unit_s_own_orders(mission):
    mission.hear("IC: Ladder 3 and Engine 1, size up", {"order L3": 1, "order E1": 1})
    mission.hear("L3: Ladder 3 has command", {"command L3": 1})
    assert sorted(statuses(mission)) == [("E1", "ordered"), ("L3", "ended")]


def test_dispatch_s_order_ends_once_the_unit_is_at_work_and_command_s_does_not():
    mission = Mission((*UNITS, Unit(id="DISP", role="MC")))
    mission.hear("IC: Battalion 1 has command", {"command IC": 1})
    mission.hear("DISP: Engine 1, respond to Harbour Road", {"order E1": 1})
    mission.hear("IC: Engine 1, lay a supply line.", {"order E1": 1})
    mission.hear("IC: Engine 1, also throw a ladder", {"order E1": 1})
    assert [status for _, status in statuses(mission)] == ["ended", "ordered", "ordered"]


def test_unit_that_only_shares_a_word_with_the_named_one_gets_no_order(mission):
    mission.hear("IC: Engine 1, park the engine at the rear", {"order E1": 1, "order E2": 0.8})
    assert statuses(mission) == [("E1", "ordered")]


@pytest.mark.parametrize(
    ("line", "is_named"),
    [("L3: Engine to is done", True), ("L3: we moved the engine to the rear, done", False)],
)
def test_misheard_number_names_a_unit_only_without_an_article(mission, line, is_named):
    mission.hear("IC: Engine 2, check the roof.", {"order E2": 1})
    mission.hear(line, {"end #E2": 0.95, "done #E2": 0.95})
    assert statuses(mission) == [("E2", "done" if is_named else "ordered")]


def test_calling_a_unit_does_not_answer_its_roll_call():
    mission = Mission()
    assert mission.hear("IC: Engine 1, Engine 1", {"par_ok E1": 0.4}, act="Contact") == []
    assert mission.hear("E1: we are all here", {"par_ok E1": 0.4}) == ["par.ok"]


def test_denial_is_no_benchmark():
    mission = Mission()
    assert (
        mission.hear("E1: negative on the all clear", {"primary_clear": 1}, act="Disconfirm") == []
    )


@pytest.mark.parametrize(("first", "reached"), [(0.7, 1), (0.98, 2)])
def test_second_search_is_not_taken_for_the_first_too(first, reached):
    mission = Mission()
    mission.hear("E1: searches are done", {"primary_clear": first, "secondary_clear": 1})
    assert len(mission.board.benchmarks) == reached


@pytest.mark.parametrize(
    "text",
    [
        "three red five yellow nine green one black eighteen",
        "red three yellow five green nine black one",
        "Red 3, yellow 5, green 9, black 1, 18 in all.",
    ],
)
def test_list_of_colours_is_read_without_its_commas(model, text):
    pipeline = Pipeline(model=model)
    pipeline.process({"speaker": "M1", "text": "Command, we have eighteen patients."})
    pipeline.process({"speaker": "M1", "text": f"command triage count is {text}"})
    victims = pipeline.state().victims
    assert (victims.red, victims.yellow, victims.green, victims.black) == (3, 5, 9, 1)


def test_correction_more_likely_replaces_a_count_than_adds_to_it(mission):
    mission.hear("E1: three victims", {"count": [("ADD", 3, 1)]})
    mission.hear("E1: correction, one victim", {"count": [("ADD", 1, 0.5), ("SET", 1, 0.5)]})
    assert (mission.board.victims.at_least, mission.board.victims.at_most) == (1, 1)


@pytest.mark.parametrize(
    ("line", "is_inside"), [("E1: 2 out", True), ("E1: Engine 2 is out", False)]
)
def test_bare_number_from_another_crew_counts_no_one_out(mission, line, is_inside):
    mission.hear("E2: going in", {"in E2": 1})
    mission.hear(line, {"out E2": 1})
    assert mission.unit("E2").inside == is_inside
