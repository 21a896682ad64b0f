"""A stretch of a turn as the topics hear it: its words, its speaker, the tracker's beliefs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from streamproc.dialogue.names import name_parts
from streamproc.language import wording
from streamproc.mission.interpret import phrases
from streamproc.mission.interpret.beliefs import Beliefs, Facts
from streamproc.mission.interpret.said import Wording
from streamproc.mission.interpret.speech import Speech
from streamproc.mission.state import MissionState, Task
from streamproc.model.words import Span
from streamproc.records.frames import ParsedTurn, Words, words_at

UNKNOWN_UNIT = "?"
"""Stands in the scene for whoever called a mayday without being known."""
_SPEAKER = 0.5


def may_be_unit(state: MissionState, name: str) -> bool:
    """Beside a roster, a name that has never spoken needs the form of a call sign: "Engine 9"."""
    if not state.roster or name in state.roster or name in state.stations:
        return True
    parts = name_parts(name)
    return not wording.UNIT_KINDS.isdisjoint(parts) and any(map(str.isdecimal, parts))


@dataclass(frozen=True)
class Hearing:
    """`words` are spans of the turn's text. `orders` are the tasks behind the scene's orders."""

    speeches: Sequence[Speech]
    words: Sequence[Span]
    said: Wording
    beliefs: Beliefs
    orders: Sequence[Task]
    calibrated: Callable[[float], float]

    @property
    def turn(self) -> ParsedTurn:
        return self.speeches[0].turn

    @cached_property
    def speaker(self) -> str | None:
        """The turn's speaker, or else the unit that the tracker takes it for."""
        turn = self.turn
        guess, belief = self.beliefs.likeliest("speaks")
        if self.is_speaker_known or belief < _SPEAKER:
            return turn.speaker
        return None if guess == UNKNOWN_UNIT else guess

    @cached_property
    def text(self) -> str:
        first, last = self.speeches[0], self.speeches[-1]
        return first.turn.text[first.utterance.start : last.utterance.end]

    @cached_property
    def named(self) -> frozenset[str]:
        return self.said.named | set(filter(None, [self.turn.to]))

    @property
    def is_speaker_known(self) -> bool:
        """A speaker who is only guessed at may be anyone."""
        return self.turn.speaker_source in ("given", "learned")

    def _role(self, state: MissionState) -> str | None:
        return self.turn.speaker_role or state.role(self.speaker)

    def leads(self, state: MissionState) -> bool:
        is_command = self.speaker is not None and self.speaker == state.command
        return is_command or self._role(state) in ("MC", "TL")

    def speaks_for(self, state: MissionState, unit: str | None) -> bool:
        """Whether these words can be about the unit: they are its own, its leader's, or name it.

        Command leads everyone, and others lead the units that they have given an order.
        """
        if not self.is_speaker_known or unit in (None, self.speaker, *self.named):
            return True
        if self._role(state) == "MC" or self.speaker == state.command:
            return True
        return any((task.opener, task.unit) == (self.speaker, unit) for task in state.tasks)

    def states(self, phrase: re.Pattern[str]) -> bool:
        """Whether a sentence has the phrase, and is no question, condition, denial or exception."""
        return any(
            phrase.search(sentence)
            and "?" not in sentence
            and not wording.UNSETTLED.search(sentence)
            for sentence in phrases.sentences(self.text)
        )

    def cue(self, *types: str) -> float:
        return max([speech.cue(kind) for speech in self.speeches for kind in types])

    def speech_of(self, *types: str) -> Speech:
        """The utterance most likely to state one of these, or else the one that says most."""
        if len(self.speeches) == 1:
            return self.speeches[0]
        return max(self.speeches, key=lambda s: (max(map(s.cue, types), default=0), len(s.stems)))

    def speech_at(self, words: Words) -> Speech:
        return max(self.speeches, key=lambda speech: phrases.overlap(speech.utterance, words))

    def phrase(self, span: Span) -> Words:
        """From a first and a last word."""
        text = self.turn.text
        return Words(*words_at(text, (self.words[span[0]][0], self.words[span[1]][1])))

    def believed(self, fact: str, threshold: float) -> Iterator[tuple[str, float]]:
        for unit, facts in self.beliefs.units.items():
            if facts[fact] >= threshold and unit != UNKNOWN_UNIT:
                yield unit, facts[fact]

    def of_orders(self) -> Iterator[tuple[Task, Facts]]:
        return ((self.orders[place], facts) for place, facts in self.beliefs.orders.items())
