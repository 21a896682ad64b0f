"""The model as the stages use it: text in, labels with code-point offsets out."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from streamproc.model.backend import RoleQuery, load_backend
from streamproc.model.context import (
    MEMORY_WIDTH,
    WINDOW,
    Spoken,
    addressee_options,
    context_features,
)
from streamproc.model.decoding import (
    Scores,
    chosen_roles,
    likeliest_span,
    sigmoid,
    tagged_spans,
    utterance_spans,
)
from streamproc.model.folder import BUNDLED, CONTEXT, VOCABULARY, read_manifest
from streamproc.model.labels import CALLSIGN_KINDS, OUTSIDE
from streamproc.model.pieces import vocabulary_from_json
from streamproc.model.spans import role_candidates
from streamproc.model.words import Span, spoken_words, written_end

if TYPE_CHECKING:
    from streamproc.model.cpu import Graph

# A long turn is read in stretches about as long as the training turns. Each has margins that
# give its outer words their context. With 8 pieces a word at most, a stretch always fits.
_STRETCH_WORDS = 39
_MARGIN_WORDS = 12
_TARGET = 0.0
_ADDRESSEE = 0.35
_MEMORY_SCALE = 32
# For O, B and I. Event spans and slots have few examples, and tend to stop short.
_INSIDE_BIAS = np.array([0, 0, 2], np.float32)


class Text(NamedTuple):
    """A turn's text, with the offsets of its utterances if those are already settled."""

    text: str
    starts: Sequence[int] | None = None


class _Target(NamedTuple):
    word: int
    span: Span
    frame: int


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


@dataclass(frozen=True, slots=True)
class Judgement:
    """What an utterance does in its dialogue. `memory` stands for it in later judgements."""

    act: str
    tradr_act: str | None
    events: dict[str, float]
    addressee: str | None
    memory: bytes


