"""One utterance with its turn, as the mission stage reads it."""

from dataclasses import dataclass
from functools import cached_property

from streamproc.model.words import stems
from streamproc.records.frames import Cue, Frame, ParsedTurn, Utterance


@dataclass(frozen=True)
class Speech:
    turn: ParsedTurn
    utterance: Utterance

    @property
    def text(self) -> str:
        return self.turn.text[self.utterance.start : self.utterance.end]

    @cached_property
    def cues(self) -> dict[str, Cue]:
        return {cue.type: cue for cue in self.utterance.cues}

    @cached_property
    def content_frames(self) -> list[Frame]:
        return [f for f in self.utterance.frames if not f.frame.startswith("Communication_")]

    @cached_property
    def stems(self) -> frozenset[str]:
        """Call signs are left out: they say who talks, and nothing of the subject."""
        return stems(self.text) - stems(" ".join(sign.text for sign in self.utterance.callsigns))

    @cached_property
    def addressees(self) -> list[str | None]:
        called = (sign.unit for sign in self.utterance.callsigns if sign.kind == "to")
        named = [unit for unit in dict.fromkeys(called) if unit != self.turn.speaker]
        return [*named] or [self.utterance.addressee]
