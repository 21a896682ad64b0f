"""Finds the words that may name a unit. The tracker decides whether they do."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz, process

from streamproc.dialogue.names import name_parts
from streamproc.language import english, wording
from streamproc.language.numbers import Token

_LIKENESS = 70
_MAX_NAME_TOKENS = 7
_CACHED_WORDS = 4096


class Match(IntEnum):
    """How well words fit a unit's name, weakest first."""

    ALIKE = 1
    SHARED_WORD = 2
    NUMBER = 3
    OWN_WORD = 4
    LOOSE = 5
    COMMAND = 6
    GIVEN = 7
    EXACT = 8


Mentions = dict[str, dict[int, Match]]
"""For each unit, the words that fit it."""
Names = tuple[tuple[str, tuple[str, ...], tuple[str, ...]], ...]
"""Each unit with its own names, and those given on the air."""


class NameIndex:
    def __init__(self, names: Names) -> None:
        self._whole: dict[str, dict[str, Match]] = defaultdict(dict)
        self._numbers: dict[str, set[str]] = defaultdict(set)
        self._words: dict[str, set[str]] = defaultdict(set)
        self._crews: set[str] = set()
        for unit, own, given in names:
            for name in (*given, *own):
                self._add(unit, name_parts(name), Match.EXACT if name in own else Match.GIVEN)
        self._starts = {key[:end] for key in self._whole for end in range(1, len(key) + 1)}
        self._long_words = [word for word in self._words if len(word) > 3]
        self._fitting = lru_cache(_CACHED_WORDS)(self._fit)

    def _add(self, unit: str, parts: tuple[str, ...], match: Match) -> None:
        digits = list(filter(str.isdecimal, parts))
        if len(parts) > 1 or not digits:
            self._whole["".join(parts)][unit] = match
        if len(digits) > 1 and any(map(wording.CREW.fullmatch, parts)):
            self._crews.add(unit)
        # A call sign is shortened from the front, and at times to its kind: 1/46/2 to 46/2 or 46.
        tails = ["".join(digits[start:]) for start in range(len(digits))]
        for short in (*tails, *digits, *(number[-2:] for number in digits if len(number) > 3)):
            if len(short) > 1 or len(digits) == 1:
                self._numbers[short].add(unit)
        for word in parts:
            if len(word) > 1 and not word.isdecimal() and word not in wording.SMALL_WORDS:
                self._words[word].add(unit)

    def _fit(self, word: str) -> dict[str, Match]:
        if units := self._words.get(word) or self._words.get(word.removesuffix("s")):
            return dict.fromkeys(units, Match.OWN_WORD if len(units) == 1 else Match.SHARED_WORD)
        alike = process.extract(word, self._long_words, scorer=fuzz.ratio, score_cutoff=_LIKENESS)
        return {unit: Match.ALIKE for name, _, _ in alike for unit in self._words[name]}

    def find(self, tokens: Sequence[Token], command: str | None) -> Mentions:
        by_token: list[dict[str, Match]] = [{} for _ in tokens]
        texts = [token.text for token in tokens]
        for start, end, units in self._whole_names(texts):
            by_token[start:end] = [units] * (end - start)
        free = [text if not units else "," for text, units in zip(texts, by_token, strict=True)]
        for place, text in enumerate(free):
            if command and text in wording.COMMAND:
                by_token[place] = {command: Match.COMMAND}
            elif len(text) > 1 and not text.isdecimal():
                by_token[place] = dict(self._fitting(text))
        self._mark_numbers(free, by_token)
        found: Mentions = defaultdict(dict)
        for token, units in zip(tokens, by_token, strict=True):
            for unit, match in units.items():
                found[unit] |= dict.fromkeys(range(token.first, token.last + 1), match)
        return dict(found)

    def _whole_names(self, texts: Sequence[str]) -> Iterator[tuple[int, int, dict[str, Match]]]:
        start = 0
        while start < len(texts):
            key, longest = "", None
            for end in range(start + 1, min(start + _MAX_NAME_TOKENS, len(texts)) + 1):
                key += texts[end - 1]
                if key not in self._starts:
                    break
                if key in self._whole:
                    longest = start, end, self._whole[key]
            if longest:
                yield longest
            start = longest[1] if longest else start + 1

    def _mark_numbers(self, texts: Sequence[str], by_token: list[dict[str, Match]]) -> None:
        digits = [str(english.MISHEARD.get(text, text)) for text in texts]
        start = 0
        while start < len(texts):
            runs = range(min(start + 4, len(texts)), start, -1) if digits[start].isdecimal() else ()
            end = next((e for e in runs if "".join(digits[start:e]) in self._numbers), None)
            if end is None:
                start += 1
                continue
            units = self._numbers["".join(digits[start:end])]
            # One stray word may part a name from its number.
            for before in range(start - 1, max(start - 3, -1), -1):
                # "The engine to the rear" is not Engine 2.
                is_noun = texts[start] != digits[start] and _has_article(texts, before)
                words = () if is_noun or digits[before].isdecimal() else by_token[before].items()
                if named := [u for u, match in words if u in units and match < Match.LOOSE]:
                    for place in (before, *range(start, end)):
                        by_token[place] = dict.fromkeys(named, Match.LOOSE)
                    break
            else:
                match = Match.NUMBER if texts[start].isdecimal() else Match.ALIKE
                # A crew that is named after its vehicle is not meant by the number alone.
                meant = units - self._crews or units
                by_token[start:end] = [dict.fromkeys(meant, match)] * (end - start)
            start = end


def _has_article(texts: Sequence[str], place: int) -> bool:
    return place > 0 and texts[place - 1] in english.ARTICLES


name_index = lru_cache(maxsize=256)(NameIndex)


def named_units(mentions: Mapping[str, Mapping[int, Match]], least: Match) -> frozenset[str]:
    return frozenset(unit for unit, words in mentions.items() if max(words.values()) >= least)