class Model:
    """A loaded model folder. It holds no dialogue state, and threads may share it."""

    def __init__(self, folder: str | os.PathLike[str] | None = None, device: str = "auto") -> None:
        self.folder = BUNDLED if folder is None else Path(folder)
        self.manifest = read_manifest(self.folder)
        self.name, self.labels = self.manifest.name, self.manifest.labels
        self.vocabulary = vocabulary_from_json((self.folder / VOCABULARY).read_text("utf-8"))
        self.backend = load_backend(self.folder, self.manifest, device)

    @property
    def batch_turns(self) -> int:
        return self.backend.batch_turns

    @cached_property
    def _context(self) -> "Graph":
        """It is small and takes one utterance after another, so it always runs on the CPU."""
        from streamproc.model.cpu import Graph

        return Graph(self.folder / CONTEXT)

    def read(self, texts: Sequence[Text]) -> list[list[Passage]]:
        """The one encoder pass over each turn, cut into its utterances."""
        spans = [spoken_words(text) for text, _ in texts]
        words = [[text[a:b] for a, b in own] for (text, _), own in zip(texts, spans, strict=True)]
        stretches = [list(_stretches(own)) for own in words]
        inputs = [self.vocabulary.encode(read) for own in stretches for read, _ in own]
        outputs = iter(self.backend.words(inputs))
        turns = []
        for text, own_spans, own_words, own in zip(texts, spans, words, stretches, strict=True):
            kept = [[output[middle] for output in next(outputs)] for _, middle in own]
            whole = list(map(np.concatenate, zip(*kept, strict=True)))
            turns.append(_passages(text, own_spans, own_words, whole) if own else [])
        return turns

    def callsigns(self, passage: Passage) -> list[tuple[str, Span]]:
        """The words that name the station called (`to`) and the one speaking (`from`)."""
        layers = self.labels.tag_layers[0]
        found = self._tagged(passage.tags[:, layers], CALLSIGN_KINDS)

        def doubt(sign: tuple[str, Span]) -> float:
            layer = layers.start + CALLSIGN_KINDS.index(sign[0])
            return float(passage.tags[slice(*sign[1]), layer, OUTSIDE].mean())

        kept: list[tuple[str, Span]] = []
        for kind, span in sorted(found, key=doubt):
            if not any(span[0] < end and start < span[1] for _, (start, end) in kept):
                kept.append((kind, span))
        return [(kind, passage.characters(span)) for kind, span in sorted(kept, key=lambda s: s[1])]

    def slots(self, passage: Passage) -> list[tuple[str, Span]]:
        """The parts of an order."""
        tags = passage.tags[:, self.labels.tag_layers[2]] + _INSIDE_BIAS
        found = self._tagged(tags, self.labels.slots)
        return [(slot, passage.characters(span)) for slot, span in found]

    def event_spans(self, passage: Passage, event: str) -> list[Span]:
        """The words that name an event's subject: at least one span, if its type has any."""
        if event not in self.labels.spanned_events:
            return []
        layer = self.labels.tag_layers[1].start + self.labels.spanned_events.index(event)
        tags = passage.tags[:, layer] + _INSIDE_BIAS
        return [passage.characters(span) for span in tagged_spans(tags) or [likeliest_span(tags)]]

    @staticmethod
    def _tagged(tags: Scores, names: Sequence[str]) -> list[tuple[str, Span]]:
        used = (tags.argmax(-1) != OUTSIDE).any(0).tolist()
        return [
            (name, span)
            for layer, name in enumerate(names)
            if used[layer]
            for span in tagged_spans(tags[:, layer])
        ]

    def judge(
        self,
        passage: Passage,
        current: Spoken,
        earlier: Sequence[Spoken],
        memories: Sequence[bytes],
    ) -> Judgement:
        """The act and event probabilities of an utterance, given those before it."""
        window = b"".join(memories[-WINDOW:]).rjust(WINDOW * MEMORY_WIDTH, b"\0")
        remembered = np.frombuffer(window, np.int8).reshape(WINDOW, -1) / np.float32(_MEMORY_SCALE)
        memory, scores, pointers = self._context(
            vectors=passage.vectors, earlier=remembered, features=context_features(earlier, current)
        )
        addressees: dict[str | None, float] = defaultdict(float, {None: _ADDRESSEE})
        for unit, share in zip(addressee_options(earlier), pointers.tolist(), strict=True):
            if unit and unit != current.speaker:
                addressees[unit] += share
        labels = self.labels
        acts, tradr_acts, events = labels.utterance_outputs
        return Judgement(
            act=labels.acts[scores[acts].argmax()],
            tradr_act=labels.tradr_acts[scores[tradr_acts].argmax()] if labels.tradr_acts else None,
            events=dict(zip(labels.events, sigmoid(scores[events]).tolist(), strict=True)),
            addressee=max(addressees, key=addressees.__getitem__),
            memory=np.rint(memory * _MEMORY_SCALE).clip(-127, 127).astype(np.int8).tobytes(),
        )

    def frames(self, passages: Sequence[Passage]) -> list[list[FoundFrame]]:
        """Every target of each utterance, with its frame and roles."""
        found = [list(_targets(passage)) for passage in passages]
        queries = []
        for passage, targets in zip(passages, found, strict=True):
            if asked := [target for target in targets if self._has_roles(passage, target)]:
                queries.append(
                    RoleQuery(passage.vectors, [t.word for t in asked], [t.frame for t in asked])
                )
        scores = iter(self.backend.roles(queries))
        return [
            [self._frame(p, t, next(scores) if self._has_roles(p, t) else None) for t in targets]
            for p, targets in zip(passages, found, strict=True)
        ]

    def _has_roles(self, passage: Passage, target: _Target) -> bool:
        return len(passage.words) > 1 and bool(self.labels.frames[target.frame].roles)

    def _frame(self, passage: Passage, target: _Target, scores: Scores | None) -> FoundFrame:
        word, frame, roles = target.word, self.labels.frames[target.frame], []
        if scores is not None:
            chosen = chosen_roles(scores, role_candidates(len(passage.words), word), frame)
            roles = [
                FoundRole(frame.roles[role], role < len(frame.core), passage.characters(span))
                for role, span in sorted(chosen, key=lambda choice: choice[1])
            ]
        is_target = 1 / (1 + math.exp(-passage.targets[word]))
        return FoundFrame(
            name=frame.name,
            target=target.span,
            negated=bool(passage.negations[word] > 0),
            confidence=is_target * math.exp(passage.frames[word, target.frame]),
            roles=[role for role in roles if not target.span[0] <= role.span[0] < target.span[1]],
        )


def _stretches(words: list[str]) -> Iterator[tuple[list[str], slice]]:
    """The words of each encoder input, and the part of them that is not margin."""
    step = _STRETCH_WORDS + 2 * _MARGIN_WORDS * (len(words) <= _STRETCH_WORDS + 2 * _MARGIN_WORDS)
    for start in range(0, len(words), step):
        lead = min(start, _MARGIN_WORDS)
        yield words[start - lead : start + step + _MARGIN_WORDS], slice(lead, lead + step)


def _passages(
    text: Text, spans: list[Span], words: list[str], outputs: list[Scores]
) -> list[Passage]:
    vectors, boundaries, *scores = outputs
    if text.starts is None:
        cuts = utterance_spans(boundaries, words)
    else:
        first_words = {start: word for word, (start, _) in enumerate(spans)}
        cuts = list(pairwise([*(first_words[start] for start in text.starts), len(words)]))
    return [
        Passage(text.text, spans[start:end], *(array[start:end] for array in (vectors, *scores)))
        for start, end in cuts
    ]


def _targets(passage: Passage) -> Iterator[_Target]:
    end = 0
    for word in np.flatnonzero(passage.targets > _TARGET).tolist():
        start = passage.words[word][0]
        if start >= end and passage.text[start].isalnum():
            end = min(written_end(passage.text, passage.words[word][1]), passage.span[1])
            yield _Target(word, (start, end), int(passage.frames[word].argmax()))
