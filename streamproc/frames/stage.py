"""The frames stage. It has no state, so it can run ahead, on every core or in batches."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from time import perf_counter
from typing import NamedTuple

from msgspec.structs import replace

from streamproc.batches import in_batches
from streamproc.errors import RecordError, StageError
from streamproc.model.parser import Model, Text
from streamproc.model.passage import Passage
from streamproc.model.profiles import FoundFrame, Profile
from streamproc.records.frames import Frame, ParsedTurn, Role, Words, words_at

_MAX_THREADS = 4
# A long turn counts as several, so that a batch's memory is bounded.
_TURN_CHARACTERS = 100


class Found(NamedTuple):
    """An utterance's frames. The mission stage always needs those of the radio profile."""

    frames: tuple[Frame, ...]
    radio_frames: tuple[Frame, ...] | None = None


class Reading(NamedTuple):
    """A turn's utterances and their frames, and its share of each of the two passes' seconds.

    With a `failure`, it holds what the model gave before that.
    """

    passages: Sequence[Passage] = ()
    frames: Sequence[Found] = ()
    words_s: float = 0
    roles_s: float = 0
    failure: RecordError | None = None


class Reader:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._cores = min(os.cpu_count() or 1, _MAX_THREADS)
        self._threads = ThreadPoolExecutor(self._cores)

    def read(self, texts: Sequence[Text], *, frames: bool = True) -> Iterator[Reading]:
        """A reading for each text, in order. A text that makes the model raise fails alone."""
        limit = self.model.batch_turns * _TURN_CHARACTERS
        batches = list(in_batches(texts, lambda text: max(len(text.text), _TURN_CHARACTERS), limit))
        if len(batches) == 1:
            yield from self._read(batches[0], frames)
            return
        # No further ahead than keeps each core busy: the later stages need one of them.
        ahead: deque[Future[Sequence[Reading]]] = deque()
        for batch in batches:
            ahead.append(self._threads.submit(self._read, batch, frames))
            if len(ahead) > self._cores:
                yield from ahead.popleft().result()
        while ahead:
            yield from ahead.popleft().result()

    def _read(self, texts: Sequence[Text], frames: bool) -> Sequence[Reading]:
        readings = [Reading()] * len(texts)
        try:
            started = perf_counter()
            readings = list(map(Reading, self.model.read(texts)))
            read = perf_counter()
            if frames:
                readings = _with_profile(readings, self.model.radio)
            if frames and self.model.framenet:
                readings = _with_profile(readings, self.model.framenet)
        except Exception as error:
            failure = StageError.of(error)
            if len(texts) == 1:
                return [readings[0]._replace(failure=failure)]
            return [self._read([text], frames)[0] for text in texts]
        words_s, roles_s = (read - started) / len(texts), (perf_counter() - read) / len(texts)
        return [reading._replace(words_s=words_s, roles_s=roles_s) for reading in readings]


def _with_profile(readings: Sequence[Reading], profile: Profile) -> list[Reading]:
    """The frames of a second profile take the place of the first's, which become `radio_frames`."""
    passages = [passage for reading in readings for passage in reading.passages]
    new = map(_frames, passages, profile.find(passages))
    earlier = (found.frames for reading in readings for found in reading.frames)
    found = (Found(frames, next(earlier, None)) for frames in new)
    return [r._replace(frames=list(islice(found, len(r.passages)))) for r in readings]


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
