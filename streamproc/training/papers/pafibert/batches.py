"""Turns sentences into tensors. All the targets of a sentence share one encoder pass."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from streamproc.errors import InputError
from streamproc.model.pieces import Vocabulary
from streamproc.training.fit.packing import pack
from streamproc.training.papers.pafibert.sentences import Sentence


@dataclass(frozen=True)
class Batch:
    """Places are those of `pack`'s flat run of pieces."""

    packed: tuple[Tensor, ...]
    piece_features: dict[str, Tensor]
    # The rest have a row for each target. A range is the places of its first and last piece.
    target_features: dict[str, Tensor]
    sentences: Tensor
    targets: Tensor
    words: Tensor
    frames: Tensor


def _numbered(values: Iterable[str]) -> dict[str, int]:
    """0 stands for an unknown value."""
    return {value: number for number, value in enumerate(sorted({"", *values}))}


class Batcher:
    def __init__(
        self,
        vocabulary: Vocabulary,
        max_pieces: int,
        frames: Sequence[str],
        train: Sequence[Sentence],
    ) -> None:
        self._vocabulary = vocabulary
        self._max_pieces = max_pieces
        self._frames = {frame: number for number, frame in enumerate(frames)}
        self._tags = _numbered(tag for sentence in train for tag in sentence.tags)
        self._roles = _numbered(sentence.role for sentence in train)
        self._acts = _numbered(sentence.act for sentence in train)

    @property
    def feature_values(self) -> dict[str, int]:
        tags, roles, acts = map(len, (self._tags, self._roles, self._acts))
        return {"pos": tags, "subword": 2, "role": roles, "act": acts}

    def __call__(self, sentences: Sequence[Sentence]) -> Batch:
        encoded = [self._vocabulary.encode(sentence.words) for sentence in sentences]
        packed = pack(encoded)
        first, last = packed[2].tolist(), packed[3].tolist()
        tags, subwords = [0] * len(packed[0]), [0] * len(packed[0])
        for start, end in zip(first, last, strict=True):
            subwords[start + 1 : end + 1] = [1] * (end - start)
        rows = []
        offset = 0
        for sentence, pieces in zip(sentences, encoded, strict=True):
            if len(pieces.ids) > self._max_pieces:
                raise InputError(
                    f"the utterance that begins {sentence.text[:40]!r} has {len(pieces.ids)} "
                    f"pieces, and the encoder reads {self._max_pieces}: split it"
                )
            for word, tag in enumerate(sentence.tags, offset):
                for place in range(first[word], last[word] + 1):
                    tags[place] = self._tags.get(tag, 0)
            start = first[offset] - pieces.first[0]
            role, act = self._roles.get(sentence.role, 0), self._acts.get(sentence.act, 0)
            rows += [
                (
                    role,
                    act,
                    (start, start + len(pieces.ids) - 1),
                    (first[offset + target.first], last[offset + target.last]),
                    offset + target.first,
                    self._frames[target.frame],
                )
                for target in sentence.targets
            ]
            offset += len(pieces.first)
        roles, acts, *rest = map(torch.tensor, zip(*rows, strict=True))
        piece_features = {"pos": torch.tensor(tags), "subword": torch.tensor(subwords)}
        return Batch(packed, piece_features, {"role": roles, "act": acts}, *rest)
