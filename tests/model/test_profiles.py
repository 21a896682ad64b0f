import pytest
from support import DEMO, demo_turns, jsonl, records, streamproc

from streamproc import Model, ModelError, Pipeline

PROSE = "The company sold the old ship to a Greek buyer in 1998."


@pytest.fixture(scope="module")
def framenet_model():
    return Model(device="cpu", profile="framenet")


def parsed(model, text):
    turn = Pipeline(model=model).process(text).frames
    frames = (frame for utterance in turn.utterances for frame in utterance.frames)
    return {f.target.text: (f.frame, {r.role: r.text for r in f.roles}) for f in frames}


def test_framenet_profile_has_every_frame(framenet_model):
    assert len(framenet_model.labels.framenet) == 1221


def test_framenet_profile_parses_prose(framenet_model):
    found = parsed(framenet_model, PROSE)
    assert found["sold"] == (
        "Commerce_sell",
        {
            "Seller": "The company",
            "Goods": "the old ship",
            "Buyer": "to a Greek buyer",
            "Time": "in 1998",
        },
    )
    assert found["ship"][0] == "Vehicle"
    assert found["ship"][1]["Vehicle"] == "ship"


def test_irregular_forms_and_particle_verbs_are_found(framenet_model):
    assert parsed(framenet_model, "She bought a car.")["bought"][0] == "Commerce_buy"
    assert parsed(framenet_model, "The war broke out in May.")["broke"][0] == "Process_start"


@pytest.mark.parametrize("text", ["", "ship", "?!", "火 🔥", PROSE * 40])
def test_framenet_offsets_hold_for_any_text(framenet_model, text):
    turn = Pipeline(model=framenet_model).process({"text": text or "[inaudible]"}).frames
    for utterance in turn.utterances:
        for words in (part for f in utterance.frames for part in (f.target, *f.roles)):
            assert utterance.start <= words.start < words.end <= utterance.end
            assert turn.text[words.start : words.end] == words.text


def test_events_are_the_same_under_either_profile():
    events = streamproc("run", DEMO).stdout
    assert '"mayday"' in events
    assert streamproc("run", DEMO, "--profile", "framenet").stdout == events


def test_framenet_records_keep_the_radio_frames():
    turns = jsonl(*demo_turns()[:6])
    radio, framenet = (
        [u for turn in records(done.stdout) for u in turn["utterances"]]
        for profile in ("radio", "framenet")
        if (done := streamproc("run", "-", "--emit", "frames", "--profile", profile, stdin=turns))
    )
    assert [u["radio_frames"] for u in framenet] == [u["frames"] for u in radio]
    assert [u["frames"] for u in framenet] != [u["frames"] for u in radio]


def test_unknown_profile_is_refused():
    with pytest.raises(ModelError, match="radio, framenet"):
        Pipeline(profile="propbank")


@pytest.fixture
def spacy():
    return pytest.importorskip("spacy", reason="needs the `spacy` extra")


def test_spacy_component_gives_frames_and_roles(spacy):
    nlp = spacy.blank("en")
    nlp.add_pipe("streamproc")
    found, empty = nlp.pipe(["We found one adult in the back bedroom", ""])
    (target,) = found.spans["frames"]
    assert (target.text, target.label_) == ("found", "Locating")
    roles = {(span.label_, span.text) for span in found.spans["roles"] if span.id == target.id}
    assert ("Sought_entity", "one adult") in roles
    assert found._.frames[0]["target"] == {"start": 3, "end": 8, "text": "found"}
    assert empty._.frames == []


def test_spacy_pipeline_and_its_docs_can_be_saved(spacy, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("streamproc", config={"profile": "framenet"})
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(PROSE)
    stored = spacy.tokens.DocBin(docs=[doc], store_user_data=True).to_bytes()
    (again,) = spacy.tokens.DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab)
    assert "Commerce_sell" in [span.label_ for span in again.spans["frames"]]
    assert [frame["frame"] for frame in again._.frames] == [s.label_ for s in doc.spans["frames"]]
