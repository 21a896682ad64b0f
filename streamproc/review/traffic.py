"""A mission's transmissions as evidence: each with its events, and with what it replies to."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from streamproc.dialogue.names import name_parts
from streamproc.exports.history import History
from streamproc.language import plans, wording
from streamproc.records.base import instant
from streamproc.records.events import Event
from streamproc.records.frames import Callsign, ParsedTurn, in_radio_profile
from streamproc.records.scheme import ASSESSMENTS
from streamproc.review.terms import Bag, Term, bag_in, bag_of, placed_terms
from streamproc.review.topics import EVENT_TOPICS

_OWN_REPLIES = ("task.accepted", "task.progress", "task.done", "task.declined", "task.failed")
_REPLY_WITHIN_S = 45
_REPLY_WITHIN_TURNS = 3


@dataclass(eq=False)
class Transmission:
    """`turn` is None for an event that a person added without one.

    `prompt` holds the words of the order or question that it replies to.
    """

    turn: ParsedTurn | None
    time: datetime | None
    speaker: str | None
    text: str
    events: list[Event]
    place: int = 0
    prompt: str = ""
    is_dispatch: bool = False
    calls_dispatch: bool = False
    at: float | None = field(init=False)
    types: set[str] = field(init=False)
    refs: list[tuple[str | None, str | None]] = field(init=False)

    def __post_init__(self) -> None:
        self.at = instant(self.time) if self.time else None
        self.types = {event.type for event in self.events}
        self.refs = [(event.ref, event.unit) for event in self.events if event.ref]

    @property
    def id(self) -> str | None:
        return self.turn.turn if self.turn else None

    @cached_property
    def acts(self) -> set[str]:
        return {utterance.act for utterance in self.turn.utterances} if self.turn else set()

    @cached_property
    def terms(self) -> list[Term]:
        """Without call signs, but for those that get an order: it matters who is sent."""
        utterances = self.turn.utterances if self.turn else ()
        sent = {event.unit for event in self.events if event.type == "task.ordered"}
        signs = [
            sign
            for utterance in utterances
            for sign in utterance.callsigns
            if sign.unit not in sent and _only_names(sign, self.text)
        ]
        return [
            term
            for start, term in placed_terms(self.text)
            if not (signs and any(sign.start <= start < sign.end for sign in signs))
        ]

    @cached_property
    def words(self) -> Bag:
        return bag_of(self.terms)

    @cached_property
    def prompt_words(self) -> Bag:
        return bag_in(self.prompt)

    @cached_property
    def event_topics(self) -> set[str]:
        names = (e.what if e.type == "benchmark" else e.type for e in self.events)
        topics = {topic for name in names for topic in EVENT_TOPICS.get(name or "", "").split()}
        if any(kind.startswith("finding.") for kind in self.types):
            topics |= {"find", "size_up"}
        if "task.ordered" in self.types and self.is_dispatch:
            topics |= {"respond", "alarm"}
        return topics

    @cached_property
    def topics(self) -> frozenset[str]:
        return self.words.topics | self.prompt_words.topics | self.event_topics

    @cached_property
    def roots(self) -> frozenset[str]:
        return self.words.roots | self.prompt_words.roots

    @cached_property
    def frames(self) -> set[str]:
        utterances = in_radio_profile(self.turn).utterances if self.turn else ()
        return {frame.frame for u in utterances for frame in u.frames if not frame.negated}

    @cached_property
    def addressees(self) -> set[str | None]:
        called = {u.addressee for u in self.turn.utterances} if self.turn else set()
        return called | {e.unit for e in self.events if e.type in ("task.ordered", "question")}


def _only_names(sign: Callsign, text: str) -> bool:
    """In "Decon is ready", the call sign is also what is spoken of."""
    is_title = any(p.isdecimal() or p in wording.COMMAND for p in name_parts(sign.text))
    return is_title or text[sign.end : sign.end + 1] in ",."


def transmissions(history: History) -> list[Transmission]:
    by_turn: dict[str | None, list[Event]] = defaultdict(list)
    for event in history.standing:
        # A timed alert says what was not heard.
        if (event.turn in history.turns or event.by) and event.type not in ASSESSMENTS:
            by_turn[event.turn if event.turn in history.turns else None].append(event)
    heard = [
        Transmission(turn, turn.time or turn.arrival, turn.speaker, turn.text, by_turn[turn.turn])
        for turn in history.turns.values()
        if not turn.noise
    ]
    dispatchers = {
        unit
        for unit in {transmission.speaker for transmission in heard}
        for name in ((unit, *history.state.roster_names.get(unit, ())) if unit else ())
        if not plans.DISPATCH.isdisjoint(name_parts(name))
    }
    for place, transmission in enumerate(heard):
        transmission.place, transmission.is_dispatch = place, transmission.speaker in dispatchers
        transmission.calls_dispatch = not dispatchers.isdisjoint(transmission.addressees)
        before = heard[max(place - _REPLY_WITHIN_TURNS, 0) : place]
        transmission.prompt = _orders(transmission, history, by_turn) or _asked(
            transmission, before
        )
    added = [
        Transmission(None, event.time, event.unit, event.what or "", [event], place)
        for place, event in enumerate(by_turn[None], len(heard))
    ]
    return heard + added


def _orders(reply: Transmission, history: History, by_turn: dict[str | None, list[Event]]) -> str:
    """An order's `what` may be a part of it, so take the whole turn if that holds no other."""
    words = []
    for event in reply.events:
        if event.type in _OWN_REPLIES and event.ref and reply.speaker in (event.unit, None):
            turn = history.turns.get(event.ref_turn or "")
            orders = [e for e in by_turn[turn.turn] if e.type == "task.ordered"] if turn else []
            words.append(turn.text if turn and len(orders) == 1 else event.what or "")
        elif event.type == "question.answered" and event.ref in history.by_id:
            words.append(history.words(history.by_id[event.ref]))
    return " ".join(dict.fromkeys(words))


def _asked(reply: Transmission, before: list[Transmission]) -> str:
    if reply.speaker is None or not reply.acts & {"Affirmative", "Confirm", "Inform"}:
        return ""
    for earlier in reversed(before):
        is_stale = reply.at and earlier.at and reply.at - earlier.at > _REPLY_WITHIN_S
        if earlier.speaker == reply.speaker or is_stale:
            break
        asks = "Request" if "Affirmative" in reply.acts else "Question"
        if reply.speaker in earlier.addressees and asks in earlier.acts:
            return earlier.text
    return ""
