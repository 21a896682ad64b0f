import pytest
from support import of_type, only, open_alerts

MAYDAY = "E2: Mayday mayday mayday, Engine 2, I am trapped in the basement"


def test_mayday_is_open_until_declared_over(say, pipeline):
    mayday = only(say(MAYDAY), "mayday")
    assert (mayday.unit, mayday.what, mayday.where) == (
        "E2",
        "I am trapped in the basement",
        "in the basement",
    )
    assert only(say(MAYDAY), "mayday").same_as == mayday.id
    assert only(say("IC: Engine 2, Command, copy your mayday"), "mayday.answered").ref == mayday.id
    assert open_alerts(pipeline) == ["mayday"]
    assert [unit.status for unit in pipeline.state().units if unit.unit == "E2"] == ["mayday"]
    assert only(say("IC: All units, the mayday is cleared"), "mayday.closed").ref == mayday.id
    say("L1: Copy, mayday is cleared")
    assert open_alerts(pipeline) == []


def test_mayday_without_a_place_takes_the_last_position(say):
    result = say("E2: Command, Engine 2, we are in the attic", "IC: Copy", "E2: Mayday mayday")
    assert only(result, "mayday").where == "in the attic"


@pytest.mark.parametrize(
    "text",
    [
        "cancel the mayday",
        "Mayday beendet",
        "the mayday for Engine 2 is cancelled",
        "the mayday is over",
        "Engine 2's mayday has been resolved",
    ],
)
def test_ways_to_end_a_mayday(say, pipeline, text):
    say(MAYDAY, f"IC: {text}")
    assert open_alerts(pipeline) == []


@pytest.mark.parametrize(
    "text",
    [
        "is the mayday over?",
        "is the mayday cancelled",
        "do you want to cancel the mayday",
        "the mayday is not over",
        "do not cancel the mayday",
        "stay off the channel until the mayday is cleared",
        "copy your mayday, over",
        "the mayday is over on the Charlie side",
        "keep the channel clear, mayday in progress",
        "clear the mayday channel",
        "Mayday ist noch nicht beendet",
        "regarding the mayday, the stairwell is cleared",
        "verstanden Mayday Ende",
    ],
)
def test_talk_of_an_end_is_no_end(say, pipeline, text):
    say(MAYDAY, f"IC: {text}")
    assert "mayday" in open_alerts(pipeline)


def test_of_two_maydays_only_the_named_one_ends(say, pipeline):
    say(MAYDAY, "L1: Mayday mayday, Ladder 1, I am lost on the third floor")
    say("L1: Command, Ladder 1, cancel my mayday", "IC: Copy, mayday cancelled")
    assert [alert.unit for alert in pipeline.state().alerts] == ["E2"]


def test_lone_mayday_that_is_only_talked_about_is_a_possible_one(say, pipeline):
    result = say("L1: Did somebody just call a mayday?")
    assert (of_type(result, "mayday"), open_alerts(pipeline)) == ([], ["alert.possible_mayday"])
    say(MAYDAY)
    assert of_type(say("IC: Ladder 1, you are assigned to the mayday"), "alert") == []


@pytest.mark.parametrize(
    "text",
    [
        "no duff, no duff, man down",
        "this is a real-world emergency",
        "Realfall, Realfall, Kamerad gestürzt",
    ],
)
def test_real_emergency(say, pipeline, text):
    assert only(say(f"E2: {text}"), "alert.real_emergency").unit == "E2"
    assert "alert.real_emergency" in open_alerts(pipeline)


def test_denied_real_emergency_is_none(say):
    assert of_type(say("E2: das ist kein Realfall"), "alert.real_emergency") == []


def test_evacuation_lists_who_has_not_reported(say, pipeline):
    everyone = ("A19", "AT", "E12", "E2", "L1", "UGV-1")
    order = only(say("IC: All units, evacuate the building", at=0), "evacuation")
    assert order.units == everyone
    say("E2: Command, Engine 2, we are outside, all accounted for", at=20)
    say("L1: Ladder 1 copies, we are on our way out", at=30)
    (evacuation,) = pipeline.state().alerts
    assert set(everyone) - set(evacuation.unreported) == {"E2", "L1"}
    assert set(everyone) - set(evacuation.not_out) == {"E2"}
    assert (
        only(say("IC: Copy", at=130), "alert.evacuation_unreported").units == evacuation.unreported
    )
    result = say(*(f"{unit}: We are outside" for unit in evacuation.not_out), at=140)
    assert only(result, "evacuation.closed").ref == order.id
    assert open_alerts(pipeline) == []


def test_repeated_order_to_evacuate_people_is_no_evacuation(say):
    result = say("IC: " + "All units evacuate the residents from the east wing. " * 2)
    assert [event.type for event in result.events] == ["task.ordered"]


def test_crews_may_be_ordered_out_with_the_residents(say):
    assert only(say("IC: Evacuate the residents and pull all crews out now"), "evacuation")
