"""Cuts a text into terms: words and phrases, each with the topics that it may speak of."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from streamproc.language import plans, wording
from streamproc.language.numbers import spelled_out
from streamproc.language.plans import english, german
from streamproc.model.words import fold

_WORD = re.compile(r"[^\W_]+")
_LONGEST_WORD = 60
_LONGEST_PHRASE = 3
_IN_COMPOUNDS = 5
_SHARED_LETTERS = 6
_ENGLISH_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")
_GERMAN_ENDING = re.compile(r"(?<=\w{3})(?:e[nmrs]?|s)$")
_GERMAN_FORM = re.compile(
    r"(ab|an|auf|aus|bekannt|durch|ein|fest|her|mit|nach|sicher|weiter)?(?:ge(?=\w{4}))?"
    r"(\w{3,}?)(?:ung(?:en)?|en|e?t|e)?"
)


class Term(NamedTuple):
    """A word, a phrase or a part of a compound. A listed one without `subjects` is a filler."""

    stem: str
    root: str
    subjects: frozenset[str]
    manners: frozenset[str]
    is_filler: bool


class Bag(NamedTuple):
    roots: frozenset[str]
    topics: frozenset[str]
    letters: str


def bag_of(terms: Iterable[Term]) -> Bag:
    kept = [term for term in terms if not term.is_filler]
    topics = frozenset[str]().union(*[term.subjects for term in kept])
    return Bag(frozenset([term.root for term in kept]), topics, " ".join([t.stem for t in kept]))


@lru_cache(maxsize=1 << 12)
def letter_runs(stem: str) -> list[str]:
    """What a word shares with another that is built on it."""
    return [stem[at : at + _IN_COMPOUNDS] for at in range(len(stem) - _IN_COMPOUNDS + 1)]


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    """Crude, and the same for both languages: it only has to bring a word's forms together."""
    word = _ENGLISH_ENDING.sub("", re.sub(r"(?<=\w\w)ie[sd]$", "y", word))
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", word)


def _german_stem(word: str) -> str:
    """The same for "anfordern", "angefordert" and "Anforderung"."""
    form = _GERMAN_FORM.fullmatch(re.sub(r"(?<=e[lr])n$", "", word))
    return f"{form[1] or ''}{form[2]}-" if form else word


def _index() -> tuple[dict[tuple[str, ...], frozenset[str]], dict[str, frozenset[str]]]:
    whole: dict[tuple[str, ...], set[str]] = defaultdict(set)
    parts: dict[str, set[str]] = defaultdict(set)
    for language in (english, german):
        for entry, topic in plans.entries(language):
            words = _WORD.findall(entry)
            whole[tuple(map(_stem, words))].add(topic)
            if language is german and len(words) == 1 and len(entry) >= _IN_COMPOUNDS:
                if topic.startswith(":"):
                    whole[(_german_stem(entry),)].add(topic)
                else:
                    parts[entry].add(topic)
    for word in wording.SMALL_WORDS:
        whole[(_stem(word),)].add(":")
    return (
        {key: frozenset(topics) for key, topics in whole.items()},
        {key: frozenset(topics) for key, topics in parts.items()},
    )


_WHOLE, _PARTS = _index()
_PHRASE_STARTS = {key[0] for key in _WHOLE if len(key) > 1}
_PART = re.compile("|".join(sorted(_PARTS, key=len, reverse=True)))


@lru_cache(maxsize=1 << 15)
def _term(stem: str, topics: frozenset[str] = frozenset()) -> Term:
    subjects = frozenset(topic for topic in topics if not topic.startswith(":"))
    manners = frozenset(topic[1:] for topic in topics - subjects) - {""}
    # The forms of a listed word have their topic in common, and need no rougher cut.
    root = stem if topics else stem[:_SHARED_LETTERS]
    return Term(stem, root, subjects, manners, bool(topics) and not subjects)


@lru_cache(maxsize=1 << 15)
def _read(written: str) -> tuple[str, list[Term]]:
    """A word's stem, and its terms."""
    word = spelled_out(fold(written[:_LONGEST_WORD]))
    own = _stem(word)
    for stem in (own, _stem(_GERMAN_ENDING.sub("", word))):
        if topics := _WHOLE.get((stem,)):
            return own, [_term(stem, topics)]
    if not (parts := _PART.findall(word)):
        return own, [_term(own, _WHOLE.get((_german_stem(word),), frozenset()))]
    # "Personenauskunft" is more than "Person".
    rest = [piece for piece in _PART.split(word) if len(piece) >= _SHARED_LETTERS]
    return own, [*(_term(_stem(p), _PARTS[p]) for p in parts), *map(_term, map(_stem, rest))]


@lru_cache(maxsize=1 << 13)
def placed_terms(text: str) -> list[tuple[int, Term]]:
    """Each term with the offset of its word."""
    found = list(_WORD.finditer(text))
    words = [_read(match[0]) for match in found]
    placed, end = [], 0
    for place, (stem, terms) in enumerate(words):
        if place < end:
            continue
        if stem in _PHRASE_STARTS:
            ahead = tuple([stem for stem, _ in words[place : place + _LONGEST_PHRASE]])
            while len(ahead) > 1 and ahead not in _WHOLE:
                ahead = ahead[:-1]
            if len(ahead) > 1:
                terms, end = [_term(" ".join(ahead), _WHOLE[ahead])], place + len(ahead)
        for term in terms:
            placed.append((found[place].start(), term))
    return placed


def terms_of(text: str) -> list[Term]:
    return [term for _, term in placed_terms(text)]


@lru_cache(maxsize=1 << 13)
def bag_in(text: str) -> Bag:
    return bag_of(terms_of(text))
