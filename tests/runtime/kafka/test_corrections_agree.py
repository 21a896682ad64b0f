from support import at, streamproc

from streamproc import Pipeline, to_dict
from streamproc.records.events import event_id


def test_amendment_and_undo_give_the_records_of_an_embedded_run(deployment, model):
    said = {"mission": "m", "speaker": "E2", "time": at(0).isoformat()}
    fix = {"kind": "correction", "mission": "m", "by": "Safety", "time": at(9).isoformat()}
    log = [
        {"kind": "settings", "mission": "m", "id": "0", "timezone": "Europe/Berlin"},
        said | {"id": "1", "text": "We found one adult in the kitchen"},
        said | {"id": "2", "text": "Mayday mayday, I am trapped"},
        fix | {"id": "3", "action": "amend", "turn": "1", "text": "We found three adults"},
        fix | {"id": "4", "action": "amend", "turn": "2", "speaker": "L1"},
        fix | {"id": "5", "action": "undo", "event": event_id("m", "3", 0)},
        fix | {"id": "6", "action": "amend", "turn": "1", "speaker": "E4"},
    ]
    deployment.worker()
    deployment.feed(log)
    pipeline = Pipeline(model=model)
    events = [to_dict(event) for result in pipeline.process_many(log) for event in result.events]
    deployment.settle()
    assert deployment.tail("events") == events
    assert deployment.tail("state")[-1] == to_dict(pipeline.state("m"))
    document = streamproc("export", "--document", "ics309.csv", *deployment.flags).stdout
    assert "11:00:00 CET,E4," in document
