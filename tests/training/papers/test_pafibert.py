import json
import shutil
from collections import Counter

import pytest
from support import ROOT, jsonl, streamproc

from streamproc.cli.main import main

pytest.importorskip("imblearn", reason="the experiments need the `train` extra")

import numpy as np
import spacy
import torch

from streamproc.model.pieces import UnigramVocabulary
from streamproc.training.data.framenet import FrameNet, LexicalUnit
from streamproc.training.papers.pafibert import sentences
from streamproc.training.papers.pafibert.batches import Batcher
from streamproc.training.papers.pafibert.lexicon import allowed_frames
from streamproc.training.papers.pafibert.measures import measure
from streamproc.training.papers.pafibert.networks import WindowAttention
from streamproc.training.papers.pafibert.sampling import framenet_pool, sample
from streamproc.training.papers.pafibert.sentences import Fold, Sentence, Target
from streamproc.training.papers.pafibert.tagging import tagged

FILES = [ROOT / f"corpus/written/train/en-robot-{n}.jsonl.gz" for n in (1, 2, 3, 4, 6, 7)]
# Each letter is a piece.
LETTERS = UnigramVocabulary([(piece, -1.0) for piece in ["<s>", "<p>", "</s>", "<u>", *"▁abcd"]])


def said(text, *frames):
    return Sentence(text, tuple(Target(n, n, frame) for n, frame in enumerate(frames)))


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "NOUN"})
    ruler.add([[{"LOWER": {"IN": ["go", "going", "went"]}}]], {"POS": "VERB", "LEMMA": "go"})
    nlp.to_disk(folder := tmp_path_factory.mktemp("tagger"))
    return folder


@pytest.fixture(scope="module")
def quick(small_encoder):
    settings = ["--folds", 2, "--epochs", 5, "--rate", 6e-3, "--batch", 16]
    return ["experiment", "pafibert", *FILES, "--encoder", small_encoder, *settings]


