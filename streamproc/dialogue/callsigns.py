"""Ties the model's call-sign spans to units."""

from collections.abc import Iterator, Sequence

from streamproc.dialogue.names import Directory
from streamproc.model.passage import Passage
from streamproc.model.words import Span
from streamproc.records.frames import Callsign, words_at
from streamproc.records.scheme import BROADCAST

_MAX_MISSED_WORDS = 3


def resolve_callsigns(
    passage: Passage, found: Sequence[tuple[str, Span]], directory: Directory, speaker: str | None
) -> tuple[Callsign, ...]:
    """`speaker` is the turn's own, if it has one; a name that it gives for itself is learned."""
    signs: list[Callsign] = []
    for kind, tagged in found:
        span = next(_listed_spans(passage, tagged, directory), tagged)
        start, end, name = words_at(passage.text, span)
        if (signs and start < signs[-1].end) or not any(map(str.isalnum, name)):
            continue
        speaking = kind == "from"
        if speaker and directory.listed_role(speaker) and (listed := directory.listed(name)):
            # The roster knows better than the word order who is speaking.
            speaking = listed == speaker
        unit = directory.resolve(name)
        speaking = speaking and unit != BROADCAST
        if speaking and speaker:
            directory.learn(name, speaker)
            unit = speaker
        signs.append(Callsign(start, end, name, "from" if speaking else "to", unit))
    return tuple(signs)


def _listed_spans(passage: Passage, span: Span, directory: Directory) -> Iterator[Span]:
    """Names of the roster that hold the tagged span, which may have missed a word of a rare one."""
    starts = [start for start, _ in passage.words if start <= span[0]][::-1]
    ends = [end for _, end in passage.words if end >= span[1]]
    for missed in range(_MAX_MISSED_WORDS + 1):
        for before, start in enumerate(starts[: missed + 1]):
            for end in ends[missed - before : missed - before + 1]:
                name = passage.text[start:end]
                if (not missed or "," not in name) and directory.listed(name):
                    yield start, end
