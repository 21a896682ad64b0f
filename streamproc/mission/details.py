"""The numbers, sides and directions in a phrase: what a read-back or a place must get right."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from streamproc.language.numbers import plain_tokens, with_digits
from streamproc.mission.state import Detail
from streamproc.model.words import fold

_MAX_DETAILS = 12
_ORDINALS = (
    "first|erste[nmrs]? second|zweite[nmrs]?|zwote[nmrs]? third|dritte[nmrs]? fourth|vierte[nmrs]? "
    "fifth|fuenfte[nmrs]? sixth|sechste[nmrs]? seventh|siebte[nmrs]? eighth|achte[nmrs]? "
    "ninth|neunte[nmrs]? tenth|zehnte[nmrs]?"
)
_COMPASS = r"(ern|bound|ward|wards|side|en|lich\w*|seite|fluegel|eingang|ufer)?"
_PATTERNS = {
    **{("number", str(n)): words for n, words in enumerate(_ORDINALS.split(), 1)},
    ("hand", "left"): r"left|link(s\w*|e[nmrs]?)",
    ("hand", "right"): r"right|recht(s\w*|e[nmrs]?)",
    ("compass", "north"): r"(north|nord|noerd)" + _COMPASS,
    ("compass", "south"): r"(south|sued)" + _COMPASS,
    ("compass", "east"): r"(east|ost|oest)" + _COMPASS,
    ("compass", "west"): r"west" + _COMPASS,
    ("compass", "northeast"): r"(northeast|nordo(e)?st)" + _COMPASS,
    ("compass", "northwest"): r"(northwest|nordwest)" + _COMPASS,
    ("compass", "southeast"): r"(southeast|suedo(e)?st)" + _COMPASS,
    ("compass", "southwest"): r"(southwest|suedwest)" + _COMPASS,
    ("height", "up"): r"upstairs|upwards?|upper|uphill|upstream|oben|obere[nmrs]?|aufwaerts|hoch",
    (
        "height",
        "down",
    ): r"downstairs|downwards?|lower|downhill|downstream|unten|untere[nmrs]?|abwaerts|runter",
    ("face", "front"): r"front|forwards?|vorder\w+|vorne?|vorwaerts",
    ("face", "rear"): r"rear|backwards?|hinter(e[nmrs]?|eingang|tuer)|hinten|rueck(seite|waerts)",
    ("side", "A"): "alpha|alfa",
    ("side", "B"): "bravo",
    ("side", "C"): "charlie",
    ("side", "D"): "delta",
}
_MATCHERS = {meaning: re.compile(pattern) for meaning, pattern in _PATTERNS.items()}
_NOT_A_HAND = re.compile(
    r"\b(all|s|is) right\b|^right\b|\bright (away|now|on|there|here|back|behind|out)\b"
)
_FILLERS = {
    "the",
    "to",
    "on",
    "in",
    "at",
    "of",
    "a",
    "and",
    "st",
    "nd",
    "rd",
    "th",
    "im",
    "ins",
    "den",
    "das",
    "die",
    "der",
    "dem",
    "zum",
    "zur",
    "und",
}


@lru_cache(maxsize=4096)
def _meaning(word: str) -> tuple[str, str] | None:
    if word.isdecimal():
        return "number", word.lstrip("0") or "0"
    return next((meaning for meaning, m in _MATCHERS.items() if m.fullmatch(word)), None)


def details_of(text: str) -> tuple[Detail, ...]:
    return tuple(dict.fromkeys(_details(text)))[:_MAX_DETAILS]


def _details(text: str) -> Iterator[Detail]:
    for clause in re.split(r"[,;!?]|(?<!\d)\.", fold(text)):
        plain = _NOT_A_HAND.sub(" ", " ".join(with_digits(plain_tokens(clause))))
        plain = re.sub(r"\b(north|south) (?=east|west)", r"\1", plain)
        # "Four eighteen" is 418.
        plain = re.sub(r"(?<=\d) (?=\d)", "", plain)
        plain = re.sub(r"\b(side|seite) ([abcd])\b|\b([bcd]) side\b", _side_name, plain)
        words = [word for word in plain.split() if word not in _FILLERS]
        for place, word in enumerate(words):
            if meaning := _meaning(word[:40]):
                beside = words[max(0, place - 1) : place] + words[place + 1 : place + 2]
                yield Detail(meaning[0], meaning[1][:12], tuple(other[:5] for other in beside))


def _side_name(match: re.Match[str]) -> str:
    return {"a": "alpha", "b": "bravo", "c": "charlie", "d": "delta"}[
        match[2] or match[3]
    ] + " side"


def substitution(
    given: Sequence[Detail], repeated: Sequence[Detail]
) -> tuple[Detail, Detail] | None:
    """A detail that was repeated as another. One that is only left out or added is no conflict."""
    lost = [d for d in given if not any(_equal(d, other) for other in repeated)]
    new = [d for d in repeated if not any(_equal(d, other) for other in given)]
    for old in lost:
        for other in new:
            # Two numbers may count different things: the floor, and the size of the crew.
            comparable = old.kind != "number" or not set(old.beside).isdisjoint(other.beside)
            if old.kind == other.kind and comparable:
                return old, other
    return None


def agree(given: Sequence[Detail], repeated: Sequence[Detail]) -> bool:
    shared = any(_equal(one, other) for one in given for other in repeated)
    return shared and not substitution(given, repeated)


def _equal(one: Detail, other: Detail) -> bool:
    return (one.kind, one.value) == (other.kind, other.value)
