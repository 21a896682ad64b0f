"""Finds targets, frames and roles in the encoder's reading, under either profile."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from streamproc.errors import ModelError
from streamproc.model.backend import Backend, RoleQuery
from streamproc.model.calibration import Calibration, read_calibration
from streamproc.model.decoding import Scores, chosen_roles, sigmoid
from streamproc.model.folder import FRAMENET_ROLES, FRAMENET_WORDS, LEXICON
from streamproc.model.labels import FrameRoles, Labels
from streamproc.model.lexicon import Lexicon
from streamproc.model.passage import Passage
from streamproc.model.spans import role_candidates
from streamproc.model.words import Span, fold, written_end

PROFILES = ("radio", "framenet")


class Target(NamedTuple):
    """`presence` is the belief that the word is a target, `choice` that in its frame."""

    word: int
    span: Span
    frame: int
    presence: float = 1
    choice: float = 1


@dataclass(frozen=True, slots=True)
class FoundRole:
    name: str
    core: bool
    span: Span


@dataclass(frozen=True, slots=True)
class FoundFrame:
    name: str
    target: Span
    negated: bool
    confidence: float
    roles: list[FoundRole]


class Profile(ABC):
    frames: list[FrameRoles]
    calibration: Calibration
    nested: bool
    """Whether a role may hold its own target."""
    role_threshold: float

    @abstractmethod
    def targets(self, passage: Passage) -> Iterator[Target]: ...

    @abstractmethod
    def _role_scores(self, queries: Sequence[RoleQuery]) -> list[Scores]: ...

    def find(self, passages: Sequence[Passage]) -> list[list[FoundFrame]]:
        """Every target of each utterance, with its frame and roles."""
        return self.with_roles(passages, [list(self.targets(passage)) for passage in passages])

    def with_roles(
        self, passages: Sequence[Passage], found: Sequence[Sequence[Target]]
    ) -> list[list[FoundFrame]]:
        queries = []
        for passage, targets in zip(passages, found, strict=True):
            if asked := [target for target in targets if self._has_roles(passage, target)]:
                queries.append(
                    RoleQuery(passage.vectors, [t.word for t in asked], [t.frame for t in asked])
                )
        scores = iter(self._role_scores(queries))
        return [
            [self._frame(p, t, next(scores) if self._has_roles(p, t) else None) for t in targets]
            for p, targets in zip(passages, found, strict=True)
        ]

    def _has_roles(self, passage: Passage, target: Target) -> bool:
        return (self.nested or len(passage.words) > 1) and bool(self.frames[target.frame].roles)

    def _frame(self, passage: Passage, target: Target, scores: Scores | None) -> FoundFrame:
        frame, roles = self.frames[target.frame], []
        if scores is not None:
            candidates = role_candidates(len(passage.words), target.word, self.nested)
            chosen = chosen_roles(scores, candidates, frame, self.role_threshold)
            roles = [
                FoundRole(frame.roles[role], role < len(frame.core), passage.characters(span))
                for role, span in sorted(chosen, key=lambda choice: choice[1])
            ]
        start, end = target.span
        return FoundFrame(
            name=frame.name,
            target=target.span,
            negated=bool(passage.negations[target.word] > 0),
            confidence=self.calibration(target.presence * target.choice),
            roles=[role for role in roles if self.nested or not start <= role.span[0] < end],
        )


class RadioProfile(Profile):
    nested = False
    role_threshold = 0.5

    def __init__(self, folder: Path, labels: Labels, backend: Backend) -> None:
        self.frames, self.backend = labels.frames, backend
        self.calibration = read_calibration(folder, "frame")

    def targets(self, passage: Passage) -> Iterator[Target]:
        end = 0
        for word, score in enumerate(passage.targets.tolist()):
            start = passage.words[word][0]
            if score > 0 and start >= end and passage.text[start].isalnum():
                end = min(written_end(passage.text, passage.words[word][1]), passage.span[1])
                frame = int(passage.frames[word].argmax())
                beliefs = 1 / (1 + math.exp(-score)), math.exp(passage.frames[word, frame])
                yield Target(word, (start, end), frame, *beliefs)

    def _role_scores(self, queries: Sequence[RoleQuery]) -> list[Scores]:
        return self.backend.roles(queries)


class FrameNetProfile(Profile):
    """All of FrameNet's frames, for English. Its heads run on the CPU, whatever the device."""

    nested = True
    role_threshold = 0.4
    target_threshold = 0.4

    def __init__(self, folder: Path, labels: Labels) -> None:
        from streamproc.model.cpu import Graph, RoleGraph

        if not labels.framenet:
            raise ModelError(f"{folder} has no framenet profile: train it with --framenet")
        self.frames = labels.framenet
        self.calibration = read_calibration(folder, "framenet")
        self._lexicon = Lexicon.from_json((folder / LEXICON).read_bytes())
        self._words = Graph(folder / FRAMENET_WORDS)
        self._roles = RoleGraph(folder / FRAMENET_ROLES, self.frames, self.nested)

    def targets(self, passage: Passage) -> Iterator[Target]:
        return (t for t in self.readings(passage) if t.presence > self.target_threshold)

    def frame_scores(self, passage: Passage) -> Scores:
        """Each word's score for every frame."""
        return self._words(vectors=passage.vectors)[1]

    def readings(self, passage: Passage) -> Iterator[Target]:
        """Each word's likeliest frame among those that the lexicon gives it.

        A word that the lexicon lacks may have any frame, and is never found as a target.
        """
        presences, scores = self._words(vectors=passage.vectors)
        words = [fold(passage.text[start:end]) for start, end in passage.words]
        for word, presence in enumerate(sigmoid(presences).tolist()):
            listed = self._lexicon.frames(words, word)
            own = scores[word, listed] if listed else scores[word]
            best = int(own.argmax())
            choice = 1 / float(np.exp(own - own[best]).sum())
            frame = listed[best] if listed else best
            yield Target(word, passage.words[word], frame, presence * bool(listed), choice)

    def _role_scores(self, queries: Sequence[RoleQuery]) -> list[Scores]:
        return self._roles(queries)
