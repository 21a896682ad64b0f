"""The frames stage. It has no state."""

from collections.abc import Sequence

from msgspec.structs import replace

from streamproc.model.parser import Model, Passage
from streamproc.records.frames import Frame, ParsedTurn, Role, Words, words_at


def find_frames(passages: Sequence[Passage], model: Model) -> list[tuple[Frame, ...]]:
    """The frames of each utterance."""
    return [
        tuple(
            Frame(
                frame=found.name,
                target=Words(*words_at(passage.text, found.target)),
                negated=found.negated,
                confidence=round(found.confidence, 3),
                roles=tuple(
                    Role(*words_at(passage.text, role.span), role.name, role.core)
                    for role in found.roles
                ),
            )
            for found in model.frames(passage)
        )
        for passage in passages
    ]


def with_frames(turn: ParsedTurn, frames: Sequence[tuple[Frame, ...]]) -> ParsedTurn:
    pairs = zip(turn.utterances, frames, strict=True)
    return replace(turn, utterances=tuple(replace(u, frames=found) for u, found in pairs))
