import pytest

from streamproc import Pipeline, Roster, Unit


def first(result):
    return result.frames.utterances[0]


@pytest.mark.parametrize(
    ("spoken", "unit"),
    [
        ("Engine Two", "E2"),
        ("engine 2", "E2"),
        ("ENGINE 2", "E2"),
        ("Engine twelve", "E12"),
        ("4519", "A19"),
        ("45-19", "A19"),
        ("forty-five nineteen", "A19"),
        ("four five one niner", "A19"),
        ("UGV eins", "UGV-1"),
        ("UGV1", "UGV-1"),
    ],
)
def test_spoken_names_resolve_by_the_roster(say, spoken, unit):
    utterance = first(say(f"IC: {spoken} from Command"))
    assert utterance.act == "Contact"
    assert utterance.addressee == unit
    assert [(s.kind, s.text, s.unit) for s in utterance.callsigns] == [
        ("to", spoken, unit),
        ("from", "Command", "IC"),
    ]


@pytest.mark.parametrize(
    ("listed", "spoken"),
    [
        ("3801", "thirty-eight oh one"),
        ("Engine 204", "Engine two-oh-four"),
        ("Engine 118", "Engine one hundred and eighteen"),
        ("Florian 1/46/1", "Florian eins sechsundvierzig eins"),
        ("Trupp 2", "Trupp zwo"),
        ("Gruppenführer", "Gruppenfuehrer"),
        ("Medic twenty-two", "Medic 22"),
    ],
)
def test_number_spellings_match(model, listed, spoken):
    pipeline = Pipeline(model=model, roster=[Unit(id="X", names=(listed,))])
    assert pipeline.process({"speaker": spoken, "text": "copy"}).frames.speaker == "X"


def test_unlisted_unit_is_not_taken_for_a_similar_one(say):
    assert first(say("IC: Engine 1 from Command")).addressee == "Engine 1"
    assert first(say("IC: Ladder 2 from Command")).addressee == "Ladder 2"


def test_speaker_role_comes_from_the_roster_or_the_title(say):
    assert say("IC: copy").frames.speaker_role == "MC"
    assert say("E2: copy").frames.speaker_role == "OPERATOR"
    assert say("Zugführer: verstanden").frames.speaker_role == "TL"
    assert say("Drehleiter: verstanden").frames.speaker_role == "OPERATOR"


def test_missing_speaker_comes_from_the_call_up_or_stays_null(say):
    named = say("?: Command from Engine 2").frames
    assert (named.speaker, named.speaker_source) == ("E2", "callsign")
    unnamed = say("?: go ahead").frames
    assert (unnamed.speaker, unnamed.speaker_source, unnamed.speaker_role) == (None, None, None)


def test_names_are_learned_from_call_ups(model):
    pipeline = Pipeline(model=model)
    pipeline.process({"speaker": "r7", "text": "Command from Engine 5"})
    answer = pipeline.process({"speaker": "r1", "text": "Go ahead"})
    assert answer.frames.learned == {"Command": "r1"}
    assert (
        first(pipeline.process({"speaker": "r1", "text": "Engine Five, check the roof"})).addressee
        == "r7"
    )
    assert (
        first(pipeline.process({"speaker": "r9", "text": "Command from Ladder 3"})).addressee
        == "r1"
    )


def test_reply_is_addressed_to_the_other_party(say):
    assert first(say("IC: Engine 2, check the basement", "E2: copy")).addressee == "IC"


def test_broadcast(say):
    assert first(say("IC: All units, be advised the power is off")).addressee == "ALL"


def test_turn_is_cut_into_utterances_with_their_own_acts(say):
    result = say(
        "E2: Command, Engine 2, the fire is out",
        "IC: Copy, fire is out. How much air do you have?",
    )
    assert [u.act for u in result.frames.utterances] == ["Affirmative", "Question"]


def test_german_order_has_its_public_class_and_slots(say):
    text = "Angriffstrupp zur Brandbekämpfung mit dem C-Rohr über die Treppe vor"
    utterance = first(say(f"IC: {text}"))
    assert (utterance.act, utterance.tradr_act) == ("Request", "Einsatzbefehl")
    slots = {slot.slot: slot.text for slot in utterance.slots}
    assert slots["Einheit"] == "Angriffstrupp"
    assert slots["Mittel"] == "mit dem C-Rohr"
    assert slots["Auftrag"] == "zur Brandbekämpfung"


def test_channels_have_their_own_context(model):
    def reply(*between):
        pipeline = Pipeline(model=model)
        pipeline.process({"speaker": "a", "channel": "1", "text": "Engine 2, check the roof"})
        for text in between:
            pipeline.process({"speaker": "c", "channel": "2", "text": text})
        return pipeline.process({"speaker": "b", "channel": "1", "text": "yes"}).frames.utterances

    assert reply() == reply("is the gas off?", "anyone there?")


def test_roster_record_changes_the_roster(pipeline, say):
    pipeline.process(Roster(units=(Unit(id="T7", names=("Tower 7",)),)))
    assert first(say("IC: Tower Seven from Command")).addressee == "T7"
