"""Label files, as `eval` reads them and `run --emit labels` writes them."""

import gzip

import pytest
from support import DEMO, DEMO_ROSTER, ROOT, demo_turns, jsonl, records, streamproc

from streamproc import InputError
from streamproc.training.data.corpus import read_dialogues
from streamproc.training.data.label_files import label_files, label_text

HEADER = {"dialogue": "d"}
TEXT = "we found one adult in the back of the house"


def said(number, **labels):
    return {"id": number, "text": TEXT, "act": "Inform"} | labels


def found(number, *roles, frame="Locating", target="found"):
    roles = [{"role": role, "span": span} for role, span in roles]
    return said(number, frames=[{"frame": frame, "target": target, "roles": roles}])


def faults(*paths):
    done = streamproc("eval", *paths)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr.splitlines()


def write(file, *lines):
    file.write_bytes(b"".join(x + b"\n" if isinstance(x, bytes) else jsonl(x) for x in lines))
    return file


def test_every_fault_of_every_file_is_named_once_with_its_line(tmp_path):
    cases = [
        (b'{"id": 1, "text": "we found"', "not valid JSON"),
        (said(2, evnts=[]), "'evnts' is not a field here: did you mean 'events'?"),
        ({"id": 3, "txt": TEXT, "act": "Inform"}, "did you mean 'text'?"),
        (said(4, frames=[{"frame": "Locating", "traget": "found"}]), "did you mean 'target'?"),
        (said(5, act="inform"), "'inform' is not a dialogue act: did you mean 'Inform'?"),
        (said(6, events=[{"type": "finding.victims"}]), "did you mean 'finding.victim'?"),
        (said(7, events=[{"type": "call", "span": "we"}]), "a call event takes no span"),
        (said(8, slots=[{"role": "Goal", "span": "house"}]), "'Goal' is not an order slot"),
        (said(9, tradr_act="Zusagen"), "did you mean 'Zusage'?"),
        (found(10, ("Perceiver", [40, 50])), "the span [40, 50] lies outside the text"),
        (found(11, ("Perceiver", [2, 3])), "the span [2, 3] holds no word"),
        (found(12, ("Perceiver", "we found")), "Perceiver overlaps the target at 'found'"),
        (found(13, ("Sought_entity", "one adult"), ("Place", "adult in")), "the role Place at"),
        (said(13), "the id 13 is already that of line 14"),
        (said(15, events=[{"type": "task.done", "ref": 16}]), "`ref` 16 is the id of no earlier"),
        (found(16, frame="locating"), "'locating' differs from 'Locating' only in letter case"),
        (found(17, ("perceiver", "we")), "'perceiver' differs from 'Perceiver'"),
        (found(18, target="the"), "'the' occurs 2 times in the text: give [22, 25] or [34, 37]"),
        (found(19, target="foun"), "only as part of a word"),
        (found(20, target="Found"), "only in another letter case"),
        (found(21, target="saw"), "'saw' is not in the text"),
        (found(22, target=[3]), "a span is [start, end] or words"),
        (said(23, act=None, events=[{"type": "call"}], frames=[]), "needs an `act`"),
        (said(24, act=None), "nothing is labelled"),
        (said(25, text=" "), "`text` is empty"),
        (HEADER, "a second header"),
    ]
    one = write(tmp_path / "one.jsonl", HEADER, *(line for line, _ in cases))
    two = write(tmp_path / "two.jsonl", b"", said(1, events=[{"type": "task.done", "ref": 7}]))
    expected = [(one, line, cause) for line, (_, cause) in enumerate(cases, 2)]
    expected += [(two, 2, "the header is missing"), (two, 2, "`ref` 7")]
    head, *listed = faults(one, two)
    assert head == f"streamproc: the label files have {len(expected)} faults"
    for fault, (file, line, cause) in zip(listed, expected, strict=True):
        assert fault.startswith(f"{file}, line {line}: ")
        assert cause in fault


def test_new_frame_has_one_spelling_across_files(tmp_path):
    write(tmp_path / "a.jsonl", HEADER, found(1, frame="Hose_laying"))
    write(tmp_path / "b.jsonl", HEADER, found(1, frame="Hose_Laying"))
    (fault,) = faults(tmp_path)[1:]
    assert "b.jsonl, line 2: the frame 'Hose_Laying' differs from 'Hose_laying'" in fault


def test_long_list_of_faults_is_cut(tmp_path):
    file = write(tmp_path / "a.jsonl", HEADER, *(said(n, act="Say") for n in range(100)))
    head, *listed = faults(file)
    assert "100 faults; these are the first 40" in head
    assert len(listed) == 40


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1: a label file needs a header line"),
        (b'[\n  {\n    "dialogue": "d"\n  }\n]', "line 1: not JSON Lines"),
        (jsonl(HEADER | {"units": [{"id": "E2", "role": "tl"}]}, said(1)), "did you mean 'TL'?"),
        (jsonl(HEADER), "line 1: no utterance follows"),
        (jsonl(HEADER) + '{"id": 1, "text": "hört"}'.encode("cp1252"), "line 2: not UTF-8"),
        (jsonl(HEADER, {"id": 1, "crc32": 1}, {"id": 2, "crc32": 2}), "`streamproc corpus`"),
        (jsonl(HEADER | {"units": [{"id": "E2"}] * 2}, said(1)), "line 1: the unit 'E2' is listed"),
    ],
)
def test_unusable_file_has_one_fault(tmp_path, content, cause):
    (file := tmp_path / "a.jsonl").write_bytes(content)
    (fault,) = faults(file)[1:]
    assert cause in fault


