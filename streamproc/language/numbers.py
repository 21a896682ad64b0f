"""Reads spoken English and German numbers."""

import re
from collections.abc import Sequence

_ONES = {
    0: "zero null",
    1: "one eins",
    2: "two zwei zwo",
    3: "three drei",
    4: "four vier",
    5: "five fuenf fuenef",
    6: "six sechs",
    7: "seven sieben",
    8: "eight acht",
    9: "nine niner neun",
    10: "ten zehn",
    11: "eleven elf",
    12: "twelve zwoelf",
    13: "thirteen dreizehn",
    14: "fourteen vierzehn",
    15: "fifteen fuenfzehn",
    16: "sixteen sechzehn",
    17: "seventeen siebzehn",
    18: "eighteen achtzehn",
    19: "nineteen neunzehn",
}
_TENS = {
    20: "twenty zwanzig",
    30: "thirty dreissig",
    40: "forty vierzig",
    50: "fifty fuenfzig",
    60: "sixty sechzig",
    70: "seventy siebzig",
    80: "eighty achtzig",
    90: "ninety neunzig",
}
_VALUES = {word: value for value, words in (_ONES | _TENS).items() for word in words.split()}
_SCALES = {"thousand": 1000, "hundred": 100, "tausend": 1000, "hundert": 100}
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_TOKEN = re.compile(r"\d+|[^\W\d_]+")


def plain_tokens(folded: str) -> list[str]:
    """The runs of letters and of digits in lower-case text, with umlauts written out."""
    return _TOKEN.findall(folded.translate(_UMLAUTS))


def _word_value(word: str) -> int | None:
    if word in _VALUES:
        return _VALUES[word]
    for name in ("tausend", "hundert"):
        head, found, tail = word.partition(name)
        if found:
            times = 1 if head in ("", "ein") else _word_value(head)
            rest = _word_value(tail.removeprefix("und")) if tail else 0
            return None if times is None or rest is None else times * _SCALES[name] + rest
    ones, found, tens = word.partition("und")
    if found and _VALUES.get(tens) in _TENS and (ones == "ein" or _VALUES.get(ones, 10) < 10):
        return _VALUES[tens] + _VALUES.get(ones, 1)
    return None


def with_digits(tokens: Sequence[str]) -> list[str]:
    """Writes each spoken number as digits: "forty five nineteen" becomes "45", "19"."""
    out: list[str] = []
    room = 0  # A next number below this belongs to the one just read.
    for place, token in enumerate(tokens):
        value = _word_value(token) if len(token) < 60 else None
        following = tokens[place + 1] if place + 1 < len(tokens) else ""
        if token in _SCALES and room:
            room, number = _SCALES[token], int(out[-1])
            scaled = number % 1000 if room == 100 else number
            out[-1] = str(number - scaled + scaled * room)
        elif token == "and" and room >= 100 and following in _VALUES:
            continue
        elif value is not None or token in _SCALES:
            value = _SCALES[token] if value is None else value
            if 0 < value < room:
                out[-1] = str(int(out[-1]) + value)
            else:
                out.append(str(value))
            room = 10 if value in _TENS else 1
        else:
            between_numbers = (
                out
                and out[-1].isdecimal()
                and (following in (*_VALUES, "oh") or following.isdecimal())
            )
            out.append("0" if token in ("oh", "o") and between_numbers else token)
            room = 0
    return out
