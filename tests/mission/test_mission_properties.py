from hypothesis import given
from hypothesis import strategies as st
from support import ROSTER, at, corpus_turns, validator

from streamproc import Pipeline, to_dict
from streamproc.exports.documents import DOCUMENTS, render
from streamproc.exports.history import History

TEXTS = [
    turn["text"]
    for name in ("dev/en-critical-4.jsonl", "dev/de-critical-4.jsonl", "dev/en-fire-5.jsonl")
    for turn in corpus_turns(name)
]
TEXTS += ["Engine 2 from Command", "Copy", "cancel the mayday", "All units, check the roof"] * 10
TIMES = st.integers(0, 2000).map(at)
TURNS = st.fixed_dictionaries(
    {
        "text": st.sampled_from(TEXTS),
        "speaker": st.sampled_from(["IC", "E2", "L1", "x", None]),
        "channel": st.sampled_from([None, None, "2"]),
        "time": st.none() | TIMES,
    }
)
TICKS = st.fixed_dictionaries({"kind": st.just("tick"), "time": TIMES})
CORRECTIONS = st.fixed_dictionaries(
    {
        "kind": st.just("correction"),
        "action": st.sampled_from(["dismiss", "close", "correct"]),
        "event": st.integers(0, 50),
        "unit": st.just("L1"),
        "by": st.just("Safety"),
        "time": TIMES,
    }
)
STATE = validator("state")


@given(st.lists(st.one_of(TURNS, TURNS, TURNS, TICKS, CORRECTIONS), min_size=5, max_size=30))
def test_any_log_gives_a_valid_state_replays_exactly_and_ignores_repeats(model, steps):
    pipeline, log, turns, events = Pipeline(model=model, roster=ROSTER), [], [], []
    for number, step in enumerate(steps):
        if "event" in step:
            step = step | {"event": events[step["event"] % len(events)].id if events else None}
        log.append(step | {"id": number})
        (result,) = pipeline.process_many(log[-1:])
        events += result.events
        turns += [result.frames] if result.frames else []

    state, ids = pipeline.state(), [event.id for event in events]
    STATE.validate(to_dict(state))
    assert [event.seq for event in events] == list(range(1, state.seq + 1))
    assert len(set(ids)) == len(ids)
    assert all(event.ref in ids[: event.seq] for event in events if event.ref)
    listed = (*state.tasks, *state.findings, *state.questions, *state.requests, *state.alerts)
    assert {item.id for item in listed} <= set(ids)
    assert state.victims.at_least <= state.victims.at_most
    ended = {e.ref for e in events if e.type in ("mayday.closed", "event.dismissed")}
    maydays = {e.id for e in events if e.type == "mayday" and not e.same_as}
    assert maydays - ended <= {alert.id for alert in state.alerts}
    assert all(render(document, History("m", turns, events)) for document in DOCUMENTS)

    again = Pipeline(model=model, roster=ROSTER)
    doubled = [entry for entry in log for _ in range(2)] + log
    assert [event for result in again.process_many(doubled) for event in result.events] == events
    assert again.state() == state
