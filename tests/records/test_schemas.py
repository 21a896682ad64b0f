import jsonschema
import pytest
from support import DEMO_ROSTER, ROOT, demo_turns, validator

from streamproc import Pipeline, to_dict
from streamproc.contracts import documents


def test_schemas_are_those_of_the_code():
    committed = {path.name: path.read_text() for path in (ROOT / "schemas").iterdir()}
    assert committed == documents(), "run `make schemas`"


def test_records_follow_their_schemas(model):
    pipeline = Pipeline(model=model, roster=DEMO_ROSTER)
    turns, frames, events = map(validator, ("turn", "frames", "event"))
    for turn in demo_turns():
        turns.validate(turn)
        result = pipeline.process(turn)
        frames.validate(to_dict(result.frames))
        for event in result.events:
            events.validate(to_dict(event))
    validator("state").validate(to_dict(pipeline.state()))
    with pytest.raises(jsonschema.ValidationError):
        turns.validate({"speaker": "E2"})
