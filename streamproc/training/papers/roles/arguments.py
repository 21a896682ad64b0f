"""Finds and labels the arguments of given predicates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from streamproc.training.papers.roles.classifying import RoleClassifier
from streamproc.training.papers.roles.detecting import Detector, train_detector
from streamproc.training.papers.roles.features import Examples, describe
from streamproc.training.papers.roles.pruning import with_candidates
from streamproc.training.papers.roles.reranking import rerank
from streamproc.training.papers.roles.trees import NO_ROLE, Argument, Proposition


@dataclass(frozen=True)
class ArgumentFinder:
    detector: Detector
    classifier: RoleClassifier
    reranks: bool = False

    def find(
        self, propositions: Sequence[Proposition], described: Examples | None = None
    ) -> list[Proposition]:
        """`described` saves working out `candidates(propositions)` again."""
        examples = described or candidates(propositions)
        chances = self.detector.probabilities(examples)
        kept = chances >= self.detector.threshold
        examples, chances = examples.where(kept), chances[kept]
        roles = classify(self.classifier, examples, reranks=self.reranks)
        found: list[list[Argument]] = [[] for _ in propositions]
        # An ancestor's phrase holds its dependents, which are candidates too. The likelier stays.
        for row in (-chances).argsort(kind="stable").tolist():
            argument, others = examples.arguments[row], found[examples.owners[row]]
            start, end = argument.words
            if roles[row] != NO_ROLE and all(
                o.words[1] <= start or end <= o.words[0] for o in others
            ):
                others.append(replace(argument, role=roles[row]))
        return [
            replace(proposition, arguments=tuple(sorted(own, key=lambda a: a.words)))
            for proposition, own in zip(propositions, found, strict=True)
        ]


def candidates(propositions: Sequence[Proposition]) -> Examples:
    return describe([with_candidates(proposition) for proposition in propositions])


def classify(classifier: RoleClassifier, examples: Examples, *, reranks: bool = False) -> list[str]:
    distributions = classifier.distributions(examples)
    if not reranks:
        return [max(scores, key=scores.__getitem__) for scores in distributions]
    roles: list[str] = []
    for _, group in groupby(range(len(distributions)), examples.owners.tolist().__getitem__):
        rows = list(group)
        core = classifier.inventory[examples.frames[rows[0]]].core
        roles += rerank([distributions[row] for row in rows], core)
    return roles


def argument_detector(
    train: Examples, dev: Examples, templates: Sequence[str], recall: float | None = None
) -> Detector:
    true = [[role != NO_ROLE for role in part.roles] for part in (train, dev)]
    return train_detector((train, true[0]), (dev, true[1]), templates, recall)
