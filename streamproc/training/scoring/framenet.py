"""Scores the `framenet` profile on FrameNet's own documents, one step at a time."""

from collections import defaultdict
from collections.abc import Sequence

from streamproc.errors import ModelError
from streamproc.model.parser import Model, Text
from streamproc.model.passage import Passage
from streamproc.model.profiles import FoundFrame, Target
from streamproc.model.words import Span, spoken_words, touched_words
from streamproc.training.data.framenet import Annotation, FrameNet, Split
from streamproc.training.scoring.utterances import Scores


def score_framenet(model: Model, framenet: FrameNet, split: Split) -> Scores:
    """`target`, `frame` and `role` are from raw text. The others are given the labels of the step
    before, as in the literature: the target, also its lexical unit, or its frame."""
    scores, profile = Scores(), model.framenet
    if profile is None:
        raise ModelError("FrameNet is scored under the framenet profile")
    numbers = {frame.name: number for number, frame in enumerate(profile.frames)}
    of_unit: dict[str, list[int]] = defaultdict(list)
    for unit in framenet.units:
        of_unit[unit.name].append(numbers[unit.frame])
    for sentence in framenet.full_text(split):
        ((passage,),) = model.read([Text(sentence.text, [spoken_words(sentence.text)[0][0]])])
        gold = [(touched_words(passage.words, a.target[0])[0], a) for a in sentence.annotations]
        readings = list(profile.readings(passage))
        targets = list(profile.targets(passage))
        given = [Target(word, passage.words[word], numbers[a.frame]) for word, a in gold]
        found, with_gold = profile.with_roles([passage, passage], [targets, given])

        frames = {(passage.words[word], a.frame) for word, a in gold}
        roles = {role for word, a in gold for role in _labelled_roles(passage, word, a)}
        scores.counts["target"].add((t.word for t in targets), (word for word, _ in gold))
        for target in given:
            scores.counts["frame_given_target"].add([readings[target.word].frame], [target.frame])
        frame_scores = profile.frame_scores(passage)
        for word, annotation in gold:
            listed = of_unit[annotation.unit] or [readings[word].frame]
            best = listed[frame_scores[word, listed].argmax()]
            scores.counts["frame_given_unit"].add([best], [numbers[annotation.frame]])
        scores.counts["role_given_frame"].add(_found_roles(with_gold), roles)
        scores.counts["frame"].add(((f.target, f.name) for f in found), frames)
        scores.counts["role"].add(_found_roles(found), roles)
        scores.confidences["frame"] += [(f.confidence, (f.target, f.name) in frames) for f in found]
    return scores


_Role = tuple[Span, str, str, Span]


def _labelled_roles(passage: Passage, word: int, annotation: Annotation) -> list[_Role]:
    """As the parser writes a span: in whole words, less any punctuation that trails it."""
    spans = [(role, touched_words(passage.words, span)) for role, span in annotation.roles]
    return [
        (passage.words[word], annotation.frame, role, passage.characters((first, last + 1)))
        for role, (first, last) in spans
    ]


def _found_roles(frames: Sequence[FoundFrame]) -> list[_Role]:
    return [(f.target, f.name, role.name, role.span) for f in frames for role in f.roles]
