"""Hears a turn, a stretch at a time, and lets each topic write what it changes."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from streamproc.dialogue.names import name_key, name_parts
from streamproc.language import wording
from streamproc.mission.interpret import (
    accountability,
    alarms,
    early_warning,
    evacuation,
    exchanges,
    maydays,
    readback,
    recall,
    reports,
    tasks,
    victims,
)
from streamproc.mission.interpret.beliefs import Beliefs
from streamproc.mission.interpret.hearing import Hearing
from streamproc.mission.interpret.said import MAX_WORDS, Wording
from streamproc.mission.interpret.scene import Recall
from streamproc.mission.interpret.speech import Speech
from streamproc.mission.interpret.tracker import Tracks
from streamproc.mission.ledger import Ledger
from streamproc.mission.state import MissionState
from streamproc.model.words import Span, spoken_words, touched_words
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn, Utterance

# About the longest that the tracker was trained on.
_STRETCH_WORDS = 80
_TOPICS = (
    maydays,
    alarms,
    accountability,
    evacuation,
    exchanges,
    tasks,
    victims,
    reports,
    readback,
)


class Listener:
    """With no tracker, only the set phrases and the utterances' own cues are heard."""

    def __init__(
        self, state: MissionState, turn: ParsedTurn, tracker: Tracks | None, carried: bytes | None
    ) -> None:
        self._turn, self._tracker = _with_known_names(turn, state), tracker
        self._words = spoken_words(turn.text)
        self._recall = recall.for_model(state.recall, tracker.name) if tracker else state.recall
        self._vectors = tracker.vectors(turn.text, carried) if tracker and self._words else None
        self._stretches = list(_stretches(self._turn.utterances, self._words))
        self._first = self._hear(state, *self._stretches[0]) if self._stretches else None

    def interpret(self, ledger: Ledger) -> None:
        for place, stretch in enumerate(self._stretches):
            heard = self._hear(ledger.state, *stretch) if place or not self._first else self._first
            for topic in _TOPICS:
                topic.record(ledger, heard)
        early_warning.withdraw_early_warning(ledger, self._turn)

    def remember(self, state: MissionState, events: Sequence[Event]) -> Recall:
        if self._first is None or self._vectors is None:
            return self._recall
        vectors = self._vectors[self._stretches[0][1]]
        return recall.remembered(self._recall, state, self._first, vectors, events)

    def _hear(self, state: MissionState, utterances: Sequence[Utterance], part: slice) -> Hearing:
        turn, words, orders = self._turn, self._words[part], recall.open_orders(state)
        scene = recall.scene_of(state, self._recall, turn, orders)
        signs: dict[str, list[int]] = {}
        for sign in (sign for utterance in utterances for sign in utterance.callsigns):
            if sign.unit in scene.parties and not state.roster_names.get(sign.unit):
                first, last = touched_words(words, (sign.start, sign.end))
                signs.setdefault(sign.unit, []).extend(range(first, last + 1))
        said = Wording([turn.text[start:end] for start, end in words], scene, signs)
        speeches = [Speech(turn, utterance) for utterance in utterances]
        if self._tracker is None or self._vectors is None:
            return Hearing(speeches, words, said, Beliefs(), orders, float)
        beliefs = self._tracker.believe(said, self._vectors[part], scene)
        return Hearing(speeches, words, said, beliefs, orders, self._tracker.calibrated)


def _stretches(
    utterances: Sequence[Utterance], words: Sequence[Span]
) -> Iterator[tuple[Sequence[Utterance], slice]]:
    """Runs of utterances, each with its words."""
    run: list[Utterance] = []
    start = end = 0
    for utterance in utterances if words else ():
        first, last = touched_words(words, (utterance.start, utterance.end))
        if run and last - start >= _STRETCH_WORDS:
            yield run, slice(start, end)
            run = []
        start = start if run else first
        end = min(last + 1, start + MAX_WORDS)
        run.append(utterance)
    if run:
        yield run, slice(start, end)


def _with_known_names(turn: ParsedTurn, state: MissionState) -> ParsedTurn:
    """The dialogue stage does not know who is "Command" or "Division 2" at present."""
    spoken = {turn.to, *(u.addressee for u in turn.utterances)}
    spoken |= {sign.unit for u in turn.utterances for sign in u.callsigns}
    unknown = [name for name in spoken if name and name not in state.roster]
    if not unknown:
        return turn
    given = {name_key(n): unit for unit, s in state.stations.items() for n in s.given_names}
    holders: dict[str | None, str] = {}
    for name in unknown:
        is_command = not wording.COMMAND.isdisjoint(name_parts(name)) and name not in state.stations
        if holder := given.get(name_key(name)) or (state.command if is_command else None):
            holders[name] = holder
    utterances = (
        replace(
            u,
            addressee=holders.get(u.addressee, u.addressee),
            callsigns=tuple(replace(s, unit=holders.get(s.unit, s.unit)) for s in u.callsigns),
        )
        for u in turn.utterances
    )
    to = holders.get(turn.to, turn.to)
    return replace(turn, to=to, utterances=tuple(utterances)) if holders else turn
