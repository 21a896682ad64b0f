"""An utterance as the encoder has read it."""

from dataclasses import dataclass

from streamproc.model.decoding import Scores
from streamproc.model.words import Span


@dataclass(frozen=True, slots=True)
class Passage:
    """One utterance of a turn, with the encoder's outputs for its words."""

    text: str
    words: list[Span]
    vectors: Scores
    tags: Scores
    targets: Scores
    negations: Scores
    frames: Scores

    @property
    def span(self) -> Span:
        return self.words[0][0], self.words[-1][1]

    def characters(self, words: Span) -> Span:
        """The code points of a run of words, less any punctuation that trails it."""
        first, last = words[0], words[1] - 1
        while last > first and self.text[self.words[last][0]] in ",.;:!?":
            last -= 1
        return self.words[first][0], self.words[last][1]
