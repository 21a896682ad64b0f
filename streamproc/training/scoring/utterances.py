"""Scores a model on labelled dialogues, from raw text and through the whole pipeline."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from streamproc.model.parser import Model
from streamproc.model.words import Span
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn, Utterance
from streamproc.records.scheme import EVENTS
from streamproc.records.turns import Turn
from streamproc.runtime.embedded import Pipeline
from streamproc.training.data.corpus import speaker_runs
from streamproc.training.data.labelled import Dialogue, LabelledUtterance
from streamproc.training.data.word_classes import WordClasses
from streamproc.training.scoring.statistics import calibration_error

Placed = list[tuple[int, LabelledUtterance]]
"""The labelled utterances of a turn, each with the offset of its text."""


_PUNCTUATION = re.compile(r"[^\w\s']")
_NOTHING_SAID = Utterance(start=0, end=0, act="Communication_management")
# Procedure words, which a tagger takes for all kinds of things.
_PROCEDURE = ("Communication_by_protocol", "Communication_response_message")
# The labels call any responder's emergency a mayday, with or without the word.
_LABELLED_AS = {"alert.possible_mayday": "mayday"}


class Item(NamedTuple):
    """Something labelled or found in a turn. Two labels at one `place` are a confusion."""

    label: str
    place: Hashable = None
    target: int = -1


@dataclass
class Counts:
    right: int = 0
    found: int = 0
    gold: int = 0

    def add(self, found: Iterable[Hashable], gold: Iterable[Hashable]) -> None:
        found, gold = set(found), set(gold)
        self.right += len(found & gold)
        self.found += len(found)
        self.gold += len(gold)

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        """In percent. With one answer for each item, this is the accuracy."""
        return 200 * self.right / max(self.found + self.gold, 1)


def _table() -> dict[str, dict[str, Counts]]:
    return defaultdict(lambda: defaultdict(Counts))


@dataclass
class Scores:
    counts: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    tradr_classes: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    confidences: dict[str, list[tuple[float, bool]]] = field(
        default_factory=lambda: {"frame": [], "event": []}
    )
    """The confidence of each frame and event that was found, and whether it was right."""
    by_label: dict[str, dict[str, Counts]] = field(default_factory=_table)
    by_pos: dict[str, dict[str, Counts]] = field(default_factory=_table)
    confusions: dict[str, Counter[tuple[str, str]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    mistakes: dict[str, set[Hashable]] = field(default_factory=lambda: defaultdict(set))
    """The decisions that went wrong, named alike for every model on the same dialogues."""
    turns: int = 0

    def add_labels(self, kind: str, found: Set[Item], gold: Set[Item]) -> None:
        for item in found | gold:
            self.by_label[kind][item.label].add({item} & found, {item} & gold)
        missed, false = gold - found, found - gold
        for item in sorted(missed, key=lambda item: item.label):
            rivals = [other.label for other in false if other.place == item.place]
            # With several on either side, no one can say which was taken for which.
            if len(rivals) == sum(other.place == item.place for other in missed) == 1:
                self.confusions[kind][item.label, rivals[0]] += 1

    def add_mistakes(self, kind: str, decisions: Iterable[Hashable]) -> None:
        self.mistakes[kind] |= {(self.turns, decision) for decision in decisions}

    def calibration_errors(self) -> dict[str, float]:
        return {name: calibration_error(found) for name, found in self.confidences.items() if found}

    def figures(self) -> dict[str, float]:
        figures = {name: counts.f1 for name, counts in self.counts.items() if counts.gold}
        if classes := self.tradr_classes.values():
            figures["tradr_act_macro"] = sum(counts.f1 for counts in classes) / len(classes)
        return figures


def score(
    model: Model,
    dialogues: Sequence[Dialogue],
    *,
    joined: bool,
    speakers: bool,
    bare: bool = False,
    word_classes: WordClasses | None = None,
) -> Scores:
    """With `joined`, a speaker's consecutive utterances make one turn. Without `speakers`, the
    pipeline gets neither speakers nor roster. `bare` text has no capitals or punctuation."""
    scores = Scores()
    for dialogue in dialogues:
        utterances = dialogue.utterances
        runs = _joined_runs(dialogue) if joined else [[place] for place in range(len(utterances))]
        turn_of = {
            utterances[place].id: str(turn) for turn, run in enumerate(runs) for place in run
        }
        turns = [
            Turn(
                id=str(turn),
                text=" ".join(utterances[place].text for place in run),
                speaker=utterances[run[0]].speaker if speakers else None,
            )
            for turn, run in enumerate(runs)
        ]
        if bare:
            # Blanked and not removed, so that the labelled offsets still hold.
            turns = [replace(t, text=_PUNCTUATION.sub(" ", t.text).lower()) for t in turns]
        pipeline = Pipeline(model=model, roster=dialogue.units if speakers else ())
        for run, result in zip(runs, pipeline.process_many(turns), strict=True):
            if result.frames is None:
                raise result.error or AssertionError("turn ids are distinct")
            placed: Placed = []
            offset = 0
            for place in run:
                placed.append((offset, utterances[place]))
                offset += len(utterances[place].text) + 1
            scores.turns += 1
            _score_acts(scores, result.frames, placed, speakers)
            if placed[0][1].has_frame_labels:
                classes = _classes(word_classes, dialogue.lang, placed) if word_classes else {}
                _score_frames(scores, result.frames, placed, classes)
            if placed[0][1].act:
                _score_spans(scores, result.frames, placed)
                _score_events(scores, result.events, placed, turn_of)
            if placed[0][1].slots is not None:
                _score_slots(scores, result.frames, placed)
    return scores


def _joined_runs(dialogue: Dialogue) -> list[list[int]]:
    """A turn is scored as a whole, so its utterances must carry the same kinds of label."""

    def kinds(place: int) -> tuple[bool, ...]:
        utterance = dialogue.utterances[place]
        return utterance.act is None, utterance.has_frame_labels, utterance.slots is None

    return [list(alike) for run in speaker_runs(dialogue) for _, alike in groupby(run, kinds)]


def _moved(span: Span, offset: int) -> Span:
    return span[0] + offset, span[1] + offset


def _classes(word_classes: WordClasses, lang: str, placed: Placed) -> dict[int, str | None]:
    """From the labelled utterances, so that a target's class is the same in every setting."""
    return {
        at: c for offset, u in placed for at, c in enumerate(word_classes(lang, u.text), offset)
    }


