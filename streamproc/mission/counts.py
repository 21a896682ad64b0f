"""How many things a noun phrase names. Where the words do not say, there is no count."""

import re

from streamproc.language.numbers import plain_tokens, with_digits
from streamproc.model.words import fold

_CONJUNCTIONS = re.compile(
    r",|\b(?:and|und|plus|sowie)\b|\b(?:mit|with)\b(?= .*(?:kind|child|baby))"
)
_RANGE = re.compile(r"\b(?:or|to|oder|bis)\b|\d\s*[-\u2013]\s*\d|\d[.,]\d")
_ONE = {
    *("a", "an", "another", "someone", "somebody", "jemand", "jemanden", "second", "third"),
    *("ein", "eine", "einen", "einem", "einer", "eines", "ne", "nen", "n"),
}
_TWO = {"both", "beide", "beiden"}
_VAGUE = {
    *("few", "several", "multiple", "many", "some", "lot", "lots", "loads", "number", "couple"),
    *("group", "family", "crew", "bunch", "dozen", "pair", "team", "class", "crowd", "busload"),
    *("paar", "mehrere", "einige", "viele", "gruppe", "familie", "menge", "anzahl", "dutzend"),
    *("trupp", "schulklasse", "ehepaar"),
}
# A number before one of these is an age or a size.
_MEASURE = re.compile(
    r"years?|yo|y|months?|jahre?n?|jaehrig\w*|monate?n?|gallons?|lit(er|re)s?|l|inch|f[oe][oe]t|ft"
    r"|met(er|re)s?|m|kg|kilos?|pounds?|tons?|tonnen|stor(e?y|ies)|acres?|hektar|percent|prozent|ppm"
)
_PART_OF_SOMEONE = re.compile(r"legs|feet|hands|arms|boots|beine|fuesse|haende|arme|stiefel")
_PERSON = re.compile(
    r"(wo)?man|(fe)?male|adult|child|kid|boy|girl|baby|infant|lady|person|victim|patient|casualty"
    r"|driver|occupant|resident|worker|body|firefighter|husband|wife|son|daughter|mother|father"
    r"|partner|\w*mann|\w*frau|kind|junge|fahrerin|sohn|tochter|mutter|vater|kamerad|kollege"
)


def count_of(phrase: str) -> int | None:
    """3 for "a woman and two kids", 1 for "a 61 year old male", None for "several people"."""
    folded = fold(phrase)
    if _RANGE.search(folded):
        return None
    parts = (with_digits(plain_tokens(part)) for part in _CONJUNCTIONS.split(folded))
    counts = [_count(words) for words in parts if words]
    return None if None in counts else sum(filter(None, counts)) or None


def _count(words: list[str]) -> int | None:
    if _PART_OF_SOMEONE.fullmatch(words[-1]):
        return 1
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word in _VAGUE:
            return None
        # A number after the noun names it: "Engine 5", "patient two".
        counts = (following or len(words) <= 2) and not _MEASURE.fullmatch(following)
        leads = words.index(word) == 0 or following or words[0] in ("all", "alle", "about", "noch")
        if word.isdecimal() and len(word) <= 4 and counts and leads and words[0] not in ("a",):
            return int(word)
    if _TWO.intersection(words):
        return 2
    return 1 if _ONE.intersection(words[:2]) or _PERSON.fullmatch(words[-1]) else None
