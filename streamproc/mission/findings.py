"""Findings, and whether a new one repeats an earlier one."""

import re
from functools import lru_cache
from typing import Literal

from streamproc.mission import details
from streamproc.mission.ledger import Ledger, item_fields
from streamproc.mission.speech import Speech
from streamproc.mission.state import Sighting
from streamproc.model.words import fold, stems
from streamproc.records.events import Event

Match = Literal["same", "unsure", "other"]

_COMPARED = 20
_FURTHER = re.compile(
    r"\b(another|additional|more|further|other|second|third|fourth|extra|new|next"
    r"|weitere[nmrs]?|zweite[nmrs]?|dritte[nmrs]?|vierte[nmrs]?|andere[nmrs]?|zusätzliche\w*)\b"
)
_YET_ANOTHER = re.compile(r"\bnoch (ein\w*|zwei|drei|'?ne)\b|\b(also|auch|außerdem|as well)\b")
_SAID_AGAIN = re.compile(r"\b(say again|repeat\w*|wiederhol\w*|as reported|wie gemeldet)\b")
_DEFINITE = re.compile(r"(the|that|our|your|her|him|them|der|die|das|den|dem)\b")
_PEOPLE = {
    "male": r"\b(m[ae]n|males?|boys?|husband|father|son|guy|gentleman|mann|männer|männlich\w*"
    r"|jungen?|vater|sohn)\b",
    "female": r"\b(wom[ae]n|females?|girls?|wife|mother|daughter|lady|frau(en)?|weiblich\w*"
    r"|mädchen|mutter|tochter|dame)\b",
    "child": r"\b(child(ren)?|kids?|boys?|girls?|baby|infant|toddler|\w*kind(er)?|mädchen"
    r"|säugling)\b",
    "adult": r"\b(adults?|m[ae]n|wom[ae]n|lady|elderly|mann|männer|frau(en)?|erwachsene\w*"
    r"|senior\w*)\b",
    "red": r"\b(reds?|rote?[nr]?|schwerverletzte\w?)\b",
    "yellow": r"\b(yellows?|gelbe?[nr]?)\b",
    "green": r"\b(greens?|grüne?[nr]?|leichtverletzte\w?)\b",
    "black": r"\b(black|deceased|dead|tote[nr]?)\b",
}
_EXCLUSIVE = [{"male", "female"}, {"child", "adult"}, {"red", "yellow", "green", "black"}]
_AND = re.compile(r"\b(and|plus|also|with|und|sowie|auch|mit)\b")
_PLACE_FILLERS = stems(
    "here there inside near behind under hier dort hinter unter neben beim einem einer dieser"
)


def sameness(ledger: Ledger, speech: Speech, new: Sighting) -> dict[str, str]:
    """The `same_as` or `possibly_same_as` field of a new finding's event."""
    said = fold(speech.text)
    if _FURTHER.search(fold(new.what or "")):
        return {}
    earlier = [f for f in ledger.state.findings if f.kind == new.kind and not f.cleared_by]
    stated = {e.id for e in ledger.events if e.start == speech.utterance.start}
    if (
        new.kind == "victim"
        and earlier
        and earlier[-1].id in stated
        and _renames(earlier[-1], new, said)
    ):
        return {"possibly_same_as": earlier[-1].id}
    matches: dict[Match, list[str]] = {"same": [], "unsure": [], "other": []}
    for old in earlier[-_COMPARED:]:
        if old.id not in stated:
            matches[_compare(old, new, bool(_SAID_AGAIN.search(said)))].append(old.id)
    if matches["same"] and not _YET_ANOTHER.search(said):
        return {"same_as": matches["same"][-1]}
    candidates = matches["same"] or matches["unsure"]
    return {"possibly_same_as": candidates[-1]} if candidates else {}


def _renames(old: Sighting, new: Sighting, said: str) -> bool:
    """Whether nothing sets two names of one utterance apart: "a family, four people"."""
    between = said.partition(fold(old.what or " "))[2].partition(fold(new.what or " "))[0]
    has_own_place = old.where and new.where and old.where != new.where
    return not (_AND.search(between) or has_own_place or _differ(old, new))


def _differ(old: Sighting, new: Sighting) -> bool:
    before, now = _traits(old.what), _traits(new.what)
    return any(before & kinds and now & kinds and not before & now & kinds for kinds in _EXCLUSIVE)


def _compare(old: Sighting, new: Sighting, said_again: bool) -> Match:
    if _differ(old, new):
        return "other"
    shared = any(kinds(old.what or "") & kinds(new.what or "") for kinds in (stems, _traits))
    if new.kind in ("hazmat", "structure", "object") and not shared:
        return "other"
    place = compare_places(old.where, new.where)
    if old.missing and not new.missing and place != "same":
        # Where someone was thought to be says little about where they are found.
        place = "unsure"
    if place == "other":
        return "other"
    if old.count != new.count and None not in (old.count, new.count):
        return "unsure"
    refers_back = (said_again and old.unit == new.unit) or (
        shared and bool(_DEFINITE.match(fold(new.what or "")))
    )
    # A number where there was none is news.
    adds_count = old.count is None and (new.count or 0) > 1
    return "same" if (place == "same" or refers_back) and not adds_count else "unsure"


@lru_cache(maxsize=1024)
def _traits(what: str | None) -> frozenset[str]:
    return frozenset(t for t, words in _PEOPLE.items() if re.search(words, fold(what or "")))


def compare_places(one: str | None, other: str | None) -> Match:
    first, second = (_place_words(place or "") for place in (one, other))
    if not first or not second:
        return "unsure"
    if first.isdisjoint(second):
        return "other"
    if details.substitution(details.details_of(one or ""), details.details_of(other or "")):
        return "other"
    return "same" if first == second else "unsure"


@lru_cache(maxsize=1024)
def _place_words(place: str) -> frozenset[str]:
    """Without spelling differences: "on floor two" and "on the 2nd floor" are one place."""
    found = details.details_of(place)
    named = {word for word in re.findall(r"[^\W\d]+", fold(place)) if not details.details_of(word)}
    return (stems(" ".join(named)) - _PLACE_FILLERS) | {detail.value for detail in found}


def add(ledger: Ledger, event: Event, *, missing: bool = False) -> None:
    for first in ledger.state.findings:
        if first.id == event.same_as:
            found = first.missing and not missing
            where = event.where or first.where if found else first.where or event.where
            changes = {"where": where, "count": first.count or event.count}
            ledger.update(
                "findings",
                first,
                reports=first.reports + 1,
                missing=first.missing and missing,
                **changes,
            )
            return
    sighting = Sighting(
        **item_fields(event),
        kind=event.type.partition(".")[2],
        count=event.count,
        confidence=event.confidence,
        possibly_same_as=event.possibly_same_as,
        missing=missing,
    )
    ledger.add("findings", sighting)


def cleared_by(ledger: Ledger, kind: str, unit: str | None, where: str | None) -> Sighting | None:
    """The fire, smoke or leak that an all-clear ends. A victim is never struck off this way."""
    if kind not in ("fire", "smoke", "hazmat"):
        return None
    known = [f for f in ledger.state.findings if f.kind == kind and not f.cleared_by][-_COMPARED:]
    if where:
        fitting = [f for f in known if compare_places(f.where, where) == "same"]
    else:
        fitting = [f for f in known if unit and f.unit == unit]
    return fitting[0] if len(fitting) == 1 else None
