"""Draws one epoch of training turns from the dialogues."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from streamproc.model.context import WINDOW
from streamproc.model.pieces import Pieces, Vocabulary
from streamproc.model.words import Span, split_words, stems, touched_words
from streamproc.training.data.augment import Augmenter
from streamproc.training.data.corpus import speaker_runs
from streamproc.training.data.labelled import Dialogue, EventLabel, LabelledUtterance

MAX_TURN_PIECES = 256


@dataclass(frozen=True, slots=True)
class Said:
    """An utterance as the context head sees it. `key` numbers it in the whole corpus."""

    key: int
    speaker: str | None
    role: str | None
    addressee: str | None
    stems: frozenset[str]


@dataclass(frozen=True, slots=True)
class Part:
    """One utterance of a training turn."""

    labelled: LabelledUtterance
    words: list[Span]
    said: Said
    earlier: list[Said]

    def word_span(self, span: Span) -> Span:
        return touched_words(self.words, span)


@dataclass(frozen=True, slots=True)
class Example:
    """`uncut` is the first two parts as one, so that a missed boundary loses no event."""

    pieces: Pieces
    parts: list[Part]
    uncut: Part | None


class Sampler:
    def __init__(self, dialogues: Sequence[Dialogue], vocabulary: Vocabulary, seed: int) -> None:
        self._rng = random.Random(seed)
        self._vocabulary = vocabulary
        self._augment = Augmenter(dialogues, self._rng)
        self._dialogues = dialogues
        self.utterances = sum(len(dialogue.utterances) for dialogue in dialogues)

    def epoch(self, seed: int) -> list[Example]:
        self._rng.seed(seed)
        examples: list[Example] = []
        offset = 0
        for dialogue in self._dialogues:
            views = self._views(dialogue, offset)
            for places in self._turns(dialogue):
                view = self._rng.choices(views, weights=(65, 12, 23))[0]
                examples.append(self._example(dialogue, places, view))
            offset += len(dialogue.utterances)
        self._rng.shuffle(examples)
        return [example for example in examples if len(example.pieces.ids) <= MAX_TURN_PIECES]

    def _views(self, dialogue: Dialogue, offset: int) -> list[list[Said]]:
        """The dialogue with speakers and roster, without the roster, and without either."""
        roles: dict[str | None, str | None] = {unit.id: unit.role for unit in dialogue.units}
        full, no_roster, hidden = [], [], []
        for key, u in enumerate(dialogue.utterances, offset):
            words = stems(u.text)
            addressee = None if u.addressee == "?" or self._rng.random() < 0.05 else u.addressee
            named = {sign.kind for sign in u.callsigns}
            full.append(Said(key, u.speaker, roles.get(u.speaker), addressee, words))
            no_roster.append(Said(key, u.speaker, None, addressee, words))
            speaker = u.speaker if "from" in named else None
            hidden.append(Said(key, speaker, None, addressee if "to" in named else None, words))
        return [full, no_roster, hidden]

    def _turns(self, dialogue: Dialogue) -> Iterator[list[int]]:
        runs = speaker_runs(dialogue)
        while runs:
            run = runs.pop(0)
            first = dialogue.utterances[run[0]]
            resumes = len(runs) > 1 and dialogue.utterances[runs[1][0]].speaker == first.speaker
            if first.act and resumes and self._rng.random() < 0.1:
                # The corpus has few turns of several utterances; this makes more.
                yield run + runs.pop(1)
            elif first.act and self._rng.random() < 0.012:
                # A keyed-open microphone, or a recogniser that missed the change of speaker.
                for _ in range(min(len(runs), self._rng.randint(1, 6))):
                    run += runs.pop(0)
                yield run
            elif self._rng.random() < 0.65:
                yield from (run[start : start + 6] for start in range(0, len(run), 6))
            else:
                yield from ([place] for place in run)

    def _example(self, dialogue: Dialogue, places: list[int], view: list[Said]) -> Example:
        bare = self._rng.random() < 0.25
        parts, words = [], []
        for place in places:
            u = self._augment(dialogue.utterances[place], dialogue.lang, bare=bare)
            spans = split_words(u.text)
            words += [u.text[start:end] for start, end in spans]
            # Users also parse single texts, and a mayday must not need a history to be one.
            window = 0 if self._rng.random() < 0.04 and not _is_reply(u) else WINDOW
            parts.append(Part(u, spans, view[place], view[max(0, place - window) : place]))
        return Example(self._vocabulary.encode(words), parts, _uncut(parts))


def _uncut(parts: list[Part]) -> Part | None:
    if len(parts) < 2 or parts[0].labelled.speaker != parts[1].labelled.speaker:
        return None
    one, other = parts[0].labelled, parts[1].labelled
    main = max(one, other, key=lambda u: (u.act != "Contact", len(u.text)))
    events = tuple(EventLabel(e.type) for e in one.events + other.events if e.type != "call")
    both = replace(main, events=events + tuple(e for e in main.events if e.type == "call"))
    return Part(both, parts[0].words + parts[1].words, parts[0].said, parts[0].earlier)


def _is_reply(utterance: LabelledUtterance) -> bool:
    return not utterance.events or any(event.ref is not None for event in utterance.events)
