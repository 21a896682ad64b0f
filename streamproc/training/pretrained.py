"""Loads a pretrained encoder and cuts its vocabulary to English and German."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
import wordfreq
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from streamproc.errors import ModelError
from streamproc.model.labels import Labels
from streamproc.model.network import EncoderShape, Network
from streamproc.model.pieces import UNKNOWN, Vocabulary
from streamproc.model.words import split_words
from streamproc.training.examples import MAX_TURN_PIECES

# 10 MB of int8 embeddings, which leaves room for more heads in a 40 MB package.
_PIECES = 26_000
_COMMON_WORDS = 60_000
_LAYER_NAMES = {
    "attended": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}


def load_pretrained(name: str, labels: Labels, texts: Iterable[str]) -> tuple[Network, Vocabulary]:
    """A network with fresh heads on the encoder `name`, a hub name or a folder."""

    def fetch(file: str) -> Path:
        return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))

    config = json.loads(fetch("config.json").read_bytes())
    tokenizer = json.loads(fetch("tokenizer.json").read_bytes())["model"]
    if config["model_type"] != "bert" or tokenizer.get("unk_id") != UNKNOWN:
        raise ModelError(f"{name}: the encoder must be a BERT with XLM-R's unigram vocabulary")
    full = Vocabulary(tokenizer["vocab"])
    kept = _useful_pieces(full, texts)
    shape = EncoderShape(
        pieces=len(kept),
        positions=min(config["max_position_embeddings"], 2 * MAX_TURN_PIECES),
        width=config["hidden_size"],
        feed_forward=config["intermediate_size"],
        attention_heads=config["num_attention_heads"],
        layers=config["num_hidden_layers"],
        norm_epsilon=config["layer_norm_eps"],
    )
    source = load_file(fetch("model.safetensors"))
    positions = source["embeddings.position_embeddings.weight"][: shape.positions]
    weights = {
        "pieces.weight": source["embeddings.word_embeddings.weight"][kept],
        "positions.weight": positions + source["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for layer in range(shape.layers):
            prefix = f"encoder.layer.{layer}"
            weights[f"layers.{layer}.qkv.{kind}"] = torch.cat(
                [source[f"{prefix}.attention.self.{p}.{kind}"] for p in ("query", "key", "value")]
            )
            for ours, theirs in _LAYER_NAMES.items():
                weights[f"layers.{layer}.{ours}.{kind}"] = source[f"{prefix}.{theirs}.{kind}"]
    network = Network(shape, labels)
    network.encoder.load_state_dict(weights)
    entries = [(full.entries[piece][0], round(full.entries[piece][1], 3)) for piece in kept]
    return network, Vocabulary(entries)


def _useful_pieces(full: Vocabulary, texts: Iterable[str]) -> list[int]:
    """Special pieces, Latin characters, the corpus's pieces, then those of common words."""
    needed = set(range(UNKNOWN + 1))
    needed.update(
        number
        for number, (piece, _) in enumerate(full.entries)
        if len(letters := piece.lstrip("\u2581")) <= 1 and letters < "\u0250"
    )
    for text in texts:
        for start, end in split_words(text):
            needed.update(full.word_pieces(text[start:end]))
    weight: Counter[int] = Counter()
    for lang in ("en", "de"):
        for rank, word in enumerate(wordfreq.top_n_list(lang, _COMMON_WORDS)):
            for piece in full.word_pieces(word):
                weight[piece] += 10**9 // (rank + 100)
    common = [piece for piece, _ in weight.most_common() if piece not in needed]
    return sorted([*needed, *common[: max(0, _PIECES - len(needed))]])
