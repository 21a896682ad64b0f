"""The model as the stages use it: text in, labels with code-point offsets out."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from streamproc.model.context import (
    MEMORY_WIDTH,
    WINDOW,
    Spoken,
    addressee_options,
    context_features,
)
from streamproc.model.cpu import load_graphs
from streamproc.model.decoding import (
    Scores,
    chosen_roles,
    likeliest_span,
    sigmoid,
    tagged_spans,
    utterance_spans,
)
from streamproc.model.folder import BUNDLED, VOCABULARY, read_manifest
from streamproc.model.labels import CALLSIGN_KINDS, OUTSIDE
from streamproc.model.pieces import Vocabulary
from streamproc.model.spans import role_candidates
from streamproc.model.words import Span, spoken_words, written_end

# A long turn is read in stretches about as long as the training turns. Each has margins that
# give its outer words their context. With 8 pieces a word at most, a stretch always fits.
_STRETCH_WORDS = 39
_MARGIN_WORDS = 12
_TARGET = 0.0
_ADDRESSEE = 0.35
_MEMORY_SCALE = 32
# For O, B and I. Spans tend to stop short, most of all the slots, which have few examples.
_EVENT_BIAS = np.array([0, 0, 1], np.float32)
_SLOT_BIAS = np.array([0, 0, 2], np.float32)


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

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = BUNDLED if folder is None else Path(folder)
        manifest = read_manifest(self.folder)
        self.name, self.labels = manifest.name, manifest.labels
        self._vocabulary = Vocabulary(json.loads((self.folder / VOCABULARY).read_bytes()))
        self._words, self._roles, self._context = load_graphs(self.folder)

    def read(self, text: str, starts: Sequence[int] | None = None) -> list[Passage]:
        """The one encoder pass over a turn, cut into its utterances or at the given offsets."""
        spans = spoken_words(text)
        if not spans:
            return []
        words = [text[start:end] for start, end in spans]
        vectors, boundaries, *scores = (
            np.concatenate(parts) for parts in zip(*self._stretches(words), strict=True)
        )
        if starts is None:
            cuts = utterance_spans(boundaries, words)
        else:
            first_words = {start: word for word, (start, _) in enumerate(spans)}
            cuts = list(pairwise([*(first_words[start] for start in starts), len(words)]))
        return [
            Passage(text, spans[start:end], *(array[start:end] for array in (vectors, *scores)))
            for start, end in cuts
        ]

    def _stretches(self, words: list[str]) -> Iterator[list[Scores]]:
        fits = len(words) <= _STRETCH_WORDS + 2 * _MARGIN_WORDS
        step = len(words) if fits else _STRETCH_WORDS
        for start in range(0, len(words), step):
            lead = min(start, _MARGIN_WORDS)
            pieces = self._vocabulary.encode(words[start - lead : start + step + _MARGIN_WORDS])
            outputs = self._words(
                ids=np.array(pieces.ids), first=np.array(pieces.first), last=np.array(pieces.last)
            )
            yield [output[lead : lead + step] for output in outputs]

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
        tags = passage.tags[:, self.labels.tag_layers[2]] + _SLOT_BIAS
        found = self._tagged(tags, self.labels.slots)
        return [(slot, passage.characters(span)) for slot, span in found]

    def event_spans(self, passage: Passage, event: str) -> list[Span]:
        """The words that name an event's subject: at least one span, if its type has any."""
        if event not in self.labels.spanned_events:
            return []
        layer = self.labels.tag_layers[1].start + self.labels.spanned_events.index(event)
        tags = passage.tags[:, layer] + _EVENT_BIAS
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

    def frames(self, passage: Passage) -> list[FoundFrame]:
        """Every target of an utterance, with its frame and roles."""
        targets: dict[int, Span] = {}
        end = 0
        for word in np.flatnonzero(passage.targets > _TARGET).tolist():
            start = passage.words[word][0]
            if start >= end and passage.text[start].isalnum():
                end = min(written_end(passage.text, passage.words[word][1]), passage.span[1])
                targets[word] = start, end
        frames = {word: int(passage.frames[word].argmax()) for word in targets}
        roles = self._find_roles(passage, frames)
        return [
            FoundFrame(
                name=self.labels.frames[frame].name,
                target=targets[word],
                negated=bool(passage.negations[word] > 0),
                confidence=float(
                    sigmoid(passage.targets[word]) * np.exp(passage.frames[word, frame])
                ),
                roles=[
                    role
                    for role in roles.get(word, ())
                    if not targets[word][0] <= role.span[0] < targets[word][1]
                ],
            )
            for word, frame in frames.items()
        ]

    def _find_roles(self, passage: Passage, frames: dict[int, int]) -> dict[int, list[FoundRole]]:
        """One role pass for all targets, scoring only the roles of their frames."""
        count, offsets = len(passage.words), self.labels.role_offsets
        frames = {word: frame for word, frame in frames.items() if self.labels.frames[frame].roles}
        if not frames or count == 1:
            return {}
        candidates = [role_candidates(count, word) for word in frames]
        (scores,) = self._roles(
            vectors=passage.vectors,
            targets=np.array(list(frames)),
            frames=np.array(list(frames.values())),
            spans=np.concatenate([spans + row * count for row, spans in enumerate(candidates)], 1),
            pairs=np.array([p for f in frames.values() for p in range(offsets[f], offsets[f + 1])]),
        )
        found = {}
        for (word, number), spans in zip(frames.items(), candidates, strict=True):
            frame = self.labels.frames[number]
            rows, columns = spans.shape[1], len(frame.roles)
            chosen = chosen_roles(scores[:rows, :columns], spans, frame)
            scores = scores[rows:, columns:]
            found[word] = [
                FoundRole(frame.roles[role], role < len(frame.core), passage.characters(span))
                for role, span in sorted(chosen, key=lambda choice: choice[1])
            ]
        return found
