"""The model as the stages use it: text in, labels with code-point offsets out."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from streamproc.errors import ModelError
from streamproc.model.context import (
    MEMORY_WIDTH,
    WINDOW,
    Spoken,
    addressee_options,
    context_features,
)
from streamproc.model.decoding import (
    Scores,
    likeliest_span,
    sigmoid,
    tagged_spans,
    utterance_spans,
)
from streamproc.model.devices import load_backend
from streamproc.model.folder import BUNDLED, CONTEXT, TRACKER, VOCABULARY, read_manifest
from streamproc.model.labels import CALLSIGN_KINDS, OUTSIDE
from streamproc.model.passage import Passage
from streamproc.model.pieces import vocabulary_from_json
from streamproc.model.profiles import PROFILES, FrameNetProfile, RadioProfile
from streamproc.model.vectors import as_bytes
from streamproc.model.words import Span, spoken_words

if TYPE_CHECKING:
    from streamproc.model.cpu import Graph

# A long turn is read in stretches about as long as the training turns. Each has margins that
# give its outer words their context. With 8 pieces a word at most, a stretch always fits.
_STRETCH_WORDS = 39
_MARGIN_WORDS = 12
_ADDRESSEE = 0.35
_MEMORY_SCALE = 32
# For O, B and I. Event spans and slots have few examples, and tend to stop short.
_INSIDE_BIAS = np.array([0, 0, 2], np.float32)


class Text(NamedTuple):
    """A turn's text, with the offsets of its utterances if those are already settled."""

    text: str
    starts: Sequence[int] | None = None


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

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        device: str = "auto",
        profile: str = "radio",
    ) -> None:
        if profile not in PROFILES:
            raise ModelError(f"the profile is one of {', '.join(PROFILES)}")
        self.folder = BUNDLED if folder is None else Path(folder)
        self.manifest = read_manifest(self.folder)
        self.name, self.labels = self.manifest.name, self.manifest.labels
        self.vocabulary = vocabulary_from_json((self.folder / VOCABULARY).read_text("utf-8"))
        self.backend = load_backend(self.folder, self.manifest, device)
        self.radio = RadioProfile(self.folder, self.labels, self.backend)
        self.framenet = FrameNetProfile(self.folder, self.labels) if profile == "framenet" else None

    @property
    def batch_turns(self) -> int:
        return self.backend.batch_turns

    @cached_property
    def _context(self) -> "Graph":
        """It is small and takes one utterance after another, so it always runs on the CPU."""
        from streamproc.model.cpu import Graph

        return Graph(self.folder / CONTEXT)

    @cached_property
    def tracker(self) -> "Graph":
        """Only for a model whose labels say that it `tracks`. It too runs on the CPU."""
        from streamproc.model.cpu import Graph

        return Graph(self.folder / TRACKER)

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
            whole = kept[0] if len(kept) == 1 else [*map(np.concatenate, zip(*kept, strict=True))]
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
            memory=as_bytes(memory * _MEMORY_SCALE),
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
