"""The frames stage. It has no state, so it can run ahead, on every core or in batches."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from time import perf_counter
from typing import NamedTuple

from msgspec.structs import replace

from streamproc.errors import RecordError, StageError
from streamproc.model.parser import Model, Text
from streamproc.model.passage import Passage
from streamproc.model.profiles import FoundFrame, Profile
from streamproc.records.frames import Frame, ParsedTurn, Role, Words, words_at

_MAX_THREADS = 4


class Found(NamedTuple):
    """An utterance's frames. The mission stage always needs those of the radio profile."""

    frames: tuple[Frame, ...]
    radio_frames: tuple[Frame, ...] | None = None


class Reading(NamedTuple):
    """A turn's utterances and their frames, and the seconds that each of the two passes took."""

    passages: Sequence[Passage] = ()
    frames: Sequence[Found] = ()
    words_s: float = 0
    roles_s: float = 0


class Reader:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))

    def read(
        self, texts: Sequence[Text], *, frames: bool = True
    ) -> Iterator[Reading | RecordError]:
        """A reading for each text, in order. A text that makes the model raise fails alone."""
        size = self.model.batch_turns
        batches = [texts[start : start + size] for start in range(0, len(texts), size)]
        spread = self._threads.map if len(batches) > 1 else map
        return chain.from_iterable(spread(lambda batch: self._read(batch, frames), batches))

    def _read(self, texts: Sequence[Text], frames: bool) -> Sequence[Reading | RecordError]:
        try:
            started = perf_counter()
            turns = self.model.read(texts)
            read = perf_counter()
            passages = list(chain.from_iterable(turns)) if frames else []
            found = self._found(passages)
            by_turn = [list(islice(found, len(turn))) for turn in turns]
        except Exception as error:
            failure = StageError.of(error)
            return [failure] if len(texts) == 1 else [self._read([t], frames)[0] for t in texts]
        seconds = read - started, perf_counter() - read
        return [Reading(*pair, *seconds) for pair in zip(turns, by_turn, strict=True)]

    def _found(self, passages: Sequence[Passage]) -> Iterator[Found]:
        def by(profile: Profile) -> Iterator[tuple[Frame, ...]]:
            return map(_frames, passages, profile.find(passages))

        if self.model.framenet:
            return map(Found, by(self.model.framenet), by(self.model.radio))
        return map(Found, by(self.model.radio))


def _frames(passage: Passage, found: list[FoundFrame]) -> tuple[Frame, ...]:
    return tuple(
        Frame(
            frame=frame.name,
            target=Words(*words_at(passage.text, frame.target)),
            negated=frame.negated,
            confidence=round(frame.confidence, 3),
            roles=tuple(Role(*words_at(passage.text, r.span), r.name, r.core) for r in frame.roles),
        )
        for frame in found
    )


def with_frames(turn: ParsedTurn, frames: Sequence[Found]) -> ParsedTurn:
    pairs = zip(turn.utterances, frames, strict=True)
    return replace(turn, utterances=tuple(replace(u, **found._asdict()) for u, found in pairs))
