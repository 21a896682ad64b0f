"""A dependency parse, and the predicates and arguments that are marked on one."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property

from streamproc.model.words import Span

ROOT = -1
NO_ROLE = ""


@dataclass(frozen=True, slots=True)
class Word:
    """`span` is in code points. `pos` is the universal tag, and `tag` the treebank's own."""

    span: Span
    form: str
    lemma: str
    pos: str
    tag: str
    case: str
    head: int
    relation: str

    @property
    def is_verb(self) -> bool:
        # A pipeline with just a tagger has no universal tags.
        return self.pos == "AUX" or self.pos.startswith("V")

    @property
    def is_punctuation(self) -> bool:
        return self.pos == "PUNCT" or self.relation == "punct"


class Tree:
    """It has several roots where the parser sees several sentences."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.words]
        for number, word in enumerate(self.words):
            if word.head != ROOT:
                children[word.head].append(number)
        return children

    @cached_property
    def chains(self) -> list[list[int]]:
        """Each word, followed by its ancestors."""
        chains = [[number] for number in range(len(self.words))]
        for chain in chains:
            while (head := self.words[chain[-1]].head) != ROOT:
                chain.append(head)
        return chains

    def covering(self, span: Span) -> list[int]:
        """The words that a range of code points touches."""
        return [n for n, w in enumerate(self.words) if w.span[0] < span[1] and span[0] < w.span[1]]

    def characters(self, words: Span) -> Span:
        return self.words[words[0]].span[0], self.words[words[1] - 1].span[1]

    def head_of(self, words: Iterable[int]) -> int:
        return min(words, key=lambda n: (self.words[n].is_punctuation, len(self.chains[n]), -n))

    def phrase(self, head: int, without: Container[int] = ()) -> Span:
        """The unbroken run of words under `head`, less the branches that start in `without`."""
        under = [head]
        for number in under:
            under += (child for child in self.children[number] if child not in without)
        members = set(under)
        start, end = head, head + 1
        while start - 1 in members:
            start -= 1
        while end in members:
            end += 1
        return self.trimmed((start, end), head)

    def trimmed(self, words: Span, head: int) -> Span:
        """Without punctuation at the edges, which parsers attach as they please."""
        start, end = words
        while start < head and self.words[start].is_punctuation:
            start += 1
        while end - 1 > head and self.words[end - 1].is_punctuation:
            end -= 1
        return start, end


@dataclass(frozen=True, slots=True)
class Argument:
    words: Span
    head: int
    role: str = NO_ROLE


@dataclass(frozen=True, slots=True)
class Proposition:
    """`target` is the predicate's head word, and `words` the run of its words around that."""

    sentence: int
    tree: Tree
    target: int
    words: Span
    frame: str
    arguments: tuple[Argument, ...] = ()


@dataclass(frozen=True)
class Split:
    """A proposition's `sentence` is its tree's place in `trees`."""

    trees: list[Tree]
    propositions: list[Proposition]
