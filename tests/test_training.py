import importlib.util
import json
import zlib

import pytest
from support import DEMO, ROOT, demo_turns, jsonl, records, streamproc

WRITTEN = ROOT / "corpus" / "written"


def scores(*args):
    done = streamproc("eval", "--json", *args)
    return {line["turns"]: line["scores"] for line in records(done.stdout)}


def test_bundled_model_keeps_its_scores():
    scored = scores(WRITTEN / "dev")
    for name, floor in {"frame": 76, "role": 62, "act": 88, "event": 78}.items():
        assert scored["single"][name] >= floor
        assert scored["joined"][name] >= floor - 3


def test_bundled_model_fits_the_package(model):
    assert sum(file.stat().st_size for file in model.folder.iterdir()) <= 40_000_000


def test_eval_counts_only_exact_matches(tmp_path):
    def line(number, end):
        roles = [{"role": "Perceiver", "span": [0, 2]}, {"role": "Sought_entity", "span": [9, end]}]
        frames = [{"frame": "Locating", "target": [3, 8], "roles": roles}]
        return {"id": number, "text": "we found one adult", "act": "Inform", "frames": frames}

    file = tmp_path / "labels.jsonl"
    file.write_bytes(jsonl({"dialogue": "d"}, line(1, 18), line(2, 12)))
    scored = scores(file)["single"]
    assert (scored["frame"], scored["role"]) == (100, 75)


def test_label_file_faults_name_their_line(tmp_path):
    file = tmp_path / "labels.jsonl"
    bad = {"id": 1, "text": "ja", "act": "Confirm", "callsigns": [{"kind": "to", "span": [0, 9]}]}
    file.write_bytes(jsonl({"dialogue": "d"}, bad))
    done = streamproc("eval", file)
    assert done.returncode == 2
    assert "labels.jsonl, line 2: the span [0, 9]" in done.stderr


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


@pytest.fixture
def small_encoder(model, tmp_path):
    """A one-layer BERT with random weights, in the hub's layout."""
    if not importlib.util.find_spec("torch"):
        pytest.skip("training needs the `train` extra: make .venv/.train")
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    vocabulary = json.loads((model.folder / "vocabulary.json").read_bytes())
    width, layer = 64, "encoder.layer.0"
    tables = {"word": len(vocabulary), "position": 512, "token_type": 2}
    weights = {
        f"embeddings.{n}_embeddings.weight": torch.randn(rows, width) for n, rows in tables.items()
    }
    linears = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*linears, "attention.output.dense", "intermediate.dense", "output.dense"):
        weights[f"{layer}.{name}.weight"] = torch.randn(width, width) * 0.05
        weights[f"{layer}.{name}.bias"] = torch.randn(width) * 0.01
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"] = 1 + torch.randn(width) * 0.01
        weights[f"{name}.LayerNorm.bias"] = torch.randn(width) * 0.01
    config = {
        "model_type": "bert",
        "hidden_size": width,
        "intermediate_size": width,
        "num_attention_heads": 2,
        "num_hidden_layers": 1,
        "max_position_embeddings": 512,
        "layer_norm_eps": 1e-12,
    }
    folder = tmp_path / "encoder"
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(
        json.dumps({"model": {"unk_id": 3, "vocab": vocabulary}})
    )
    return folder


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