def _covering(turn: ParsedTurn, start: int, end: int) -> Utterance:
    return max(
        turn.utterances, key=lambda u: min(u.end, end) - max(u.start, start), default=_NOTHING_SAID
    )


def _score_acts(scores: Scores, turn: ParsedTurn, placed: Placed, speakers: bool) -> None:
    for offset, gold in placed:
        found = _covering(turn, offset, offset + len(gold.text))
        if gold.act:
            scores.counts["act"].add([found.act], [gold.act])
            scores.add_labels("act", {Item(found.act)}, {Item(gold.act)})
            scores.add_mistakes("act", [offset] * (found.act != gold.act))
        if speakers and gold.addressee not in (None, "?"):
            scores.counts["addressee"].add([found.addressee], [gold.addressee])
        if gold.tradr_act and found.tradr_act:
            scores.counts["tradr_act"].add([found.tradr_act], [gold.tradr_act])
            for act in {found.tradr_act, gold.tradr_act}:
                scores.tradr_classes[act].add({act} & {found.tradr_act}, {act} & {gold.tradr_act})


def _frame(frame: str, target: int) -> Item:
    return Item(frame, target, target)


def _role(frame: str, target: int, role: str, span: Span) -> Item:
    return Item(f"{frame}.{role}", (frame, target, span), target)


