"""Matches a misheard call sign to the one name of the roster that it clearly is."""

from collections.abc import Iterable
from difflib import SequenceMatcher

_SOUNDS_LIKE = {"to": "2", "too": "2", "for": "4", "won": "1", "ate": "8"}
# A word that names another kind of unit, or another place, is not a mishearing.
_REAL_NAMES = frozenset(
    [
        "engine",
        "ladder",
        "truck",
        "tower",
        "tanker",
        "tender",
        "rescue",
        "medic",
        "squad",
        "quint",
        "brush",
        "boat",
        "dozer",
        "crew",
        "team",
        "unit",
        "battalion",
        "division",
        "sector",
        "group",
        "ambulance",
        "command",
        "chief",
        "drone",
        "robot",
        "hazmat",
        "marine",
        "north",
        "south",
        "east",
        "west",
        "nord",
        "sued",
        "ost",
        "alpha",
        "bravo",
        "charlie",
        "delta",
        "echo",
        "trupp",
        "gruppe",
        "zug",
        "abschnitt",
        "drohne",
        "roboter",
        "boot",
        "florian",
        "angriffstrupp",
        "wassertrupp",
        "schlauchtrupp",
        "sicherheitstrupp",
        "messtrupp",
        "zugfuehrer",
        "gruppenfuehrer",
        "truppfuehrer",
    ]
)
# An equal number is half of the evidence.
_LIKENESS_WITH_NUMBER = 0.6
_LIKENESS = 0.8
_MARGIN = 0.15


def clear_match(
    spoken: tuple[str, ...], names: Iterable[tuple[tuple[str, ...], str]]
) -> str | None:
    """`names` pairs the parts of each name with its unit. The numbers must be the same."""
    if len(spoken) > 1:
        spoken = (*spoken[:-1], _SOUNDS_LIKE.get(spoken[-1], spoken[-1]))
    number, likeness = _number(spoken), dict[str, float]()
    for parts, unit in names:
        if _number(parts) == number:
            likeness[unit] = max(likeness.get(unit, 0), _likeness(spoken, parts))
    best, second, *_ = *sorted(likeness.values(), reverse=True), 0.0, 0.0
    if best >= (_LIKENESS_WITH_NUMBER if number else _LIKENESS) and best - second >= _MARGIN:
        return max(likeness, key=likeness.__getitem__)
    return None


def _number(parts: tuple[str, ...]) -> str:
    return "".join(filter(str.isdecimal, parts))


def _likeness(spoken: tuple[str, ...], listed: tuple[str, ...]) -> float:
    heard, meant = (
        [w for w in a if w not in b and w.isalpha()]
        for a, b in ((spoken, listed), (listed, spoken))
    )
    if not heard and not meant:
        return 1
    if not _REAL_NAMES.isdisjoint(heard) or min(len("".join(heard)), len("".join(meant))) < 4:
        return 0
    return SequenceMatcher(None, "".join(heard), "".join(meant)).ratio()
