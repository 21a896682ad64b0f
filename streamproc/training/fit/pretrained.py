"""Loads a pretrained encoder from the hub or a folder, and checks our copy against it."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
import transformers
import wordfreq
from safetensors import SafetensorError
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
_ARCHITECTURES = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")
_RENAMED = {
    r"^(encoder|transformer)\.layer\.": "layers.",
    r"^embeddings\.LayerNorm": "norm",
    r"attention\.(self\.(q|k|v)\w+|(q|k|v)_lin)": r"\2\3",
    r"attention\.(output\.dense|out_lin)": "attended",
    r"attention\.output\.LayerNorm|sa_layer_norm": "attention_norm",
    r"intermediate\.dense|ffn\.lin1": "widen",
    r"output\.dense|ffn\.lin2": "narrow",
    r"output\.LayerNorm|output_layer_norm": "output_norm",
}
_PROBE = "Engine 2 to command , we found a victim on the second floor"
_TOLERANCE = 1e-3


def load_encoder(name: str, texts: Iterable[str]) -> tuple[Encoder, Vocabulary]:
    """XLM-R's vocabulary of 250,000 pieces is cut to English, German and those of `texts`."""
    try:
        source = _read(name)
        tokenizer = Path(transformers.utils.cached_file(name, "tokenizer.json")).read_bytes()
        vocabulary, kept = _vocabulary(json.loads(tokenizer), texts)
    except (OSError, RuntimeError, SafetensorError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load the encoder {name}: {cause}") from error
    try:
        encoder = _converted(source, kept)
        _compare(encoder, source, torch.tensor(vocabulary.encode(_PROBE.split()).ids), kept)
    except (IndexError, KeyError, RuntimeError) as error:
        raise ModelError(f"{name} does not compute as a plain BERT does: {error}") from error
    return encoder.train(), vocabulary


def _read(name: str) -> Any:
    # It would list the unused weights of the heads, and draw a bar.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if (kind := config.model_type) not in _ARCHITECTURES:
        raise ModelError(f"{name} is a {kind}; an encoder is one of {', '.join(_ARCHITECTURES)}")
    source, loading = transformers.AutoModel.from_pretrained(
        name, config=config, dtype=torch.float32, use_safetensors=True, output_loading_info=True
    )
    if missing := [key for key in loading["missing_keys"] if not key.startswith("pooler.")]:
        raise ModelError(f"{name}: its weights are not those of a {kind}: no {min(missing)}")
    return source


def _converted(source: Any, kept: list[int] | None) -> Encoder:
    """Ours runs on packed turns, and has one matrix for query, key and value."""
    theirs = {_renamed(key): weight for key, weight in source.state_dict().items()}
    pieces = theirs["embeddings.word_embeddings.weight"]
    # RoBERTa counts its positions from after the padding's.
    first = getattr(source.embeddings, "padding_idx", -1) + 1
    positions = theirs["embeddings.position_embeddings.weight"][first : first + _POSITIONS]
    segments = theirs.get("embeddings.token_type_embeddings.weight", torch.zeros(1))
    weights = {
        "pieces.weight": pieces[kept] if kept else pieces,
        "positions.weight": positions + segments[0],
    }
    shape = EncoderShape(
        pieces=len(weights["pieces.weight"]),
        positions=len(positions),
        width=source.config.hidden_size,
        feed_forward=len(theirs["layers.0.widen.weight"]),
        attention_heads=source.config.num_attention_heads,
        layers=source.config.num_hidden_layers,
        norm_epsilon=source.embeddings.LayerNorm.eps,
    )
    encoder = Encoder(shape)
    for key in encoder.state_dict().keys() - weights.keys():
        parts = [key.replace("qkv", part) for part in "qkv"] if "qkv" in key else [key]
        weights[key] = torch.cat([theirs[part] for part in parts])
    encoder.load_state_dict(weights)
    return encoder


def _renamed(key: str) -> str:
    for theirs, ours in _RENAMED.items():
        key = re.sub(theirs, ours, key)
    return key


@torch.no_grad()
def _compare(encoder: Encoder, source: Any, ids: Tensor, kept: list[int] | None) -> None:
    """A configuration may ask for what we lack, such as another activation or a causal mask."""
    ours = encoder.eval().layer_outputs(ids, torch.arange(len(ids)), None)[-1]
    theirs = source((torch.tensor(kept)[ids] if kept else ids)[None]).last_hidden_state[0]
    if not torch.allclose(ours, theirs, _TOLERANCE, _TOLERANCE):
        raise RuntimeError("its output differs from ours with the same weights")


def _vocabulary(
    stored: dict[str, Any], texts: Iterable[str]
) -> tuple[Vocabulary, list[int] | None]:
    model = stored["model"]
    # CamemBERT's pieces are of XLM-R's kind, but its special ones have other numbers.
    if model.get("unk_id") != UNKNOWN or model["vocab"][Vocabulary.start][0] != "<s>":
        return HubVocabulary(Tokenizer.from_str(json.dumps(stored))), None
    full = UnigramVocabulary(model["vocab"])
    if len(full.entries) <= _PIECES:
        return full, None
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
