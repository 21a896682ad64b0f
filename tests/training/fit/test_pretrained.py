"""Our encoder and its export, against transformers' own output on small random models."""

import json
from dataclasses import asdict

import pytest
from support import ROOT
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from streamproc import Model
from streamproc.cli.main import main
from streamproc.errors import ModelError
from streamproc.model.folder import VOCABULARY, write_manifest

transformers = pytest.importorskip("transformers", reason="training needs the `train` extra")

import torch  # noqa: E402
from safetensors.torch import load_file, save_file  # noqa: E402

from streamproc.model.network import Network  # noqa: E402
from streamproc.training.data.inventory import labels_for  # noqa: E402
from streamproc.training.fit import pretrained  # noqa: E402
from streamproc.training.fit.export import export_graphs  # noqa: E402

WORDS = ["we", "found", "a", "man", "upstairs"]
TEXT_PIECES = ["▁zqxj", "▁the", "▁we", "▁found", "▁a", "▁man", "▁up", "stairs", "▁"]
XLM_R = ["<s>", "<pad>", "</s>", "<unk>"]
CAMEMBERT = ["<s>NOTUSED", "<pad>", "</s>NOTUSED", "<unk>", "<unk>NOTUSED", "<s>", "</s>"]
WIDTH = 32


def saved(folder, kind, specials=XLM_R, **settings):
    """With the head that it is pretrained with, as on the hub. Gives the bare model."""
    pieces = [*specials, *TEXT_PIECES]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    ends = [(piece, pieces.index(piece)) for piece in ("</s>", "<s>")]
    tokenizer.post_processor = processors.BertProcessing(*ends)
    tokenizer.save(str(folder / "tokenizer.json"))
    sizes = {"hidden_size": WIDTH, "embedding_size": WIDTH, "intermediate_size": 48}
    sizes |= {"hidden_dim": 48, "num_attention_heads": 2, "num_hidden_layers": 3}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(pieces), **sizes | settings)
    torch.manual_seed(0)
    source = transformers.AutoModelForMaskedLM.from_config(config).eval().requires_grad_(False)
    # Biases and norms start out alike, which would hide a mix-up.
    for weight in source.parameters():
        weight += torch.randn_like(weight) * 0.2
    source.save_pretrained(folder)
    return source.base_model


def layers_of(source, ids):
    return torch.cat(source(torch.tensor([ids]), output_hidden_states=True).hidden_states[1:])


def our_layers(encoder, ids):
    return torch.stack(
        encoder.eval().layer_outputs(torch.tensor(ids), torch.arange(len(ids)), None)
    )


@pytest.mark.parametrize(
    "kind", ["bert", "roberta", "xlm-roberta", "distilbert", "electra", "camembert"]
)
def test_encoder_and_export_give_what_transformers_gives(kind, tmp_path):
    source = saved(tmp_path, kind, CAMEMBERT if kind == "camembert" else XLM_R)
    encoder, vocabulary = pretrained.load_encoder(str(tmp_path), [])
    pieces = vocabulary.encode(WORDS)
    tokenizer = Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    assert pieces.ids == tokenizer.encode(" ".join(WORDS)).ids
    layers = layers_of(source, pieces.ids)
    torch.testing.assert_close(our_layers(encoder, pieces.ids), layers, atol=1e-4, rtol=0)

    network = Network(encoder.shape, labels_for([], None, []))
    network.encoder = encoder
    (out := tmp_path / "model").mkdir()
    export_graphs(network.eval(), out, None)
    (out / VOCABULARY).write_text(vocabulary.to_json(), encoding="utf-8")
    write_manifest(out, network.labels, asdict(encoder.shape), {})
    ((vectors, *_),) = Model(out, "cpu").backend.words([pieces])
    # A word is its first and last piece, in the top layer and in the one two thirds up.
    mixed = layers[2] + layers[1]
    words = torch.layer_norm(mixed[pieces.first] + mixed[pieces.last], [WIDTH])
    torch.testing.assert_close(torch.tensor(vectors), words, atol=1e-4, rtol=0)


def test_large_vocabulary_is_cut_to_the_texts_and_common_words(tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained, "_PIECES", 10)
    monkeypatch.setattr(pretrained, "_COMMON_WORDS", 5)
    source = saved(tmp_path, "xlm-roberta")
    encoder, vocabulary = pretrained.load_encoder(str(tmp_path), ["found upstairs"])
    kept = [piece for piece, _ in json.loads(vocabulary.to_json())]
    assert kept == [*XLM_R, "▁the", "▁found", "▁a", "▁up", "stairs", "▁"]
    ids = vocabulary.encode(["found", "upstairs"]).ids
    layers = layers_of(source, [[*XLM_R, *TEXT_PIECES].index(kept[piece]) for piece in ids])
    torch.testing.assert_close(our_layers(encoder, ids), layers, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("bert", {"hidden_act": "relu"}),
        ("bert", {"is_decoder": True}),
        ("distilbert", {"activation": "relu"}),
        ("electra", {"embedding_size": 16}),
    ],
)
def test_variant_that_computes_otherwise_is_refused(kind, settings, tmp_path):
    saved(tmp_path, kind, **settings)
    with pytest.raises(ModelError, match="does not compute as a plain BERT"):
        pretrained.load_encoder(str(tmp_path), [])


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_damaged_or_missing_file_is_refused(name, tmp_path):
    saved(tmp_path, "bert")
    for damage in (lambda file: file.write_bytes(b"cut"), lambda file: file.unlink()):
        damage(tmp_path / name)
        with pytest.raises(ModelError, match="cannot load the encoder"):
            pretrained.load_encoder(str(tmp_path), [])


def test_missing_weight_is_not_made_up(tmp_path):
    saved(tmp_path, "bert")
    weights = load_file(file := tmp_path / "model.safetensors")
    save_file({key: weights[key].clone() for key in weights if ".layer.2." not in key}, file)
    with pytest.raises(ModelError, match=r"no encoder\.layer\.2"):
        pretrained.load_encoder(str(tmp_path), [])


def test_encoder_of_another_architecture_is_refused(tmp_path, capsys):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    labels = ROOT / "corpus" / "written" / "dev" / "en-fire-5.jsonl"
    assert main(["train", str(labels), "--out", f"{tmp_path}/out", "--encoder", str(tmp_path)]) == 2
    assert "is a gpt2" in capsys.readouterr().err
