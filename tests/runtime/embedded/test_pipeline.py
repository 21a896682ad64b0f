import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, ROSTER, corpus_turns

from streamproc import Pipeline, RecordError, Turn, to_dict

TURNS = corpus_turns("dev/en-fire-5.jsonl") + corpus_turns("dev/de-critical-4.jsonl")


def test_texts_dicts_and_turns_give_the_same_records(model):
    text = "we found one adult"
    results = [Pipeline(model=model).process(t) for t in (text, {"text": text}, Turn(text=text))]
    assert results[0] == results[1] == results[2]
    assert to_dict(results[0].events[0])["mission"] == "default"


def test_turn_by_turn_equals_all_at_once(model):
    turns = [turn | {"id": number} for number, turn in enumerate(TURNS)]
    one_by_one = Pipeline(model=model)
    assert list(Pipeline(model=model).process_many(turns)) == [one_by_one.process(t) for t in turns]


def test_repeat_is_processed_once_but_equal_text_is_not_a_repeat(pipeline):
    turn = {"id": "1", "speaker": "E2", "text": "we found one adult"}
    assert pipeline.process(turn).events
    assert pipeline.process(turn | {"time": "2027-01-02T10:00:00Z"}).frames is None
    assert pipeline.process(turn | {"id": "2"}).frames.turn == "2"
    assert pipeline.process(turn | {"mission": "other"}).events[0].seq == 1


def test_reused_id_with_other_text_is_refused(pipeline):
    pipeline.process({"id": 1, "text": "copy"})
    with pytest.raises(RecordError, match="'1' is already used"):
        pipeline.process({"id": "1", "text": "mayday mayday"})


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        ({"speaker": "E2"}, "`text`"),
        ({"text": 7}, "`text`"),
        ({"text": "x" * 10_001}, "10,001 characters"),
        ({"text": "copy", "time": "yesterday"}, "`time`"),
        ({"text": "copy", "time": "9999-12-31T23:59:59Z"}, "year 9999"),
        ({"text": "copy", "speaker": ["E2"]}, "`speaker`"),
        ({"text": "copy", "mission": "m" * 300}, "`mission`"),
        ({"text": "copy", "v": 2}, "format version 2"),
        ({"text": "copy", "kind": "sound"}, "`kind`"),
        ({"text": "half \ud83d"}, "surrogate"),
        (7, "not int"),
    ],
)
def test_bad_turn_names_its_cause_and_spares_its_neighbours(pipeline, turn, cause):
    with pytest.raises(RecordError, match=cause):
        pipeline.process(turn)
    before, bad, after = pipeline.process_many(["copy", turn, "copy"])
    assert cause in str(bad.error)
    assert after.frames.number == before.frames.number + 1


def test_unknown_fields_are_ignored(pipeline):
    assert pipeline.process({"text": "copy", "rssi": -71, "speaker": None}).frames.speaker is None


LOGS = st.lists(
    st.builds(
        lambda turn, speaker, mission: {
            "text": turn["text"],
            "speaker": speaker,
            "mission": mission,
        },
        st.sampled_from(TURNS),
        st.sampled_from(["IC", "E2", "L1", None]),
        st.sampled_from(["a", "b"]),
    ),
    max_size=15,
).map(lambda turns: [turn | {"id": number} for number, turn in enumerate(turns)])


def events_of(model, turns):
    return [e for r in Pipeline(model=model, roster=ROSTER).process_many(turns) for e in r.events]


@given(LOGS)
def test_missions_are_apart_numbered_without_gaps_and_deaf_to_repeats(model, turns):
    events = [event for event in events_of(model, turns + turns) if event.mission == "a"]
    assert events == events_of(model, [turn for turn in turns if turn["mission"] == "a"])
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    earlier = {}
    for event in events:
        assert event.id not in earlier
        assert event.ref is None or earlier[event.ref].turn == event.ref_turn
        earlier[event.id] = event


def test_main_job_needs_no_torch_or_kafka():
    code = (
        "import sys, streamproc; streamproc.Pipeline().process('copy');"
        "print({'torch', 'faust', 'kafka', 'aiokafka'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_python_example_of_the_docs_runs(capsys):
    example = (ROOT / "docs" / "python.md").read_text().split("```python")[1].split("```")[0]
    exec(example, {})
    assert "finding.victim E2 one adult in the back bedroom" in capsys.readouterr().out
