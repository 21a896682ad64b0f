import pytest
from support import at, of_type, only, open_alerts

from streamproc import Correction, RecordError, Tick


@pytest.fixture
def correct(pipeline):
    def send(action, event=None, **fields):
        named = event and event.id
        return pipeline.process(
            Correction(action=action, event=named, by="Safety", time=at(99_999), **fields)
        )

    return send


def test_dismissal_is_a_new_event_that_says_who_and_when(say, pipeline, correct):
    victim = only(say("E2: We found one adult in the kitchen", at=0), "finding.victim")
    (event,) = correct("dismiss", victim, note="a dummy").events
    assert (event.type, event.ref, event.seq) == ("event.dismissed", victim.id, victim.seq + 1)
    assert (event.by, event.time, event.note) == ("Safety", at(99_999), "a dummy")
    state = pipeline.state()
    assert (state.findings, state.victims.at_most, state.time) == ((), 0, at(0))


def test_person_marks_a_mayday_as_answered(say, pipeline, correct):
    mayday = only(say("E2: Mayday, mayday, mayday, we are trapped"), "mayday")
    assert only(correct("add", mayday, type="mayday.answered"), "mayday.answered").ref == mayday.id
    assert pipeline.state().alerts[0].answered


def test_correction_changes_the_state(say, pipeline, correct):
    victim = only(say("E2: We found one adult in the kitchen"), "finding.victim")
    assert only(correct("correct", victim, count=3, where="hall"), "event.corrected").count == 3
    assert [(f.count, f.where) for f in pipeline.state().findings] == [(3, "hall")]


@pytest.mark.parametrize(("same", "victims"), [(True, 1), (False, 2)])
def test_person_settles_an_unsure_repeat(say, pipeline, correct, same, victims):
    first = only(say("E2: We found a man in the kitchen"), "finding.victim")
    second = only(say("IC: Copy", "L1: Command, Ladder 1, we found a victim"), "finding.victim")
    correct("correct", second, same_as=(first if same else second).id)
    assert (pipeline.state().victims.at_least, pipeline.state().victims.at_most) == (
        victims,
        victims,
    )


def test_dismissing_a_report_reopens_its_task(say, pipeline, correct):
    done = only(say("IC: Ladder 1, open the roof", "L1: Copy", "L1: The roof is open"), "task.done")
    correct("dismiss", done)
    assert [task.status for task in pipeline.state().tasks] == ["accepted"]


def test_missed_events_can_be_added_and_closed(say, pipeline, correct):
    order = only(say("IC: Ladder 1, open the roof"), "task.ordered")
    assert only(correct("add", order, type="task.failed"), "task.failed").ref == order.id
    mayday = only(correct("add", type="mayday", unit="E2", where="attic"), "mayday")
    assert (mayday.by, open_alerts(pipeline)) == ("Safety", ["mayday"])
    closed = only(correct("close", mayday), "mayday.closed")
    assert open_alerts(pipeline) == []
    correct("dismiss", closed)
    assert open_alerts(pipeline) == ["mayday"]


def test_dismissed_alert_is_not_raised_again(say, pipeline, correct):
    say("IC: Engine 2 from Command", at=0)
    correct("dismiss", only(pipeline.process(Tick(time=at(40))), "alert"))
    assert of_type(pipeline.process(Tick(time=at(50))), "alert") == []
    assert open_alerts(pipeline) == []


def test_bad_corrections_are_refused(say, pipeline, correct):
    victim = only(say("E2: We found one adult in the kitchen"), "finding.victim")
    dismissal = {"kind": "correction", "action": "dismiss", "by": "Safety", "time": at(0)}
    for fields, cause in [
        ({"event": victim.id[::-1]}, "not the id of an event"),
        ({"event": victim.id, "mission": "other"}, "not the id of an event"),
        ({"event": victim.id, "by": None}, "`by`"),
        ({"event": victim.id, "time": None}, "`time`"),
        ({"event": victim.id, "action": "close"}, "nothing that is open"),
        ({"action": "add", "type": "victim"}, "`type` must be"),
    ]:
        with pytest.raises(RecordError, match=cause):
            pipeline.process(dismissal | fields)
    assert pipeline.state().seq == victim.seq
