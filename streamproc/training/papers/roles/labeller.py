"""A trained model of either method, applied to raw text."""

from collections.abc import Sequence
from dataclasses import dataclass

from streamproc.model.words import Span
from streamproc.training.papers.roles.arguments import ArgumentFinder
from streamproc.training.papers.roles.parsing import Parser
from streamproc.training.papers.roles.predicates import PredicateFinder
from streamproc.training.papers.roles.trees import Proposition, Tree


@dataclass(frozen=True)
class Role:
    """`span` is a half-open range of code points in the text as it was given."""

    role: str
    text: str
    span: Span


@dataclass(frozen=True)
class Predicate:
    """`frame` is a FrameNet frame or a roleset; None for a verb that training never saw."""

    frame: str | None
    text: str
    span: Span
    roles: list[Role]


@dataclass(frozen=True)
class RoleLabeller:
    method: str
    parser: Parser
    predicates: PredicateFinder
    arguments: ArgumentFinder

    def label(self, text: str) -> list[Predicate]:
        """The predicates of one sentence or a few, in the order of the text."""
        return self.label_all([text])[0]

    def label_all(self, texts: Sequence[str]) -> list[list[Predicate]]:
        """Faster than `label` for many texts."""
        found: list[list[Predicate]] = [[] for _ in texts]
        for proposition in self.propositions(self.parser.parse(texts)):
            found[proposition.sentence].append(_predicate(texts[proposition.sentence], proposition))
        return found

    def propositions(self, trees: Sequence[Tree]) -> list[Proposition]:
        return self.arguments.find(self.predicates.find(trees))


def _predicate(text: str, proposition: Proposition) -> Predicate:
    def quoted(words: Span) -> tuple[str, Span]:
        start, end = proposition.tree.characters(words)
        return text[start:end], (start, end)

    roles = [Role(argument.role, *quoted(argument.words)) for argument in proposition.arguments]
    return Predicate(proposition.frame or None, *quoted(proposition.words), roles)
