import gzip
import re
import shutil
import subprocess
import zlib

import pytest
from support import COMMAND, DEMO, ROOT, corpus_turns, demo_turns, jsonl, records, streamproc
from tokenizers import BertWordPieceTokenizer

from streamproc.cli.main import main
from streamproc.training.data.framenet import FrameNet
from streamproc.training.data.label_files import label_files, label_text

WRITTEN = ROOT / "corpus" / "written"
LABELS = WRITTEN / "train" / "en-fire-1.jsonl.gz"


def run_here(*args):
    """A new process would spend seconds on importing torch and transformers."""
    return main(list(map(str, args)))


def scores(*args):
    done = streamproc("eval", "--json", *args)
    return {line["turns"]: line["scores"] for line in records(done.stdout)}


def test_bundled_model_fits_the_package(model):
    assert sum(file.stat().st_size for file in model.folder.iterdir()) <= 40_000_000


def test_demo_is_in_no_training_set():
    files = label_files(WRITTEN.parent, "*/*")
    trained = {u.get("text") for file in files for u in records(label_text(file))}
    assert not [t for t in demo_turns() if len(t["text"].split()) > 5 and t["text"] in trained]


def test_corpus_holds_no_public_text():
    files = [f for source in ("tradr", "multicat") for f in (ROOT / "corpus" / source).glob("*/*")]
    assert len(files) == 30
    assert not any("text" in line for file in files for line in records(label_text(file)))


def test_corpus_joins_labels_to_the_right_rows_only(tmp_path):
    labels = tmp_path / "corpus" / "tradr" / "train" / "tradr-1.jsonl.gz"
    labels.parent.mkdir(parents=True)
    label = {"id": 1, "act": "Contact", "crc32": zlib.crc32("UAV hört".encode())}
    labels.write_bytes(gzip.compress(jsonl({"dialogue": "tradr-1"}, label)))

    def join(rows):
        for split in ("train", "dev"):
            (tmp_path / f"acts-{split}.csv").write_text("id,tokens\n" + rows, encoding="utf-8")
        return streamproc(
            "corpus", tmp_path / "corpus", "--tradr", tmp_path, "--out", tmp_path / "out"
        )

    assert "not the one that was labelled" in join("0,UAV hört\n1,ja\n").stderr
    assert join("0,ja\n1,UAV hört\n").returncode == 0
    joined = records((tmp_path / "out/tradr/train/tradr-1.jsonl").read_text(encoding="utf-8"))
    assert joined[1] == {"id": 1, "act": "Contact", "text": "UAV hört"}
    assert join("0,ja\n1,UAV hört\n").returncode == 0
    (corrected := tmp_path / "out/tradr/train/tradr-1.jsonl").write_text("corrected")
    assert "may hold corrections" in join("0,ja\n1,UAV hört\n").stderr
    assert corrected.read_text() == "corrected"


@pytest.fixture(scope="module")
def trained(small_encoder, small_framenet, tmp_path_factory):
    """On an encoder with word pieces of another kind than the bundled model's."""
    encoder = shutil.copytree(small_encoder, tmp_path_factory.mktemp("hub") / "encoder")
    texts = [turn["text"] for turn in corpus_turns("train/en-fire-1.jsonl.gz")]
    texts += [sentence.text for sentence in FrameNet(small_framenet).full_text("train")]
    # Listed and not trained: the trainer's pieces differ from run to run.
    words = sorted(set(re.findall(r"\w+|\S", " ".join(texts).lower())))
    letters = [mark + letter for mark in ("", "##") for letter in sorted(set("".join(words)))]
    listed = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *words])
    pieces = {piece: number for number, piece in enumerate(listed)}
    BertWordPieceTokenizer(pieces).save(str(encoder / "tokenizer.json"))
    out, labels = tmp_path_factory.mktemp("trained"), encoder.parent / "labels.jsonl"
    labels.write_bytes(jsonl(*records(label_text(LABELS))[:41]))
    command = ("train", *[labels] * 3, "--out", out, "--encoder", encoder, "--epochs", 70)
    command += ("--framenet", small_framenet)
    assert run_here(*command) == 0
    return command, out


def test_trained_model_learns_its_labels_and_runs(trained):
    (_, labels, *_), out = trained
    int8, exact = (scores(labels, "--model", folder)["single"] for folder in (out, out / "float"))
    assert exact["act"] > 70
    assert exact["frame"] > 35
    assert abs(int8["frame"] - exact["frame"]) < 5
    assert len(records(streamproc("run", DEMO, "--model", out, "--emit", "frames").stdout)) == len(
        demo_turns()
    )


def test_finished_model_is_never_overwritten(trained, capsys):
    command, out = trained
    before = (out / "manifest.json").read_bytes()
    assert run_here(*command) == 2
    assert "already holds a model" in capsys.readouterr().err
    assert (out / "manifest.json").read_bytes() == before


def test_training_goes_on_where_it_stopped(small_encoder, tmp_path, caplog):
    command = ("train", LABELS, "--out", tmp_path, "--encoder", small_encoder, "--epochs", "6")
    with subprocess.Popen([*COMMAND, *command], stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "epoch 1/6" in line)
        process.kill()
    assert run_here(*command) == 0
    assert "going on after epoch" in caplog.text
    assert [file.name for file in tmp_path.glob("*.safetensors")] == []


def test_trained_framenet_profile_is_scored_on_unseen_documents(trained, small_framenet):
    done = streamproc("eval", small_framenet, "--split", "test", "--model", trained[1], "--json")
    (scored,) = records(done.stdout)
    assert scored["counts"]["target"]["gold"] == 18
    assert scored["scores"]["target"] > 90
    assert scored["scores"]["role_given_frame"] > 80


def test_framenet_training_text_repeats_no_test_sentence(small_framenet):
    framenet = FrameNet(small_framenet)
    held_apart = {s.text for split in ("dev", "test") for s in framenet.full_text(split)}
    training = framenet.full_text("train") + framenet.exemplars(lambda _: 99)
    assert 60 < len(training) < 72 + 5 * 12
    assert held_apart.isdisjoint(sentence.text for sentence in training)
