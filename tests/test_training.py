import zlib

from support import DEMO, ROOT, demo_turns, jsonl, records, streamproc

WRITTEN = ROOT / "corpus" / "written"


def scores(*args):
    done = streamproc("eval", "--json", *args)
    return {line["turns"]: line["scores"] for line in records(done.stdout)}


def test_bundled_model_fits_the_package(model):
    assert sum(file.stat().st_size for file in model.folder.iterdir()) <= 40_000_000


def test_demo_is_in_no_training_set():
    trained = {u.get("text") for f in WRITTEN.glob("*/*.jsonl") for u in records(f.read_text())}
    assert not [t for t in demo_turns() if len(t["text"].split()) > 5 and t["text"] in trained]


def test_corpus_holds_no_public_text():
    files = [f for source in ("tradr", "multicat") for f in (ROOT / "corpus" / source).glob("*/*")]
    assert len(files) == 19
    assert not any("text" in line for file in files for line in records(file.read_text()))


def test_corpus_joins_labels_to_the_right_rows_only(tmp_path):
    labels = tmp_path / "corpus" / "tradr" / "train" / "tradr-1.jsonl"
    labels.parent.mkdir(parents=True)
    label = {"id": 1, "act": "Contact", "crc32": zlib.crc32("UAV hört".encode())}
    labels.write_bytes(jsonl({"dialogue": "tradr-1"}, label))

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


def test_trained_model_learns_its_labels_and_runs(small_encoder, tmp_path):
    labels, out = WRITTEN / "train" / "en-fire-1.jsonl", tmp_path / "model"
    command = ("train", labels, "--out", out, "--encoder", small_encoder, "--epochs", 80)
    assert streamproc(*command, timeout=300).returncode == 0
    int8, exact = (scores(labels, "--model", folder)["single"] for folder in (out, out / "float"))
    assert exact["act"] > 70
    assert exact["frame"] > 35
    assert abs(int8["frame"] - exact["frame"]) < 5
    assert len(records(streamproc("run", DEMO, "--model", out, "--emit", "frames").stdout)) == 27
    assert "going on after epoch 80" in streamproc(*command).stderr
