"""Which earlier finding a report is about."""

import re
from functools import lru_cache
from typing import Literal

from streamproc.language import wording
from streamproc.language.numbers import plain_tokens, with_digits
from streamproc.mission.interpret import details, phrases
from streamproc.mission.interpret.counts import count_of
from streamproc.mission.interpret.speech import Speech
from streamproc.mission.interpret.traits import differ, traits_of
from streamproc.mission.ledger import Fields
from streamproc.mission.state import MissionState, Sighting
from streamproc.model.words import fold, stems

Match = Literal["same", "unsure", "other"]
_COMPARED = 20
_BARE_STEMS = 2
_PLACE_FILLERS = stems(wording.PLACE_FILLERS)


def _known(state: MissionState, kind: str) -> list[Sighting]:
    return [f for f in state.findings if f.kind == kind and not f.cleared_by][-_COMPARED:]


def likest_victim(state: MissionState, speech: Speech) -> Sighting | None:
    """The one that shares most words with the utterance, or else the latest."""
    return max(
        _known(state, "victim"),
        key=lambda f: (len(speech.stems & stems(f"{f.what or ''} {f.where or ''}")), f.seq),
        default=None,
    )


def victim_match(state: MissionState, speech: Speech) -> Match | None:
    """How the one party that the words report compares with the known ones, by place and looks."""
    cue = speech.cues.get("finding.victim")
    subjects = phrases.subjects(speech, cue.spans) if cue else []
    if len(subjects) != 1 or wording.FURTHER.search(speech.text):
        return None
    what, where = subjects[0].text, phrases.place_of(speech, subjects[0], [])
    looks = traits_of(what.split())
    known = _known(state, "victim")
    alike = [old for old in known if not differ(traits_of((old.what or "").split()), looks)]
    numbers = set(filter(str.isdecimal, _exact_words(speech.without_callsigns)))
    if not where:
        # "We found a victim" has nothing to tell one person from another.
        is_bare = len(speech.stems) <= _BARE_STEMS and numbers <= {str(count_of(what))}
        return "unsure" if alike and is_bare else None
    if known and all(_is_elsewhere(old.where or "", where) for old in known):
        return "other"
    # Merging two people is worse than counting one twice, so every word and number has to agree.
    return next(
        (
            "same"
            for old in alike
            if (count_of(what), _exact_words(where)) == (old.count, _exact_words(old.where or ""))
            and numbers <= {str(old.count), *_exact_words(f"{old.what} {old.where}")}
        ),
        None,
    )


def _is_elsewhere(one: str, other: str) -> bool:
    """Another floor or side, or "in 204" and "in 306"."""
    first, second = details.details_of(one), details.details_of(other)
    rooms = [
        {d.value for d in own if d.kind == "number" and not d.beside} for own in (first, second)
    ]
    return bool(details.substitution(first, second)) or (
        all(rooms) and rooms[0].isdisjoint(rooms[1])
    )


def _exact_words(phrase: str) -> list[str]:
    words = with_digits(plain_tokens(fold(phrase)))
    return [
        w
        for place, w in enumerate(words)
        if w not in wording.SMALL_WORDS or words[place - 1].isdecimal()
    ]


def sameness(state: MissionState, speech: Speech, new: Sighting) -> Fields:
    """The `same_as` or `possibly_same_as` of a finding other than a victim."""
    if wording.FURTHER.search(new.what or ""):
        return Fields()
    matches: dict[Match, list[str]] = {"same": [], "unsure": [], "other": []}
    for old in _known(state, new.kind):
        if old.turn != speech.turn.turn:
            matches[_compare(old, new)].append(old.id)
    if matches["same"] and not wording.FURTHER.search(speech.text):
        return Fields(same_as=matches["same"][-1])
    candidates = matches["same"] or matches["unsure"]
    return Fields(possibly_same_as=candidates[-1] if candidates else None)


def _compare(old: Sighting, new: Sighting) -> Match:
    is_alike = stems(old.what or "") & stems(new.what or "")
    if new.kind not in ("fire", "smoke") and not is_alike:
        return "other"
    place = _compare_places(old.where, new.where)
    counts_differ = (old.count or 1) != (new.count or old.count or 1)
    return "unsure" if place == "same" and counts_differ else place


def _compare_places(one: str | None, other: str | None) -> Match:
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


def cleared(state: MissionState, kind: str, unit: str | None, where: str | None) -> Sighting | None:
    """The fire, smoke or leak that an all-clear ends. A victim is never struck off this way."""
    known = _known(state, kind) if kind in ("fire", "smoke", "hazmat") else []
    if where:
        fitting = [f for f in known if _compare_places(f.where, where) == "same"]
    else:
        fitting = [f for f in known if unit and f.unit == unit]
    return fitting[0] if len(fitting) == 1 else None
