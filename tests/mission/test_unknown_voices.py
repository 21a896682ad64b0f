"""A scanner feed names no speakers. On hand-built records."""

import pytest
from scripted import Mission


def test_bare_call_sign_is_a_call_and_right_after_one_its_answer():
    mission, unsure = Mission(), {"call": 0.3, "call.answered": 0.2}
    heard = [mission.hear("?: E1", act="Contact", cues=unsure, signs=["E1"]) for _ in range(2)]
    assert heard == [["call"], ["call.answered"]]


def test_order_that_is_read_back_is_not_given_again():
    mission, ordering = Mission(), {"order E1": 1}
    assert mission.hear("?: Engine 1, chest pain, 12 Harbour Road", ordering) == ["task.ordered"]
    assert mission.hear("?: Engine 1, chest pain, Harbour Road", ordering) == []
    assert mission.hear("?: Engine 1, also check the alarm next door", ordering) == ["task.ordered"]


def test_copy_that_names_no_one_takes_up_only_a_fresh_order():
    mission, copying = Mission(), {"ack #E1": 0.9}
    mission.hear("?: Engine 1, check the roof", {"order E1": 1})
    for _ in range(3):
        mission.hear("?: other traffic")
    assert mission.hear("?: copy", copying) == []
    assert mission.hear("?: Engine 1 copies", copying) == ["task.accepted"]


def test_order_to_a_nickname_makes_no_unit_beside_a_roster():
    mission, script = Mission(), {"order": 1, "order E2": 0.2}
    mission.hear("IC: Backup, go in", script, cues={"task.ordered": 1}, signs=["Backup"])
    assert [task.unit for task in mission.board.tasks] == ["E2"]


@pytest.mark.parametrize("act", ["Affirmative", "Contact", "Request"])
def test_voice_that_states_nothing_counts_no_one_out(act):
    mission = Mission()
    mission.hear("E1: going in", {"in E1": 1})
    mission.hear("?: Engine 1, acknowledge", {"out E1": 0.9, "speaks E1": 0.9}, act=act)
    assert mission.unit("E1").inside
    mission.hear("?: Engine 1 is out", {"out E1": 0.9, "speaks E1": 0.9})
    assert not mission.unit("E1").inside
