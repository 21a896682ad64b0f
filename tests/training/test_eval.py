import shutil

import pytest
from support import ROOT, jsonl, records, streamproc

from streamproc import Pipeline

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


def test_calibration_error_is_the_gap_between_confidence_and_share_right(tmp_path, model):
    text = "we found one adult"
    result = Pipeline(model=model).process(text)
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


def label_file(folder, *lines, lang="en"):
    numbered = ({"id": number} | line for number, line in enumerate(lines))
    (file := folder / "labels.jsonl").write_bytes(jsonl({"dialogue": "d", "lang": lang}, *numbered))
    return file


def found(frame="Locating", role="Sought_entity", **labels):
    roles = [{"role": "Perceiver", "span": "we"}, {"role": role, "span": "one adult"}]
    frames = [{"frame": frame, "target": "found", "roles": roles}]
    return {"text": "we found one adult", "frames": frames} | labels


def test_scores_by_label_and_confusions(tmp_path):
    file = label_file(
        tmp_path,
        found(act="Question", events=[{"type": "finding.fire"}]),
        found(frame="Seeking"),
        found(frame="Seeking"),
        found(role="Location"),
    )
    report = reports(file, "--by-label")["single"]
    labels = report["by_label"]
    counts = {"right": 2, "found": 4, "gold": 2}
    assert labels["frame"]["Locating"] == {"precision": 50, "recall": 100, "f1": 66.67} | counts
    assert labels["role"]["Locating.Sought_entity"]["precision"] == 25
    assert labels["act"]["Question"]["recall"] == labels["event"]["finding.fire"]["recall"] == 0
    assert {
        kind: [[*p.values()] for p in pairs] for kind, pairs in report["confusions"].items()
    } == {
        "frame": [["Seeking", "Locating", 2]],
        "role": [["Locating.Location", "Locating.Sought_entity", 1]],
        "act": [["Question", "Inform", 1]],
        "event": [["finding.fire", "finding.victim", 1]],
    }
    rows = [line.split() for line in streamproc("eval", file, "--by-label").stdout.splitlines()]
    assert ["Locating", "50.0", "100.0", "66.7", "2"] in rows
    assert ["2", "frame", "Seeking", "->", "Locating"] in rows


def test_mcnemar_counts_where_only_one_model_is_right(tmp_path, model):
    # The same weights under swapped names: wherever ours says Locating, the other says Seeking.
    other = shutil.copytree(model.folder, tmp_path / "other")
    manifest = (other / "manifest.json").read_text()
    swapped = [part.replace('"Seeking"', '"Locating"') for part in manifest.split('"Locating"')]
    (other / "manifest.json").write_text('"Seeking"'.join(swapped))
    lines = [found()] * 7 + [found(frame="Seeking"), found(frame="Motion", act="Inform")]
    file = label_file(tmp_path, *lines)
    against = reports(file, "--against", other)["single"]["against"]
    # Twice the chance of at most one head in eight tosses.
    expected = {"score": 11.11, "only_model_right": 7, "only_other_right": 1, "p": 2 * 9 / 256}
    assert against["frame"] == expected
    assert (against["act"]["only_model_right"], against["act"]["p"]) == (0, 1)
    assert against["role"]["only_model_right"] > against["role"]["only_other_right"]
    printed = streamproc("eval", file, "--model", other, "--against", "bundled").stdout
    assert ["frame", "11.1", "77.8", "1", "7", "0.07"] in map(str.split, printed.splitlines())


def test_noun_and_verb_targets_are_scored_apart(tmp_path):
    spacy = pytest.importorskip("spacy", reason="--by-pos needs the `spacy` extra")
    tagger = spacy.blank("en")
    ruler = tagger.add_pipe("attribute_ruler")
    for word, pos in {"found": "AUX", "adult": "NOUN", "copy": "VERB"}.items():
        ruler.add([[{"LOWER": word}]], {"POS": pos})
    tagger.to_disk(tmp_path / "tagger")
    line = found(role="Location")
    line["frames"].append({"frame": "People_by_age", "target": "adult"})
    copy = {"text": "copy", "frames": [{"frame": "Communication_by_protocol", "target": "copy"}]}
    file = label_file(tmp_path, line, copy, lang="nl")
    assert "give --tagger nl=NAME" in streamproc("eval", file, "--by-pos").stderr
    flags = ("--by-pos", "--tagger", f"nl={tmp_path / 'tagger'}")
    classes = reports(file, *flags)["single"]["by_pos"]
    assert {
        (pos, kind): (row["f1"], row["gold"])
        for pos, kinds in classes.items()
        for kind, row in kinds.items()
        if row["gold"]
    } == {("noun", "frame"): (0, 1), ("verb", "frame"): (100, 1), ("verb", "role"): (50, 2)}
