import pytest
from handling import Topics
from support import demo_turns


@pytest.mark.parametrize(("shares_passes", "passes"), [(True, 1), (False, 2)])
def test_encoder_runs_again_only_if_the_stages_are_apart(model, monkeypatch, shares_passes, passes):
    encoded, words = [], model.backend.words
    monkeypatch.setattr(model.backend, "words", lambda own: encoded.extend(own) or words(own))
    topics = Topics()
    topics.feed([{"text": turn["text"]} for turn in demo_turns()[:12]])
    topics.work(model, shares_passes=shares_passes)
    assert len(topics["frames"]) == 12
    assert len(encoded) == 12 * passes
