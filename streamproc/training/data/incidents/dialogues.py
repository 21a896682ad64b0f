"""Reads a labelled dialogue as an incident, as far as what is said settles what changes."""

from collections.abc import Iterator, Sequence

from streamproc.dialogue.names import roster_index
from streamproc.language.wording import MAYDAY
from streamproc.model.tracking import REPORTS
from streamproc.model.words import split_words
from streamproc.records.scheme import BROADCAST
from streamproc.records.turns import Unit
from streamproc.training.data.corpus import speaker_runs
from streamproc.training.data.incidents.situation import Fact, Incident, Situation, Step
from streamproc.training.data.labelled import Dialogue, LabelledUtterance

_ACKS = ("accepted", "progress")
# These may end an order with no report, which dialogues do not label.
_MOVES_ON = {"task.ordered", "task.started", "position", "status.ready"}
_TURN_UTTERANCES = 3


def as_incident(dialogue: Dialogue, *, joined: bool) -> Incident:
    """With `joined`, a speaker's consecutive utterances make one transmission."""
    units = {unit.id: unit for unit in dialogue.units}
    for u in dialogue.utterances:
        if u.speaker and u.speaker not in units:
            units[u.speaker] = Unit(id=u.speaker)
    roster, size = tuple(units.values()), _TURN_UTTERANCES if joined else 1
    steps: list[Step] = []
    heard: set[str] = set()
    for run in speaker_runs(dialogue):
        spoken = [u for place in run if (u := dialogue.utterances[place]).act]
        for start in range(0, len(spoken), size):
            steps.append(_step(spoken[start : start + size], roster, steps, heard))
    return Incident(dialogue.name, roster, steps)


def _step(
    turn: Sequence[LabelledUtterance], roster: tuple[Unit, ...], steps: list[Step], heard: set[str]
) -> Step:
    """`heard` gathers the event types of the dialogue so far."""
    situation = steps[-1].situation if steps else Situation()
    words: list[str] = []
    facts: list[Fact] = []
    for u in turn:
        words += [u.text[start:end] for start, end in split_words(u.text)]
        for fact in _facts(u, roster, situation):
            situation = situation.after(fact, len(steps))
            facts.append(fact)
    types = {event.type for u in turn for event in u.events}
    text = " ".join(u.text for u in turn)
    labelled = frozenset(_settled(types, heard, text, facts))
    heard |= types
    return Step(text, words, turn[0].speaker, tuple(facts), situation, labelled=labelled)


def _facts(u: LabelledUtterance, roster: tuple[Unit, ...], before: Situation) -> Iterator[Fact]:
    types = {event.type for event in u.events}
    reports = [(e.type.removeprefix("task."), str(e.ref)) for e in u.events]
    for unit, name in before.orders:
        shared = (u.speaker, name) in before.orders and unit != u.speaker
        if kinds := [k for k, ref in reports if ref == name and k in REPORTS and not shared]:
            yield from (Fact(kind, unit, name) for kind in kinds)
            yield Fact("ack" if set(kinds) <= set(_ACKS) else "end", unit, name)
    if "task.ordered" in types:
        yield from (Fact("order", unit, str(u.id)) for unit in _ordered(u, roster))
    if "mayday" in types:
        yield Fact("mayday" if MAYDAY.search(u.text) else "alarm", u.speaker)
    if "evacuation" in types:
        yield Fact("evacuate")
    if "finding.victim" in types:
        yield Fact("victims", numbers=(before.victims[0] + 1,) * 2)


def _ordered(u: LabelledUtterance, roster: tuple[Unit, ...]) -> list[str | None]:
    index = roster_index(roster)
    called = (index.owners(u.text[slice(*sign.span)]) for sign in u.callsigns if sign.kind == "to")
    if named := sorted({unit for owners in called if len(owners) == 1 for unit in owners}):
        return [*named]
    if u.addressee == BROADCAST:
        return []
    return [u.addressee if u.addressee in index.roles else None]


def _settled(types: set[str], heard: set[str], text: str, facts: list[Fact]) -> Iterator[str]:
    yield from ("ack", "speaks", *REPORTS)
    orders = [fact for fact in facts if fact.verb == "order"]
    if "task.ordered" not in types or (orders and "resource.requested" not in types):
        yield "order"
    if types.isdisjoint(_MOVES_ON):
        yield "end"
    if "finding.victim" not in (types & heard) and not types & {"clear.victim", "mayday"}:
        yield "count"
    if "mayday" not in heard:
        if "mayday" in types or types.isdisjoint({"status.problem", "finding.victim"}):
            yield "alarm"
        if "mayday" in types or not MAYDAY.search(text):
            yield "mayday"
    if "evacuation" not in heard:
        yield "evacuate"
