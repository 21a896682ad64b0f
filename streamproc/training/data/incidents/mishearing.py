"""Mishears words as a recogniser does on a noisy radio: as other words that sound like them."""

import random
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from wordfreq import top_n_list

from streamproc.language import wording
from streamproc.language.numbers import quantities, read_tokens
from streamproc.model.words import fold

_KNOWN_WORDS = 12_000
_RIVALS = 5
_MISHEARD, _PAUSE, _DIGIT_BY_DIGIT = 0.11, 0.04, 0.3


def misheard(word: str, lang: str, rng: random.Random) -> list[str]:
    draw = rng.random()
    if word.isdecimal():
        is_spelled = len(word) in (2, 3) and "0" not in word and draw < _DIGIT_BY_DIGIT
        return list("-".join(word)) if is_spelled else [word]
    if word in ",.":
        return rng.choice([[], [","], ["."]]) if draw < 3 * _MISHEARD else [word]
    if draw < _MISHEARD and (rivals := _sound_alikes(fold(word), lang)):
        return [rng.choice(rivals)]
    return [word, ","] if draw > 1 - _PAUSE else [word]


def _must_stand(word: str) -> bool:
    """A label would no longer hold if one of these came or went."""
    is_number = any(quantities(read_tokens([word]), [word]))
    is_colour = any(colour.fullmatch(word) for colour in wording.COLOURS)
    return is_number or is_colour or word in wording.NEGATIONS or bool(wording.MAYDAY.search(word))


@cache
def _known_words(lang: str) -> list[str]:
    return [w for w in top_n_list(lang, _KNOWN_WORDS) if w.isalpha() and not _must_stand(w)]


@cache
def _sound_alikes(word: str, lang: str) -> list[str]:
    if len(word) < 3 or not word.isalpha() or _must_stand(word):
        return []
    near = process.extract(
        word,
        _known_words(lang),
        scorer=Levenshtein.distance,
        score_cutoff=1 + len(word) // 4,
        limit=_RIVALS + 1,
    )
    return [rival for rival, distance, _ in near if distance]
