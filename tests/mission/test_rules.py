"""The rules around the tracker hold whatever it believes, so here it believes anything."""

from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scripted import Mission
from support import at, validator

from streamproc import to_dict, to_json
from streamproc.mission import stage
from streamproc.mission.fold import TRANSITIONS, fold
from streamproc.mission.state import MissionState
from streamproc.mission.stored import read_state
from streamproc.model.tracking import ORDER_FACTS, TURN_FACTS, UNIT_FACTS, Count
from streamproc.records.base import json_object
from streamproc.records.event_types import EVENT_TYPES

CREWS = ("E1", "E2", "L3")
FACTS = [*TURN_FACTS, *(f"{fact} {unit}" for fact in UNIT_FACTS for unit in (*CREWS, "IC"))]
FACTS += [f"{fact} #{unit}" for fact in ORDER_FACTS for unit in CREWS]
CUES = ("task.accepted", "task.done", "task.ordered", "task.started", "call", "question")
TEXTS = (
    *("copy", "we are on it", "the fire is out", "Engine 1, the stairs", "Ladder 3 is done"),
    *("cancel the mayday", "mayday mayday", "all units, roll call", "two in the kitchen"),
)
STATE = validator("state")


def scripts(beliefs=(0.1, 0.45, 0.6, 0.99), facts=FACTS):
    counts = st.tuples(st.sampled_from([how.name for how in Count]), st.integers(0, 4))
    return st.builds(
        lambda believed, count, triage: believed | count | triage,
        st.dictionaries(st.sampled_from(facts), st.sampled_from(beliefs), max_size=8),
        st.just({}) | counts.map(lambda c: {"count": [("KEEP", 0, 0.3), (*c, 0.7)]}),
        st.just({})
        | st.just({})
        | st.tuples(*[st.integers(0, 2)] * 4).map(lambda t: {"triage": t}),
    )


CUED = st.dictionaries(st.sampled_from(CUES), st.sampled_from([0.5, 0.99]), max_size=2)
TRAFFIC = st.lists(
    st.tuples(st.sampled_from(["IC", *CREWS, "?"]), st.sampled_from(TEXTS), scripts(), CUED),
    max_size=12,
)


def after(traffic):
    mission = Mission()
    for number, (speaker, text, script, cues) in enumerate(traffic):
        mission.hear(f"{speaker}: {text}", script, cues=cues, time=at(20 * number))
    return mission


def in_danger():
    """E1 is inside with a task and a mayday, an evacuation runs, and two victims are known."""
    mission = Mission()
    mission.hear("IC: Engine 1, search the attic", {"order E1": 1})
    mission.hear("E1: two in the attic", {"in E1": 1, "count": [("ADD", 2, 1)]})
    mission.hear("E1: mayday mayday, trapped")
    mission.hear("IC: All units, evacuate the building")
    return mission


def is_still_in_danger(mission):
    alerts = {(alert.type, alert.unit): alert for alert in mission.board.alerts}
    return (
        mission.unit("E1").inside
        and ("mayday", "E1") in alerts
        and "E1" in alerts["evacuation", "ALL"].not_out
    )


@given(
    st.sampled_from(["E2", "L3"]),
    st.sampled_from(["search is complete", "we are out", "copy", "disregard my mayday"]),
    scripts(facts=[f for f in FACTS if f not in ("over", "called_off") and "command" not in f]),
    CUED,
)
def test_no_unit_speaks_for_another_that_it_neither_names_nor_leads(speaker, text, script, cues):
    mission = in_danger()
    mission.hear(f"{speaker}: {text}", script, cues=cues)
    assert (mission.board.tasks[0].unit, mission.board.tasks[0].status) == ("E1", "ordered")
    assert is_still_in_danger(mission)
    assert mission.unit("E1").par != "ok"


@given(
    st.sampled_from(["IC", "E1", "?"]),
    st.sampled_from(TEXTS),
    st.dictionaries(st.sampled_from(FACTS), st.floats(0, 0.55), max_size=30),
    st.floats(0, 0.7),
)
def test_doubt_keeps_the_safe_state(speaker, text, script, withdrawal):
    mission = in_danger()
    count = [("KEEP", 0, 1 - withdrawal), ("SUBTRACT", 1, withdrawal)]
    mission.hear(f"{speaker}: {text}", script | {"count": count})
    assert is_still_in_danger(mission)
    assert mission.board.victims.at_most == 2


@given(st.floats(0.25, 0.75))
def test_doubtful_victim_widens_the_count(belief):
    mission = in_danger()
    count = [("KEEP", 0, 1 - belief), ("ADD", 1, belief)]
    mission.hear("E2: one victim upstairs", {"count": count}, cues={"finding.victim": 0.25})
    assert (mission.board.victims.at_least, mission.board.victims.at_most) == (2, 3)


@given(
    TRAFFIC,
    st.sampled_from(["All units, evacuate the building", "An alle, Gebäude sofort räumen"]),
    scripts(),
)
def test_order_to_evacuate_is_an_evacuation_after_any_traffic(traffic, text, script):
    mission = after(traffic)
    types = mission.hear(f"IC: {text}", script)
    assert "evacuation" in types
    assert "evacuation.closed" not in types
    assert ("evacuation", "ALL") in mission.alerts()


@given(TRAFFIC, st.sampled_from(["E1", "E2", "?"]), scripts())
def test_mayday_call_raises_one_after_any_traffic_and_ends_none(traffic, speaker, script):
    mission = after(traffic)
    types = mission.hear(f"{speaker}: Mayday, mayday, mayday, we are cut off", script)
    assert "mayday" in types
    assert "mayday.closed" not in types
    assert "mayday" in [kind for kind, _ in mission.alerts()]


@pytest.mark.parametrize("text", ["the mayday is over", "all are out", "evacuation cancelled"])
def test_words_alone_close_nothing(text):
    mission = in_danger()
    mission.hear(f"IC: {text}")
    assert is_still_in_danger(mission)


@given(TRAFFIC, st.integers(0, 12))
def test_state_follows_from_the_stored_records_and_events_alone(traffic, cut):
    mission, snapshot = after(traffic), after(traffic[:cut]).state
    mission.tracker.script = {}
    for start in (MissionState(mission="m"), read_state(json_object(to_json(snapshot)))):
        restored = stage.restore(start, mission.records, mission.events, mission.tracker)
        # The tracker's own memory holds its guesses at unknown speakers.
        assert replace(restored, recall=mission.state.recall) == mission.state
    STATE.validate(to_dict(mission.board))
    assert mission.board.victims.at_least <= mission.board.victims.at_most


@given(TRAFFIC)
def test_fold_leaves_its_input_as_it_was(traffic):
    state = MissionState(mission="m")
    for event in after(traffic).events:
        before, copied = state, deepcopy(state)
        state = fold(state, event)
        assert before == copied


def test_every_transition_is_of_a_declared_event_type():
    assert set(TRANSITIONS) <= set(EVENT_TYPES)