@pytest.fixture(scope="module")
def finished(quick, small_framenet, tagger, tmp_path_factory):
    out = tmp_path_factory.mktemp("folds")
    done = streamproc(
        *quick,
        *("--out", out, "--json", "--framenet", small_framenet, "--spacy", tagger),
        *("--features", "pos,subword", "--features", "act,role", "--variant-folds", 1),
        *("--sampling", "blind", "--sampling", "balancing", "--sampling", "equal", "--share", 0.5),
        *("--filter", "training", "--filter", "framenet"),
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return out, json.loads(done.stdout)


@pytest.fixture
def rows(finished):
    return {row["name"]: row for row in finished[1]["rows"]}


def test_knowing_the_target_beats_the_baseline(rows):
    iba = {name: row["mean"]["iba_weighted"] for name, row in rows.items()}
    for name in ("pafibert", "ours", "pafibert+pos+subword", "pafibert+role+act"):
        assert iba[name] > iba["baseline"] + 8


def test_gain_is_over_pafibert_on_the_same_folds(rows):
    (fold,) = rows["pafibert+role+act"]["folds"]
    reference = rows["pafibert"]["folds"][0]["figures"]["iba"]
    assert fold["figures"]["iba_gain"] == pytest.approx(fold["figures"]["iba"] - reference)


def test_each_target_is_scored_once_but_framenet_only_on_its_own_frames(finished, rows):
    scored = {name: sum(fold["targets"] for fold in row["folds"]) for name, row in rows.items()}
    assert (
        scored["baseline"] == scored["pafibert+filter:training"] == finished[1]["data"]["targets"]
    )
    counts = sum((Counter(fold["radio"]) for fold in rows["pafibert"]["folds"]), Counter())
    assert min(counts.values()) >= 5
    fold = rows["framenet"]["folds"][0]
    assert not fold["radio"]
    assert scored["framenet"] == sum(counts[frame] for frame in fold["framenet"]) > 0


def test_sampling_draws_only_frames_of_the_radio_by_its_rule(rows):
    pool = rows["framenet"]["folds"][0]["framenet"]
    assert "Motion" in pool and "Vehicle" not in pool
    blind, balancing, equal = (
        rows[f"pafibert+{name}"]["folds"][0] for name in ("blind", "balancing", "equal")
    )
    own = equal["radio"]
    assert sum(blind["framenet"].values()) == round(sum(pool.values()) / 2)
    for frame, available in pool.items():
        room = max(own.values()) - own[frame]
        assert balancing["framenet"].get(frame, 0) == min(available, room)
        assert equal["framenet"].get(frame, 0) == min(available, room, own[frame])


def test_only_what_is_missing_is_trained_again(quick, finished, rows, tmp_path, capsys):
    out = shutil.copytree(finished[0], tmp_path / "out")
    (lost,) = out.glob("baseline-fold2-*")
    lost.unlink()
    before = {file: file.stat().st_mtime_ns for file in out.iterdir()}
    assert main([*map(str, quick), "--out", str(out)]) == 0
    assert {f for f in out.iterdir() if before.get(f) != f.stat().st_mtime_ns} == {lost}
    table = {line.split()[0]: line for line in capsys.readouterr().out.splitlines()}
    assert f" {rows['pafibert']['mean']['iba']:.1f} ±" in table["pafibert"]

    assert main([*map(str, quick), "--out", str(out), "--model", "pafibert", "--epochs", "1"]) == 0
    assert len(list(out.glob("pafibert-fold*"))) == 4

    lost.write_bytes(b"cut")
    assert main([*map(str, quick), "--out", str(out)]) == 2
    assert f"{lost} is damaged" in capsys.readouterr().err


def test_no_text_is_on_both_sides_of_a_fold():
    radio = list(sentences.radio_sentences(sentences.read_all(FILES)))
    distinct = sentences.without_duplicates(radio + radio)
    folds = sentences.split(distinct, 5, 0)
    assert Counter(s for fold in folds for s in fold.test) == Counter(distinct)
    for fold in folds:
        assert not {s.text for s in fold.train} & {s.text for s in fold.test}
    assert len(sentences.without_duplicates([said("Go on.", "A"), said("go on", "A")])) == 1


def test_balancing_and_equal_sampling_with_a_large_pool():
    radio = [said("a", frame) for frame in "A" * 10 + "B" * 7 + "C" * 2]
    pool = [said(f"word{n}", frame) for frame in "ABCD" for n in range(20)]
    for name, counts in (("balancing", {"B": 3, "C": 8}), ("equal", {"B": 3, "C": 2})):
        drawn = sample(pool, radio, name, 1, 0)
        assert Counter(sentences.frames_of(set(drawn))) == counts


def test_framenet_sentences_are_cropped_around_the_target(small_framenet):
    pool = framenet_pool(FrameNet(small_framenet), {"Motion"}, 1)
    assert {(len(s.words), s.words[s.targets[0].first]) for s in pool} == {(3, "went")}


def test_lexicon_holds_lemmas_and_nothing_of_the_test_fold(tagger):
    train, *test = tagged([said("go", "A"), said("Went fly run", "B", "B", "B")], str(tagger))
    allowed = allowed_frames(Fold([train], test), "AB", [LexicalUnit("1", "run.v", "B", 0)])
    assert allowed.tolist() == [[True, False], [True, True], [False, True]]


def test_attention_reads_the_window_and_no_other_sentence():
    radio = [Sentence("a b c d a", (Target(2, 2, "A"),)), Sentence("ab", (Target(0, 0, "A"),))]
    batch = Batcher(LETTERS, 512, "AB", radio)(radio)
    pieces = (torch.randn(len(batch.packed[0]), 8) / 10).requires_grad_()
    scores = WindowAttention(8, 2, 3, {}).eval()(pieces, batch)
    read = [
        torch.autograd.grad(row[0], pieces, retain_graph=True)[0].any(1).nonzero()[:, 0].tolist()
        for row in scores
    ]
    assert read == [list(range(2, 10)), list(range(12, 17))]


def test_features_sit_on_the_right_pieces_and_change_the_scores():
    radio = [Sentence("ab c", (Target(1, 1, "A"),), "TL", "Inform", ("NOUN", "VERB"))]
    batcher = Batcher(LETTERS, 512, "AB", radio)
    batch = batcher(radio)
    assert batch.piece_features["pos"][:7].tolist() == [0, 1, 1, 1, 2, 2, 0]
    assert batch.piece_features["subword"][:7].tolist() == [0, 0, 1, 1, 0, 1, 0]
    pieces = torch.randn(len(batch.packed[0]), 8)
    for name, values in (batch.piece_features | batch.target_features).items():
        head = WindowAttention(8, 2, 10, {name: batcher.feature_values[name]}).eval()
        before = head(pieces, batch)
        values.zero_()
        assert not torch.equal(head(pieces, batch), before)


def test_measures_match_a_worked_example():
    figures = measure(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1]))
    # Recall and specificity are 2/3 and 1 for the first frame, and 1 and 2/3 for the second.
    first, second = 100 * (1 - 0.1 / 3) * 2 / 3, 100 * (1 + 0.1 / 3) * 2 / 3
    assert figures["iba"] == pytest.approx((first + second) / 2)
    assert figures["iba_weighted"] == pytest.approx((3 * first + second) / 4)
    assert (figures["precision"], figures["recall"]) == pytest.approx((75, 250 / 3))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--features pos", "needs --spacy"),
        ("--spacy no_such_pipeline", "neither an installed spaCy pipeline"),
        ("--spacy blank:en", "gives no parts of speech"),
        ("--sampling equal", "need --framenet"),
        ("--framenet .", "is not FrameNet's folder"),
        ("--folds 1", "at least 2"),
        ("--folds 1000", "too few for 1000 folds"),
        ("--min-examples 1000", "need two frames"),
    ],
)
def test_bad_options_name_their_cause(quick, options, cause, tmp_path, capsys):
    assert main([*map(str, quick), "--out", str(tmp_path), *options.split()]) == 2
    assert cause in capsys.readouterr().err


def test_utterance_longer_than_the_encoder_is_named(quick, tmp_path, capsys):
    long = {"id": 0, "text": "go " * 600, "frames": [{"frame": "Motion", "target": [0, 2]}]}
    (file := tmp_path / "long.jsonl").write_bytes(jsonl({"dialogue": "long"}, long))
    assert main([*map(str, [*quick[:2], file, *quick[2:]]), "--out", str(tmp_path)]) == 2
    assert "begins 'go go go" in capsys.readouterr().err
