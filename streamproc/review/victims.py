"""Follows each victim from the first report until found, and until brought out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from streamproc.exports.history import History
from streamproc.language import plans
from streamproc.mission.interpret.conditions import condition_of
from streamproc.mission.interpret.speech import Speech
from streamproc.mission.state import Sighting
from streamproc.records.events import Event
from streamproc.review.traffic import Transmission

# Later than this, a word of rescue is too likely to be about someone else.
_FOLLOWED_TURNS = 300
_OUT = {"out", "transported"}


@dataclass(eq=False)
class Rescue:
    """A step is None where neither the radio nor a person's correction ties it to this victim."""

    victim: Sighting
    found: Transmission | Event | None = None
    out: Transmission | Event | None = None


def rescues(history: History, traffic: Sequence[Transmission]) -> list[Rescue]:
    victims = {f.id: Rescue(f) for f in history.findings if f.kind == "victim"}
    reports: dict[str | None, list[Rescue]] = defaultdict(list)
    by_hand: list[tuple[Rescue, Event]] = []
    for event in history.events:
        rescue = victims.get(event.id) or victims.get(event.same_as or event.ref or "")
        if rescue and not rescue.victim.cleared_by and event.id not in history.dismissed:
            if event.by:
                by_hand.append((rescue, event))
            elif event.type == "finding.victim":
                reports[event.turn].append(rescue)
    followed: dict[Rescue, int] = {}
    for heard in traffic:
        named = reports.get(heard.id, [])
        followed = {
            rescue: place
            for rescue, place in (followed | dict.fromkeys(named, heard.place)).items()
            if heard.place - place < _FOLLOWED_TURNS and not rescue.out
        }
        if followed:
            _follow(heard, list(followed), named)
    for rescue, event in by_hand:
        rescue.found = rescue.found or (event if event.condition == "found" else None)
        rescue.out = rescue.out or (event if event.condition in _OUT else None)
    return list(victims.values())


def _follow(heard: Transmission, followed: list[Rescue], named: list[Rescue]) -> None:
    sought = [rescue for rescue in followed if not rescue.found]
    if not (named or len(sought) == 1 or _found_by(heard, followed)):
        return
    is_of_victim = named or "victim" in heard.words.topics or plans.THEM.search(heard.text)
    if not heard.turn or not is_of_victim or ("clear.victim" in heard.types and not named):
        return
    conditions = {condition_of(Speech(heard.turn, u)) for u in heard.turn.utterances}
    is_out = "unit.outside" in heard.types or bool(conditions & _OUT)
    # A crew that reports someone has them before its eyes, unless it says that they are missing.
    is_seen = heard.turn.speaker_role != "MC" and "missing" not in conditions
    if "found" in conditions or (named and (is_out or is_seen)):
        for rescue in named or (sought if len(sought) == 1 else ()):
            rescue.found = rescue.found or heard
    for rescue in {*named, *_found_by(heard, followed)}.intersection(followed) if is_out else ():
        rescue.out = heard


def _found_by(heard: Transmission, rescues: list[Rescue]) -> list[Rescue]:
    return [r for r in rescues if heard.speaker and r.found and r.found.speaker == heard.speaker]
