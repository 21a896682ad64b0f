import pytest
from support import ROOT, jsonl, records, streamproc

WRITTEN = ROOT / "corpus" / "written"


def reports(*args):
    done = streamproc("eval", "--json", *args)
    assert done.returncode == 0, done.stderr
    return {line["turns"]: line for line in records(done.stdout)}


def scores(*args):
    return {turns: report["scores"] for turns, report in reports(*args).items()}


def test_bundled_model_keeps_its_scores():
    scored = scores(WRITTEN / "dev")
    for name, floor in {"frame": 76, "role": 62, "act": 88, "event": 78}.items():
        assert scored["single"][name] >= floor
        assert scored["joined"][name] >= floor - 3


def test_eval_counts_only_exact_matches(tmp_path):
    def line(number, end):
        roles = [{"role": "Perceiver", "span": [0, 2]}, {"role": "Sought_entity", "span": [9, end]}]
        frames = [{"frame": "Locating", "target": [3, 8], "roles": roles}]
        return {"id": number, "text": "we found one adult", "act": "Inform", "frames": frames}

    file = tmp_path / "labels.jsonl"
    file.write_bytes(jsonl({"dialogue": "d"}, line(1, 18), line(2, 12)))
    scored = scores(file)["single"]
    assert (scored["frame"], scored["role"]) == (100, 75)


def test_calibration_error_is_the_gap_between_confidence_and_share_right(tmp_path, pipeline):
    text = "we found one adult"
    result = pipeline.process(text)
    (frame,), (event,) = result.frames.utterances[0].frames, result.events
    right = {"frames": [{"frame": "Locating", "target": [3, 8]}], "events": [{"type": event.type}]}
    for name, labels in {"a": right, "b": {}, "c": {}, "d": {}}.items():
        line = {"id": 1, "text": text, "act": "Inform"} | labels
        (tmp_path / f"{name}.jsonl").write_bytes(jsonl({"dialogue": name}, line))
    assert reports(tmp_path)["single"]["calibration_error"] == pytest.approx(
        {"frame": frame.confidence - 0.25, "event": event.confidence - 0.25}, abs=0.002
    )


def test_utterance_without_an_act_is_scored_for_frames_alone(tmp_path):
    roles = [{"role": "Perceiver", "span": [0, 2]}, {"role": "Sought_entity", "span": [9, 18]}]
    frames = [{"frame": "Locating", "target": [3, 8], "roles": roles}]
    file = tmp_path / "labels.jsonl"
    file.write_bytes(
        jsonl(
            {"dialogue": "d"},
            {"id": 1, "speaker": "E2", "text": "we found one adult", "frames": frames},
            {"id": 2, "speaker": "E2", "text": "search the attic", "slots": []},
        )
    )
    exact = {"frame": 100, "role": 100}
    assert scores(file) == {"single": exact, "joined": exact}
