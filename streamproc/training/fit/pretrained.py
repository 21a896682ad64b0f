"""Loads a pretrained encoder from the hub or a folder."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
import wordfreq
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HFValidationError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from streamproc.errors import ModelError
from streamproc.model.network import Encoder, EncoderShape
from streamproc.model.pieces import UNKNOWN, HubVocabulary, UnigramVocabulary, Vocabulary
from streamproc.model.words import split_words

# 10 MB of int8 embeddings, which leaves room for the heads in a 40 MB package.
_PIECES = 26_000
_COMMON_WORDS = 60_000
_POSITIONS = 512
# The architectures that are BERT under other names, with the row of each one's first position.
_FIRST_POSITION = {
    "bert": 0,
    "camembert": 2,
    "distilbert": 0,
    "electra": 0,
    "roberta": 2,
    "xlm-roberta": 2,
}
_RENAMED = {
    r"^(camembert|distilbert|electra|roberta|bert)\.": "",
    r"^(encoder|transformer)\.layer\.": "layers.",
    r"^embeddings\.LayerNorm": "norm",
    r"attention\.(self\.(q|k|v)\w+|(q|k|v)_lin)": r"\2\3",
    r"attention\.(output\.dense|out_lin)": "attended",
    r"attention\.output\.LayerNorm|sa_layer_norm": "attention_norm",
    r"intermediate\.dense|ffn\.lin1": "widen",
    r"output\.dense|ffn\.lin2": "narrow",
    r"output\.LayerNorm|output_layer_norm": "output_norm",
    r"gamma$": "weight",
    r"beta$": "bias",
}


def load_encoder(name: str, texts: Iterable[str]) -> tuple[Encoder, Vocabulary]:
    """XLM-R's vocabulary of 250,000 pieces is cut to English, German and those of `texts`."""
    config = json.loads(_fetch(name, "config.json").read_bytes())
    kind = config.get("model_type")
    if kind not in _FIRST_POSITION or config.get("hidden_act", "gelu") != "gelu":
        raise ModelError(f"{name} is a {kind}; an encoder is one of {', '.join(_FIRST_POSITION)}")
    vocabulary, kept = _vocabulary(json.loads(_fetch(name, "tokenizer.json").read_bytes()), texts)
    source = {_renamed(k): v for k, v in load_file(_fetch(name, "model.safetensors")).items()}
    try:
        weights = _embeddings(source, kept, _FIRST_POSITION[kind])
        shape = EncoderShape(
            pieces=len(weights["pieces.weight"]),
            positions=len(weights["positions.weight"]),
            width=source["layers.0.widen.weight"].shape[1],
            feed_forward=source["layers.0.widen.weight"].shape[0],
            attention_heads=config.get("num_attention_heads") or config["n_heads"],
            layers=config.get("num_hidden_layers") or config["n_layers"],
            norm_epsilon=config.get("layer_norm_eps", 1e-12),
        )
        encoder = Encoder(shape)
        for key in encoder.state_dict().keys() - weights.keys():
            parts = [key.replace("qkv", part) for part in "qkv"] if "qkv" in key else [key]
            weights[key] = torch.cat([source[part] for part in parts])
        encoder.load_state_dict(weights)
    except (KeyError, RuntimeError) as error:
        raise ModelError(f"{name}: its weights are not those of a {kind}: {error}") from error
    return encoder, vocabulary


def _fetch(name: str, file: str) -> Path:
    try:
        return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))
    except (OSError, HFValidationError) as error:
        cause = str(error).splitlines()[0]
        raise ModelError(f"{name} is no folder, and the hub gave no {file}: {cause}") from error


def _renamed(key: str) -> str:
    for theirs, ours in _RENAMED.items():
        key = re.sub(theirs, ours, key)
    return key


def _embeddings(source: dict[str, Tensor], kept: list[int] | None, first: int) -> dict[str, Tensor]:
    pieces = source["embeddings.word_embeddings.weight"]
    positions = source["embeddings.position_embeddings.weight"][first : first + _POSITIONS]
    segments = source.get("embeddings.token_type_embeddings.weight", torch.zeros(1))
    return {
        "pieces.weight": pieces[kept] if kept else pieces,
        "positions.weight": positions + segments[0],
    }


def _vocabulary(
    stored: dict[str, Any], texts: Iterable[str]
) -> tuple[Vocabulary, list[int] | None]:
    if stored["model"].get("unk_id") != UNKNOWN:
        return HubVocabulary(Tokenizer.from_str(json.dumps(stored))), None
    full = UnigramVocabulary(stored["model"]["vocab"])
    kept = _useful_pieces(full, texts)
    entries = [(full.entries[piece][0], round(full.entries[piece][1], 3)) for piece in kept]
    return UnigramVocabulary(entries), kept


def _useful_pieces(full: UnigramVocabulary, texts: Iterable[str]) -> list[int]:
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
