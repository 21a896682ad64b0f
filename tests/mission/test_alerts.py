import pytest
from support import ROSTER, at, jsonl, of_type, only, open_alerts, records, streamproc

from streamproc import Pipeline, RecordError, Tick


@pytest.mark.parametrize(
    ("opening", "kind", "seconds", "ending"),
    [
        (["IC: Engine 2 from Command"], "call_unanswered", 30, "E2: Go ahead"),
        (["IC: Engine 2, check the roof"], "order_unacknowledged", 30, "E2: Copy"),
        (
            ["E2: Mayday mayday, I am trapped"],
            "mayday_unanswered",
            15,
            "IC: Engine 2, copy your mayday",
        ),
        (["IC: Engine 2, open the roof", "E2: Copy"], "task_overdue", 900, "E2: The roof is open"),
        (["E2: Radio is fine"], "feed_silent", 300, "IC: Thanks"),
    ],
)
def test_alert_fires_in_silence_at_its_time_and_is_cleared(
    say, pipeline, opening, kind, seconds, ending
):
    say(*opening, at=0)
    assert of_type(pipeline.process(Tick(time=at(seconds - 1))), f"alert.{kind}") == []
    alert = only(pipeline.process(Tick(time=at(seconds + 5))), f"alert.{kind}")
    assert (alert.time, alert.turn) == (at(seconds), None)
    assert pipeline.process(Tick(time=at(seconds + 6))).events == ()
    assert alert.id in [
        event.ref for event in of_type(say(ending, at=seconds + 7), "alert.cleared")
    ]
    assert f"alert.{kind}" not in open_alerts(pipeline)


def test_ticks_change_no_event(model):
    turns = [
        {"id": 1, "speaker": "IC", "text": "Engine 2, check the roof", "time": at(0)},
        {"id": 2, "speaker": "E2", "text": "Copy", "time": at(400)},
    ]

    def events(*log):
        return [e for r in Pipeline(model=model, roster=ROSTER).process_many(log) for e in r.events]

    assert events(*turns) == events(turns[0], Tick(time=at(35)), Tick(time=at(399)), turns[1])
    assert "alert.order_unacknowledged" in [event.type for event in events(*turns)]


def test_repeated_call_is_one_wait(say):
    say("IC: Engine 2 from Command", at=0)
    say("IC: Engine 2 from Command", at=20)
    assert only(say("IC: Engine 2 from Command", at=35), "alert").time == at(30)


def test_silent_unit_is_noticed_while_others_talk(say, pipeline):
    say("E2: We are on the second floor", at=0)
    raised = [e for t in range(100, 800, 100) for e in of_type(say("L1: Thanks", at=t), "alert")]
    assert [(e.type, e.unit, e.time) for e in raised] == [("alert.unit_silent", "E2", at(600))]
    assert only(say("E2: Thanks", at=810), "alert.cleared").ref == raised[0].id


def test_silent_feed_is_one_alert_and_not_one_for_each_unit(say, pipeline):
    for second, unit in enumerate(("E2", "E12", "L1")):
        say(f"{unit}: Radio is fine", at=second)
    assert [e.type for e in pipeline.process(Tick(time=at(5000))).events] == ["alert.feed_silent"]
    say("IC: Thanks", at=5001)
    say("IC: Thanks", at=5002)
    assert open_alerts(pipeline) == []


def test_no_times_no_timed_alert(say, pipeline):
    say("IC: Engine 2 from Command", "IC: Ladder 1, check the roof", "E12: Mayday mayday")
    assert open_alerts(pipeline) == ["mayday"]


def test_late_turn_keeps_its_time_and_raises_nothing_at_once(say):
    say("L1: Thanks", at=200)
    assert only(say("IC: Engine 2, check the roof", at=10), "task.ordered").time == at(10)
    assert of_type(say("L1: Thanks", at=205), "alert") == []


def test_times_can_be_set(model):
    turns = jsonl(
        {"speaker": "IC", "text": "Engine 2, check the roof", "time": at(0).isoformat()},
        {"speaker": "IC", "text": "Thanks", "time": at(60).isoformat()},
    )

    def alerts(setting):
        events = records(streamproc("run", "-", "--alert", setting, stdin=turns).stdout)
        return [event["time"] for event in events if event["type"].startswith("alert")]

    assert alerts("order_unacknowledged=5") == ["2027-01-02T10:00:05Z"]
    assert alerts("order_unacknowledged=0") == []
    with pytest.raises(RecordError, match="order_unanswered"):
        Pipeline(model=model, alerts={"order_unanswered": 5})


@pytest.mark.parametrize(
    ("order", "wrong", "right"),
    [
        ("search the second floor", "searching the third floor", "searching floor 2"),
        ("go to side Charlie", "going to side Bravo", "going to the C side"),
        ("take the north stairs", "taking the south stairs", "north stairs"),
        ("fahren Sie 20 Meter nach links", "20 Meter nach rechts", "zwanzig Meter nach links"),
    ],
)
def test_wrong_read_back_alerts_until_it_is_put_right(say, pipeline, order, wrong, right):
    task = only(say(f"IC: Engine 2, {order}"), "task.ordered")
    alert = only(say(f"E2: Copy, {wrong}"), "alert.readback_mismatch")
    assert (alert.ref, alert.unit) == (task.id, "E2")
    assert (
        only(say("IC: Negative, listen again", f"E2: Copy, {right}"), "alert.cleared").ref
        == alert.id
    )


@pytest.mark.parametrize(
    "reply",
    [
        "Engine 2 copies",
        "Copy, floor three, left side",
        "All right, 3rd floor, right away",
        "Copy, going up with two firefighters",
    ],
)
def test_faithful_or_shorter_read_back_raises_nothing(say, reply):
    result = say("IC: Engine 2, search the left side of the third floor", f"E2: {reply}")
    assert of_type(result, "alert") == []