def test_spans_as_words_score_as_offsets_do(tmp_path):
    words = found(1, ("Perceiver", "we"), ("Sought_entity", "one adult")) | {"note": "sure"}
    offsets = found(1, ("Perceiver", [0, 2]), ("Sought_entity", [9, 18]), target=[3, 8])
    from_windows = b"\xef\xbb\xbf" + jsonl(HEADER, words).replace(b"\n", b"\r\n")
    files = write(tmp_path / "a.jsonl", from_windows), write(tmp_path / "b.jsonl", HEADER, offsets)
    a, _, b, _ = records(streamproc("eval", "--json", *files).stdout)
    assert a["counts"] == b["counts"]
    assert a["counts"]["role"]["right"] > 0


def test_lines_keep_their_order_unless_the_header_says_otherwise(tmp_path):
    write(tmp_path / "a.jsonl", HEADER, said(2), said(1))
    write(tmp_path / "b.jsonl", HEADER | {"order": "id"}, said(2), said(1))
    read = read_dialogues([tmp_path], "train")
    assert [[u.id for u in dialogue.utterances] for dialogue in read] == [[2, 1], [1, 2]]


def test_compressed_file_is_read_until_it_has_an_unpacked_copy(tmp_path):
    def ids():
        return [[u.id for u in d.utterances] for d in read_dialogues([tmp_path], "train")]

    (packed := tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(jsonl(HEADER, said(1))))
    assert ids() == [[1]]
    whole = packed.read_bytes()
    for damaged in (whole[:-9], whole[:10] + b"\xff" * 9, jsonl(HEADER, said(1))):
        packed.write_bytes(damaged)
        with pytest.raises(InputError, match=r"a\.jsonl\.gz: damaged"):
            ids()
    write(tmp_path / "a.jsonl", HEADER, said(2))
    assert ids() == [[2]]


def test_corpus_has_no_fault():
    files = [f for f in label_files(ROOT / "corpus", "*/*") if '"crc32"' not in label_text(f)]
    assert len(read_dialogues(files, "train")) == len(files) > 180


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    done = streamproc("run", DEMO, "--roster", DEMO_ROSTER, "--emit", "labels")
    assert done.returncode == 0
    return write(tmp_path_factory.mktemp("draft") / "draft.jsonl", done.stdout.encode())


def test_draft_is_least_confident_first_and_reads_back_in_spoken_order(draft):
    header, *lines = records(draft.read_text(encoding="utf-8"))
    confidences = [line["confidence"] for line in lines]
    assert confidences == sorted(confidences)
    assert confidences[0] < confidences[-1]
    assert "IC" in [unit["id"] for unit in header["units"]]
    (dialogue,) = read_dialogues([draft], "train")
    spoken = " ".join(turn["text"] for turn in demo_turns())
    assert " ".join(utterance.text for utterance in dialogue.utterances) == spoken


def test_uncorrected_draft_scores_about_100(draft):
    _, joined = records(streamproc("eval", "--json", draft).stdout)
    for name in ("frame", "role", "act", "event", "callsign"):
        assert joined["scores"][name] >= 95


def test_draft_gives_offsets_only_where_words_are_ambiguous():
    turns = jsonl({"text": "we found one adult"}, {"text": "we found a man and we found a dog"})
    _, *lines = records(streamproc("run", "-", "--emit", "labels", stdin=turns).stdout)
    lines.sort(key=lambda line: line["id"])
    targets = [f["target"] for line in lines for f in line["frames"] if f["frame"] == "Locating"]
    assert targets == ["found", [3, 8], [22, 27]]


def test_draft_confidence_counts_a_cue_that_gave_no_event(draft):
    turns = records(streamproc("run", DEMO, "--roster", DEMO_ROSTER, "--emit", "frames").stdout)
    utterances = [utterance for turn in turns for utterance in turn["utterances"]]
    lines = sorted(records(draft.read_text(encoding="utf-8"))[1:], key=lambda line: line["id"])
    near_misses = 0
    for line, utterance in zip(lines, utterances, strict=True):
        stated = {event["type"] for event in line["events"]}
        doubts = [
            round(1 - c["confidence"], 3) for c in utterance["cues"] if c["type"] not in stated
        ]
        assert line["confidence"] <= min(
            [1, *doubts, *(f["confidence"] for f in utterance["frames"])]
        )
        near_misses += line["confidence"] in doubts
    assert near_misses


def test_several_missions_need_a_folder_and_overwrite_nothing(tmp_path):
    turns = jsonl(
        {"mission": "a", "kind": "roster", "units": [{"id": "AT"}]},
        {"mission": "a", "text": "eine Person gefunden"},
        {"mission": "a", "text": "wir gehen", "final": False},
        {"mission": "../b", "text": "verstanden"},
    )
    command = ("run", "-", "--emit", "labels", "--lang", "de")
    assert "2 missions, and a label file holds one" in streamproc(*command, stdin=turns).stderr
    assert streamproc(*command, "--out", tmp_path, stdin=turns).returncode == 0
    read = read_dialogues([tmp_path], "train")
    assert [(d.name, d.lang, len(d.units), len(d.utterances)) for d in read] == [
        ("../b", "de", 0, 1),
        ("a", "de", 1, 1),
    ]
    (tmp_path / "a.jsonl").write_text("corrected")
    assert "may hold corrections" in streamproc(*command, "--out", tmp_path, stdin=turns).stderr
    assert (tmp_path / "a.jsonl").read_text() == "corrected"
