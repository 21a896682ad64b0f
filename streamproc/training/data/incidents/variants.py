"""Retells an incident in other words, as another brigade or a recogniser might deliver it."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from msgspec import structs
from num2words import num2words

from streamproc.dialogue.names import name_parts
from streamproc.language import english, german
from streamproc.language.numbers import plain_tokens, with_digits
from streamproc.model.words import fold, spoken_words
from streamproc.training.data.augment import garbled
from streamproc.training.data.incidents.mishearing import misheard
from streamproc.training.data.incidents.situation import Incident, Step

_LANGUAGES = {"en": english, "de": german}
_PUNCTUATION = frozenset(",.;:!?")
_NOISY = 0.25
# The tracker must not learn to guess at these in garbled words.
_TOO_GRAVE_TO_GUESS = (
    "mayday",
    "mayday-over",
    "evacuate",
    "evacuation-over",
    "out",
    "victims",
    "triage",
    "air",
)


def _words(text: str) -> list[str]:
    return [text[start:end] for start, end in spoken_words(text)]


def language_of(incident: Incident) -> str:
    words = [fold(word) for step in incident.steps for word in step.words]

    def share(lang: str) -> int:
        small = {*_LANGUAGES[lang].ARTICLES, *_LANGUAGES[lang].PREPOSITIONS}
        return sum(word in small or word == _LANGUAGES[lang].SIGN_OFF for word in words)

    return max(_LANGUAGES, key=share)


def retold(incident: Incident, rng: random.Random) -> Incident:
    lang = language_of(incident)
    swaps: dict[str, str] = {}
    for group in map(str.split, _LANGUAGES[lang].SWAPPABLE):
        if rng.random() < 0.4:
            swaps |= zip(group, rng.sample(group, len(group)), strict=True)

    def swapped(name: str) -> str:
        return " ".join(swaps.get(fold(word), word) for word in name.split())

    units = tuple(structs.replace(u, names=tuple(map(swapped, u.names))) for u in incident.units)
    names = {unit.id: unit.names for unit in units}
    bare = rng.random() < 0.25
    is_noisy = rng.random() < _NOISY
    steps = []
    for step in incident.steps:
        words = [_respelled(swaps.get(fold(w), w), lang, rng, bare=bare) for w in step.words]
        if is_noisy and not step.states(*_TOO_GRAVE_TO_GUESS):
            words = [[w for word in own for w in misheard(word, lang, rng)] for own in words]
            words = [[w for w in own if not bare or w not in _PUNCTUATION] for own in words]
        before, after = _procedure(step, names.get(step.speaker or "", ()), lang, rng)
        if bare:
            before, after = ([w for w in part if w not in _PUNCTUATION] for part in (before, after))
        steps.append(_rewritten(step, before, words, after))
    return Incident(incident.name, units, steps)


@lru_cache(maxsize=4096)
def _spelled(number: str, lang: str) -> list[str]:
    return _words(num2words(number, lang=lang))


def _respelled(word: str, lang: str, rng: random.Random, *, bare: bool) -> list[str]:
    draw = rng.random()
    if word in _PUNCTUATION:
        return [] if bare or draw < 0.04 else [word]
    if word.isdecimal():
        return _spelled(word, lang) if draw < 0.15 and len(word) < 3 and word[0] != "0" else [word]
    if draw < 0.12:
        digits = "".join(with_digits(plain_tokens(fold(word))))
        # A round number may be the first word of a longer one.
        return [digits if digits.isdecimal() and 1 < int(digits) < 20 else word]
    if draw > 0.996:
        return [_LANGUAGES[lang].HESITATIONS[0], word]
    return [garbled(word, rng) if draw > 0.975 else word]


def _procedure(
    step: Step, names: Sequence[str], lang: str, rng: random.Random
) -> tuple[list[str], list[str]]:
    """A call-up and a sign-off, now and then. They change no fact."""
    language, before, after = _LANGUAGES[lang], [], []
    said = set(with_digits(plain_tokens(fold(step.text))))
    is_named = any(said.intersection(name_parts(name)) for name in names)
    gives_orders = step.states("order") or step.speaker == step.situation.command
    if names and not is_named and not gives_orders and rng.random() < 0.15:
        before = _words(rng.choice(language.CALL_UPS).format(me=rng.choice(names)))
    if language.SIGN_OFF not in said and rng.random() < 0.04:
        after = [language.SIGN_OFF, "."]
    return before, after


def _rewritten(step: Step, before: list[str], words: list[list[str]], after: list[str]) -> Step:
    """`words` holds what stands in for each of the step's."""
    starts = list(accumulate(map(len, words), initial=len(before)))
    facts = [
        fact._replace(span=(starts[fact.span[0]], starts[fact.span[1] + 1] - 1))
        if fact.span
        else fact
        for fact in step.facts
    ]
    kept = tuple(f._replace(span=None) if f.span and f.span[0] > f.span[1] else f for f in facts)
    return replace(step, words=[*before, *(w for own in words for w in own), *after], facts=kept)
