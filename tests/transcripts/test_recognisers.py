import pytest
from support import of_type, only, open_alerts

from streamproc import Pipeline, Unit


def test_revised_order_is_one_order(say, pipeline):
    assert say("IC: engine 2 evacuate", id="1", final=False).events == ()
    say("IC: engine 2 evacuate the roof", id="1")
    assert say("IC: engine 2 evacuate the", id="1", final=False).frames is None
    assert [task.what for task in pipeline.state().tasks] == ["evacuate the roof"]


@pytest.mark.parametrize(
    ("final", "alerts"),
    [("mayday mayday I am trapped", ["mayday"]), ("maybe they left already", [])],
)
def test_mayday_in_a_partial_warns_at_once_and_once(say, pipeline, final, alerts):
    warning = only(say("E2: mayday", id="1", final=False), "alert.possible_mayday")
    assert say("E2: mayday mayday I", id="1", final=False).events == ()
    result = say(f"E2: {final}", id="1")
    assert only(result, "alert.cleared").ref == warning.id
    assert warning.id not in [event.id for event in result.events]
    assert open_alerts(pipeline) == alerts


@pytest.mark.parametrize(
    ("text", "noise"),
    [
        ("Thanks for watching!", "sign-off"),
        ("Please like and subscribe.", "sign-off"),
        ("Subtitles by the Amara.org community", "sign-off"),
        ("Untertitel im Auftrag des ZDF, 2020", "sign-off"),
        ("We found one victim. " * 9, "loop"),
        ("okay " * 20, "loop"),
    ],
)
def test_invented_text_is_kept_and_marked_and_does_nothing(say, text, noise):
    order = only(say("IC: Engine 2, check the roof"), "task.ordered")
    result = say(f"E2: {text}")
    assert (result.frames.text, result.frames.noise, result.events) == (text, noise, ())
    assert only(say("E2: Copy"), "task.accepted").ref == order.id


def test_sentence_looped_over_turns_is_marked(say):
    marks = [say("?: I am going to go to the other side").frames.noise for _ in range(4)]
    assert marks == [None, None, "loop", "loop"]
    assert [say("E2: we found a man in the attic").frames.noise for _ in range(4)] == [None] * 4


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Engine 2 from Command. " * 4, "call"),
        ("Engine 2 from Command, come in", "call"),
        ("mayday " * 12, "mayday"),
        ("All units evacuate the building. " * 8, "evacuation"),
    ],
)
def test_real_repetition_is_no_noise(say, text, kind):
    results = [say(f"IC: {text}") for _ in range(4)]
    assert [result.frames.noise for result in results] == [None] * 4
    assert of_type(results[0], kind)


def test_order_beside_a_sign_off_counts(say):
    assert (
        only(say("IC: Engine 2, check the roof. Thanks for watching."), "task.ordered").unit == "E2"
    )


@pytest.mark.parametrize("speaker", [-1, "unknown", "Unbekannt"])
def test_unknown_radio_id_is_no_unit(pipeline, speaker):
    assert pipeline.process({"speaker": speaker, "text": "copy"}).frames.speaker is None
    assert pipeline.state().units[0].last_turn is None


@pytest.mark.parametrize("labels", [("SPEAKER_00", "SPEAKER_01"), ("7001", "7002")])
def test_voice_labels_become_the_units_that_they_call_themselves(model, labels):
    pipeline = Pipeline(model=model)
    lines = [
        (0, "Command from Engine 5"),
        (1, "Go ahead"),
        (1, "Engine 5, search the attic"),
        (0, "Copy"),
    ]
    results = [pipeline.process({"speaker": labels[who], "text": text}) for who, text in lines]
    assert [r.frames.speaker for r in results] == ["Engine 5", "Command", "Command", "Engine 5"]
    assert results[-1].frames.speaker_source == "learned"
    state = pipeline.state()
    assert [(t.unit, t.ordered_by, t.status) for t in state.tasks] == [
        ("Engine 5", "Command", "accepted")
    ]
    assert [unit.unit for unit in state.units] == ["Command", "Engine 5"]


def test_without_speakers_the_unit_comes_from_the_words(say):
    order = only(say("?: Engine 2, search the attic"), "task.ordered")
    accepted = only(say("?: Copy, searching the attic"), "task.accepted")
    assert (accepted.speaker, accepted.unit, accepted.ref) == (None, "E2", order.id)


@pytest.mark.parametrize("speaker", ["IC", "?"])
def test_order_cut_over_turns_is_one_order(say, pipeline, speaker):
    say(
        f"{speaker}: Engine 2, take a line to the",
        f"{speaker}: second floor and",
        f"{speaker}: knock down the fire",
    )
    (task,) = pipeline.state().tasks
    assert task.what == "take a line to the second floor and knock down the fire"
    assert only(say("E2: Copy"), "task.accepted").ref == task.id


def test_next_order_is_another_order(say, pipeline):
    say("IC: engine 2 open the roof", "IC: then shut off the gas")
    assert len(pipeline.state().tasks) == 2


@pytest.mark.parametrize(
    ("spoken", "unit"),
    [
        ("Engin 12", "E12"),
        ("Chuck 5", "T5"),
        ("Italian 3", "B3"),
        ("Engine 2", None),
        ("Engine 112", None),
        ("Tower 5", None),
        ("UAV 1", None),
        ("Abschnitt Ost", None),
    ],
)
def test_garbled_call_sign_resolves_only_where_the_match_is_clear(model, spoken, unit):
    names = {
        "E12": "Engine 12",
        "T5": "Truck 5",
        "B3": "Battalion 3",
        "G": "UGV 1",
        "W": "Abschnitt West",
    }
    pipeline = Pipeline(
        model=model, roster=[Unit(id=key, names=(name,)) for key, name in names.items()]
    )
    result = pipeline.process({"speaker": "IC", "text": f"{spoken} from Command"})
    assert result.frames.utterances[0].addressee == (unit or spoken)


def test_transcriber_marks_disturb_nothing(model):
    def meaning(text):
        result = Pipeline(model=model).process(text)
        frames = [(f.frame, f.confidence) for u in result.frames.utterances for f in u.frames]
        return frames, [(event.type, event.what, event.confidence) for event in result.events]

    plain = meaning("we found one adult in the kitchen")
    assert plain[1]
    assert meaning("[ehm] we found <eh> one adult in the kitchen [unintelligible]") == plain
    assert meaning("[unintelligible]") == ([], [])
