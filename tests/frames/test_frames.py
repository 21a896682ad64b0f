import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROSTER

from streamproc import Pipeline


def frames_of(result):
    return {f.frame: f for utterance in result.frames.utterances for f in utterance.frames}


def roles_of(frame):
    return {role.role: role.text for role in frame.roles}


def test_english_frame_with_roles_and_offsets(say):
    result = say("E2: Command, Engine 2, we found one adult in the back bedroom")
    frame = frames_of(result)["Locating"]
    assert (frame.target.start, frame.target.end, frame.target.text) == (22, 27, "found")
    assert not frame.negated
    assert frame.confidence > 0.7
    assert roles_of(frame) == {
        "Perceiver": "we",
        "Sought_entity": "one adult",
        "Location": "in the back bedroom",
    }
    assert {role.role for role in frame.roles if role.core} >= {"Perceiver", "Sought_entity"}


def test_languages_mix_in_one_turn(say):
    frames = frames_of(say("E2: Ich sehe ein Fass. We are moving to the stairs."))
    assert roles_of(frames["Perception_experience"])["Phenomenon"] == "ein Fass"
    assert roles_of(frames["Motion"])["Goal"] == "to the stairs"


@pytest.mark.parametrize("text", ["ich sehe keinen Rauch", "we can't see the stairs"])
def test_negation(say, text):
    assert frames_of(say(f"E2: {text}"))["Perception_experience"].negated


def test_contraction_is_one_target_but_its_pronoun_is_a_role(say):
    frames = frames_of(say("E2: I'm going to the roof but I can't open the door"))
    assert roles_of(frames["Motion"])["Theme"] == "I"
    assert frames["Capability"].target.text == "can't"


@pytest.mark.parametrize("text", ["", "   ", "...", "äh", "🔥"])
def test_turn_without_frames_still_has_a_record(pipeline, text):
    result = pipeline.process(text)
    assert result.frames.text == text
    assert frames_of(result) == {}


@pytest.mark.parametrize(
    "change", [str.upper, str.lower, lambda t: unicodedata.normalize("NFD", t)]
)
def test_case_and_combining_accents_change_only_the_offsets(model, change):
    text = "👩‍🚒 Wir öffnen die Tür zur Küche und löschen das Feuer"
    plain, changed = (frames_of(Pipeline(model=model).process(t)) for t in (text, change(text)))
    assert changed["Closure"].target.text == change("öffnen")
    assert {name: roles_of(frame) for name, frame in changed.items()} == {
        name: {role: change(words) for role, words in roles_of(frame).items()}
        for name, frame in plain.items()
    }


def test_rambling_turn_is_parsed_to_its_end(say):
    filler = "so we are going down the hall and we checked the next room and it is kind of dark "
    text = filler * 22 + "and now we found a man under the desk"
    assert len(text.split()) > 400
    result = say(f"E2: {text}")
    assert result.frames.utterances[-1].end == len(text)
    assert frames_of(result)["Locating"].target.start == text.rindex("found")
    motions = [f for u in result.frames.utterances for f in u.frames if f.frame == "Motion"]
    assert len(motions) >= 20
    assert "a man" in [e.what for e in result.events if e.type == "finding.victim"]


@pytest.mark.parametrize(
    "text", ["x" * 10_000, "," * 10_000, "ﷺ " * 5_000, "qzxjqzxjqzxjqzxj " * 500]
)
def test_longest_turns_of_odd_text_are_read_whole(pipeline, text):
    assert pipeline.process(text).frames.utterances[-1].end == len(text.rstrip())


WORDS = ["Engine 2", "found", "we", "a man", "in the", "Küche", "I'm", "can't", "kommen", "e\u0301"]
WORDS += ",.?🔥İß\n\t-"
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=90).map(" ".join)


@given(TEXTS)
def test_every_span_points_at_its_words(model, text):
    turn = Pipeline(model=model, roster=ROSTER).process(text).frames
    end = 0
    for utterance in turn.utterances:
        assert end <= utterance.start < utterance.end
        assert not any(map(str.isalnum, text[end : utterance.start]))
        end = utterance.end
        spans = [*utterance.callsigns, *utterance.slots]
        spans += [span for cue in utterance.cues for span in cue.spans]
        for frame in utterance.frames:
            own = sorted([frame.target, *frame.roles], key=lambda span: span.start)
            assert all(a.end <= b.start for a, b in pairwise(own))
            core = [role.role for role in frame.roles if role.core]
            assert len(core) == len(set(core))
            spans += own
        for span in spans:
            assert utterance.start <= span.start < span.end <= utterance.end
            assert text[span.start : span.end] == span.text
