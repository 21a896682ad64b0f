"""Turns words into the encoder's word pieces."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tokenizers import Tokenizer
from tokenizers.models import Unigram

from streamproc.model.words import fold

UNKNOWN = 3
MAX_WORD_PIECES = 8
_MAX_WORD_LENGTH = 60


@dataclass(frozen=True, slots=True)
class Pieces:
    """One encoder input, with the place of each word's first and last piece."""

    ids: list[int]
    first: list[int]
    last: list[int]


class Vocabulary(ABC):
    """The pieces of a word never depend on its letter case or on its neighbours."""

    start, end = 0, 2

    def __init__(self) -> None:
        self.word_pieces = lru_cache(maxsize=1 << 15)(self._word_pieces)

    @abstractmethod
    def to_json(self) -> str: ...

    @abstractmethod
    def _likeliest(self, spellings: Sequence[str]) -> list[int]: ...

    def _word_pieces(self, word: str) -> list[int]:
        word = fold(word)
        # An encoder knows German nouns capitalised and acronyms in capitals.
        spellings = [word, word.capitalize(), word.upper()]
        ids = self._likeliest([" " + s for s in spellings] if word[0].isalnum() else [word])
        return ids if len(ids) <= MAX_WORD_PIECES else [*ids[: MAX_WORD_PIECES - 1], ids[-1]]

    def encode(self, words: Sequence[str]) -> Pieces:
        ids, first, last = [self.start], [], []
        for word in words:
            first.append(len(ids))
            ids += self.word_pieces(word[:_MAX_WORD_LENGTH])
            last.append(len(ids) - 1)
        return Pieces([*ids, self.end], first, last)


class UnigramVocabulary(Vocabulary):
    """XLM-R's vocabulary, or a part of it."""

    def __init__(self, entries: Sequence[tuple[str, float]]) -> None:
        super().__init__()
        self.entries = [(piece, score) for piece, score in entries]
        self._tokenizer = Tokenizer(Unigram(self.entries, UNKNOWN, False))

    def to_json(self) -> str:
        return json.dumps(self.entries, ensure_ascii=False, separators=(",", ":"))

    def _likeliest(self, spellings: Sequence[str]) -> list[int]:
        marked = (s.replace(" ", "\u2581", 1) if s[0] == " " else s for s in spellings)
        ids: list[int] = max(
            (self._tokenizer.encode(spelling).ids for spelling in marked),
            key=lambda ids: (UNKNOWN not in ids, sum(self.entries[piece][1] for piece in ids)),
        )
        return ids


class HubVocabulary(Vocabulary):
    """Any other encoder's own tokenizer."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__()
        tokenizer.no_padding()
        self._tokenizer = tokenizer
        self.start, self.end = tokenizer.encode("").ids

    def to_json(self) -> str:
        return str(self._tokenizer.to_str())

    def _likeliest(self, spellings: Sequence[str]) -> list[int]:
        encoded = (self._tokenizer.encode(s, add_special_tokens=False).ids for s in spellings)
        # A tokenizer may drop a control character, and each word needs a piece.
        return min(encoded, key=len) or [self.end]


def vocabulary_from_json(stored: str) -> Vocabulary:
    if stored.startswith("["):
        return UnigramVocabulary(json.loads(stored))
    return HubVocabulary(Tokenizer.from_str(stored))
