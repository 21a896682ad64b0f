"""Turns words into the encoder's word pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tokenizers import Tokenizer
from tokenizers.models import Unigram

from streamproc.model.words import fold

START, END, UNKNOWN = 0, 2, 3
MAX_WORD_PIECES = 8
_MAX_WORD_LENGTH = 60


@dataclass(frozen=True, slots=True)
class Pieces:
    """One encoder input, with the place of each word's first and last piece."""

    ids: list[int]
    first: list[int]
    last: list[int]


class Vocabulary:
    """A unigram vocabulary. The pieces of a word never depend on its letter case."""

    def __init__(self, entries: Sequence[tuple[str, float]]) -> None:
        self.entries = [(piece, score) for piece, score in entries]
        self._tokenizer = Tokenizer(Unigram(self.entries, UNKNOWN, False))
        self.word_pieces = lru_cache(maxsize=1 << 15)(self._word_pieces)

    def _word_pieces(self, word: str) -> list[int]:
        word = fold(word)
        # The encoder knows German nouns capitalised and acronyms in capitals, so take the
        # likeliest of the three spellings.
        if word[0].isalnum():
            spellings = ["\u2581" + word, "\u2581" + word.capitalize(), "\u2581" + word.upper()]
        else:
            spellings = [word]
        ids: list[int] = max(
            (self._tokenizer.encode(spelling).ids for spelling in spellings),
            key=lambda ids: (UNKNOWN not in ids, sum(self.entries[piece][1] for piece in ids)),
        )
        return ids if len(ids) <= MAX_WORD_PIECES else [*ids[: MAX_WORD_PIECES - 1], ids[-1]]

    def encode(self, words: Sequence[str]) -> Pieces:
        ids, first, last = [START], [], []
        for word in words:
            first.append(len(ids))
            ids += self.word_pieces(word[:_MAX_WORD_LENGTH])
            last.append(len(ids) - 1)
        return Pieces([*ids, END], first, last)