def _score_frames(
    scores: Scores, turn: ParsedTurn, placed: Placed, classes: dict[int, str | None]
) -> None:
    found = [frame for utterance in turn.utterances for frame in utterance.frames]
    gold = [(offset, frame) for offset, utterance in placed for frame in utterance.frames]
    # The found and the labelled items.
    frames = (
        {_frame(f.frame, f.target.start) for f in found},
        {_frame(f.frame, at + f.target[0]) for at, f in gold},
    )
    roles = (
        {_role(f.frame, f.target.start, r.role, (r.start, r.end)) for f in found for r in f.roles},
        {
            _role(f.frame, at + f.target[0], r.role, _moved(r.span, at))
            for at, f in gold
            for r in f.roles
        },
    )
    for kind, sides in (("frame", frames), ("role", roles)):
        scores.counts[kind].add(*sides)
        scores.add_labels(kind, *sides)
        for item in sides[0] | sides[1]:
            if (word_class := classes.get(item.target)) and item.label not in _PROCEDURE:
                scores.by_pos[word_class][kind].add(*({item} & side for side in sides))
    # A wrong frame, or a wrong span of a role, is a miss and a false find, but one decision.
    scores.add_mistakes("frame", (item.target for item in frames[0] ^ frames[1]))
    scores.add_mistakes("role", ((item.target, item.label) for item in roles[0] ^ roles[1]))
    scores.confidences["frame"] += [
        (f.confidence, _frame(f.frame, f.target.start) in frames[1]) for f in found
    ]
    scores.counts["negation"].add(
        (f.target.start for f in found if f.negated),
        (at + f.target[0] for at, f in gold if f.negated),
    )


def _score_spans(scores: Scores, turn: ParsedTurn, placed: Placed) -> None:
    scores.counts["callsign"].add(
        ((s.kind, (s.start, s.end)) for u in turn.utterances for s in u.callsigns),
        ((s.kind, _moved(s.span, at)) for at, u in placed for s in u.callsigns),
    )
    scores.counts["event_span"].add(
        (
            (c.type, (s.start, s.end))
            for u in turn.utterances
            for c in u.cues
            if c.confidence > 0.5
            for s in c.spans
        ),
        ((e.type, _moved(e.span, at)) for at, u in placed for e in u.events if e.span),
    )
    scores.counts["boundary"].add(
        (u.start for u in turn.utterances[1:]), (at for at, _ in placed[1:])
    )


def _score_events(
    scores: Scores, events: Sequence[Event], placed: Placed, turn_of: dict[int, str]
) -> None:
    # Events that differ only in their unit or words are one item, as sure as the surest of them.
    found = {
        (kind, event.ref_turn): event.confidence
        for event in sorted(events, key=lambda event: event.confidence)
        if (kind := _LABELLED_AS.get(event.type, event.type)) in EVENTS
    }
    gold = {
        (event.type, None if event.ref is None else turn_of.get(event.ref))
        for _, utterance in placed
        for event in utterance.events
    }
    scores.counts["event"].add(found, gold)
    scores.confidences["event"] += [(sure, item in gold) for item, sure in found.items()]
    types = {Item(kind) for kind, _ in found}, {Item(kind) for kind, _ in gold}
    scores.counts["event_type"].add(*types)
    scores.add_labels("event", *types)
    scores.add_mistakes("event", (kind for kind, _ in found.keys() ^ gold))
    groups = {"task": "task.", "mayday": "mayday", "evacuation": "evacuation"}
    for name, prefix in (groups | {"victim": "finding.victim"}).items():
        scores.counts[name].add(*([e for e in s if e[0].startswith(prefix)] for s in (found, gold)))


def _score_slots(scores: Scores, turn: ParsedTurn, placed: Placed) -> None:
    scores.counts["slot"].add(
        ((s.slot, (s.start, s.end)) for u in turn.utterances for s in u.slots),
        ((s.role, _moved(s.span, at)) for at, u in placed for s in u.slots or ()),
    )
