"""Finds predicates and their frames. Both papers take them as given, but raw text has none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from streamproc.model.words import Span
from streamproc.training.papers.roles.detecting import Detector, train_detector
from streamproc.training.papers.roles.features import subcategory
from streamproc.training.papers.roles.linear import (
    Answered,
    Keys,
    Learner,
    Linear,
    Questions,
    hashed,
)
from streamproc.training.papers.roles.selection import tuned
from streamproc.training.papers.roles.trees import ROOT, Proposition, Split, Tree

UNKNOWN_FRAME = ""
COLUMNS = ("lemma", "pos", "tag", "relation", "subcategory", "parent", "left", "right", "child")
_TEMPLATES = (
    *COLUMNS,
    "pos+relation",
    "pos+subcategory",
    *(f"lemma+{name}" for name in COLUMNS[1:]),
)


class _Words:
    def __init__(self, words: Sequence[tuple[Tree, int]]) -> None:
        values = hashed(value for tree, number in words for value in _values(tree, number))
        self.values = values.reshape(-1, len(COLUMNS))

    def column(self, name: str) -> Keys:
        return self.values[:, COLUMNS.index(name)]


@dataclass(frozen=True)
class Lexicon:
    """The frames of each lemma. A word with one of `open_tags` can be a predicate without any.

    `phrases` has the predicates of several words, by their head: its place, and all the lemmas.
    """

    frames: dict[str, list[str]]
    open_tags: list[str]
    phrases: dict[str, list[tuple[int, tuple[str, ...]]]]

    def extent(self, tree: Tree, number: int) -> Span:
        """The longest known predicate around this word: a parser may split what is one verb."""
        spans = [(number, number + 1)]
        for place, lemmas in self.phrases.get(tree.words[number].lemma, ()):
            span = number - place, number - place + len(lemmas)
            if span[0] >= 0 and _lemmas(tree, span) == lemmas:
                spans.append(span)
        return max(spans, key=lambda span: span[1] - span[0])

    def options(self, tree: Tree, number: int) -> list[str]:
        word = tree.words[number]
        return self.frames.get(word.lemma, [UNKNOWN_FRAME] if word.pos in self.open_tags else [])

    def candidates(self, trees: Sequence[Tree]) -> list[tuple[int, int]]:
        """Each as the number of a tree and of a word in it."""
        return [
            (sentence, number)
            for sentence, tree in enumerate(trees)
            for number in range(len(tree.words))
            if self.options(tree, number)
        ]

    def questions(self, words: Sequence[tuple[Tree, int]]) -> Questions:
        return Questions(_Words(words).column, [self.options(*word) for word in words])


@dataclass(frozen=True)
class PredicateFinder:
    lexicon: Lexicon
    detector: Detector
    frames: Linear

    def find(self, trees: Sequence[Tree]) -> list[Proposition]:
        places = self.lexicon.candidates(trees)
        chances = self.detector.probabilities(_Words([(trees[s], n) for s, n in places]))
        places = [p for p, c in zip(places, chances, strict=True) if c >= self.detector.threshold]
        frames = self.frames.choose(self.lexicon.questions([(trees[s], n) for s, n in places]))
        return [
            Proposition(s, trees[s], n, self.lexicon.extent(trees[s], n), frame)
            for (s, n), frame in zip(places, frames, strict=True)
        ]


def train_predicates(
    train: Split, dev: Split, known: Mapping[str, set[str]], *, any_lemma: bool
) -> PredicateFinder:
    """`any_lemma` is for PropBank, whose roles need no frame."""
    frames = {lemma: set(own) for lemma, own in known.items()}
    tags = set()
    phrases: dict[str, list[tuple[int, tuple[str, ...]]]] = {}
    for proposition in train.propositions:
        word = proposition.tree.words[proposition.target]
        frames.setdefault(word.lemma, set()).add(proposition.frame)
        tags.add(word.pos)
        lemmas = _lemmas(proposition.tree, proposition.words)
        phrase = proposition.target - proposition.words[0], lemmas
        if len(lemmas) > 1 and phrase not in phrases.setdefault(word.lemma, []):
            phrases[word.lemma].append(phrase)
    ordered = {lemma: sorted(own) for lemma, own in frames.items()}
    lexicon = Lexicon(ordered, sorted(tags) if any_lemma else [], phrases)
    detector = train_detector(_targets(lexicon, train), _targets(lexicon, dev), _TEMPLATES)
    learner = Learner(_frames(lexicon, train), _frames(lexicon, dev))
    return PredicateFinder(lexicon, detector, tuned(learner, _TEMPLATES))


def _targets(lexicon: Lexicon, split: Split) -> tuple[_Words, list[bool]]:
    places = lexicon.candidates(split.trees)
    targets = {(p.sentence, p.target) for p in split.propositions}
    return _Words([(split.trees[s], n) for s, n in places]), [p in targets for p in places]


def _frames(lexicon: Lexicon, split: Split) -> Answered:
    known = [p for p in split.propositions if p.frame in lexicon.options(p.tree, p.target)]
    questions = lexicon.questions([(p.tree, p.target) for p in known])
    return Answered(questions, [p.frame for p in known])


def _lemmas(tree: Tree, span: Span) -> tuple[str, ...]:
    return tuple(word.lemma for word in tree.words[slice(*span)])


def _values(tree: Tree, number: int) -> tuple[str, ...]:
    words, word = tree.words, tree.words[number]
    after = (words[child].lemma for child in tree.children[number] if child > number)
    return (
        word.lemma,
        word.pos,
        word.tag,
        word.relation,
        subcategory(tree, number),
        words[word.head].lemma if word.head != ROOT else "",
        words[number - 1].lemma if number else "",
        words[number + 1].lemma if number + 1 < len(words) else "",
        next(after, ""),
    )
