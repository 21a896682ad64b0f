"""Xue (NAACL 2006): the roles of nouns, by pruning, detection and classification."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from streamproc.training.papers.roles.arguments import (
    ArgumentFinder,
    argument_detector,
    candidates,
    classify,
)
from streamproc.training.papers.roles.classifying import (
    FLAT,
    FLAT_OR_NONE,
    RoleClassifier,
    step_learner,
)
from streamproc.training.papers.roles.corpus import Corpus
from streamproc.training.papers.roles.detecting import Detector
from streamproc.training.papers.roles.features import Examples, describe, outside_phrase
from streamproc.training.papers.roles.inventory import Inventory
from streamproc.training.papers.roles.labeller import RoleLabeller
from streamproc.training.papers.roles.predicates import train_predicates
from streamproc.training.papers.roles.report import Report
from streamproc.training.papers.roles.scoring import (
    Tally,
    accuracy,
    by_head,
    by_span,
    by_span_outside,
    matches,
)
from streamproc.training.papers.roles.selection import tuned
from streamproc.training.papers.roles.storage import save
from streamproc.training.papers.roles.templates import ARGUMENT, SUPPORT
from streamproc.training.papers.roles.trees import NO_ROLE, Split

log = logging.getLogger(__name__)

_NOUN, _VERB = ".n", ".v"
_INSIDE, _PLAIN, _SUPPORT = "noun phrase only", "no support-verb features", "support-verb features"
_VERBS, _RERANKED, _BOTH = "+ verb examples", "+ reranking", "+ both"
_AGAINST = {
    _PLAIN: (_INSIDE,),
    _SUPPORT: (_INSIDE, _PLAIN),
    _VERBS: (_SUPPORT,),
    _RERANKED: (_SUPPORT,),
    _BOTH: (_SUPPORT,),
}


@dataclass(frozen=True)
class _Data:
    """The true arguments, and the candidates that pruning leaves."""

    given: Examples
    pruned: Examples

    @staticmethod
    def of(split: Split) -> "_Data":
        return _Data(describe(split.propositions), candidates(split.propositions))


@dataclass(frozen=True)
class _System:
    given_spans: RoleClassifier
    finder: ArgumentFinder

    def reranked(self) -> "_System":
        return replace(self, finder=replace(self.finder, reranks=True))


def run_nominal(corpus: Corpus, out: Path, *, recall: float, verbs: bool, reranks: bool) -> Report:
    """Every variant is scored. `verbs` and `reranks` say which one is saved."""
    inventory, splits = corpus.inventory, corpus.splits(corpus.parsed, _NOUN)
    nouns, dev, scored = map(_Data.of, (splits.train, splits.dev, splits.scored))
    extra = _Data.of(corpus.split("train", corpus.parsed, _VERB))
    mixed = _Data(nouns.given + extra.given, nouns.pruned + extra.pruned)
    systems = {}
    for name, train, templates in (
        (_PLAIN, nouns, ARGUMENT),
        (_SUPPORT, nouns, ARGUMENT + SUPPORT),
        (_VERBS, mixed, ARGUMENT + SUPPORT),
    ):
        log.info("training: %s", name)
        systems[name] = _train(inventory, train, dev, templates, recall)
    systems |= {_RERANKED: systems[_SUPPORT].reranked(), _BOTH: systems[_VERBS].reranked()}

    saved = (_BOTH if reranks else _VERBS) if verbs else (_RERANKED if reranks else _SUPPORT)
    finder = systems[saved].finder
    predicates = train_predicates(splits.train, splits.dev, corpus.lexicon(_NOUN), any_lemma=False)
    labeller = RoleLabeller("nominal", corpus.parser, predicates, finder)
    save(labeller, out)

    report = Report("nominal", "test" if "test" in corpus.sentences else "dev")
    report.count(splits)
    report.facts |= {"verb arguments": len(extra.given.arguments), "saved": saved}
    report.facts |= _stages(splits.scored, scored.pruned, finder.detector)
    inside = replace(scored, pruned=_inside_phrase(splits.scored, scored.pruned))
    tallies = {_INSIDE: _tallies(systems[_PLAIN], splits.scored, inside)}
    tallies |= {name: _tallies(system, splits.scored, scored) for name, system in systems.items()}
    report.compare("Noun predicates, with their frames given", tallies, _AGAINST)
    report.add_saved_model(labeller, splits.scored)
    return report


def _train(
    inventory: Inventory, train: _Data, dev: _Data, templates: Sequence[str], recall: float
) -> _System:
    given = tuned(step_learner(FLAT, inventory, train.given, dev.given), templates)
    detector = argument_detector(train.pruned, dev.pruned, templates, recall)
    # The detector lets wrong candidates through, so the classifier learns to turn those down.
    passed = (
        part.where(_passes(detector, part) | _is_argument(part))
        for part in (train.pruned, dev.pruned)
    )
    roles = tuned(step_learner(FLAT_OR_NONE, inventory, *passed), templates)
    finder = ArgumentFinder(detector, RoleClassifier(inventory, {FLAT_OR_NONE: roles}))
    return _System(RoleClassifier(inventory, {FLAT: given}), finder)


def _passes(detector: Detector, examples: Examples) -> NDArray[np.bool_]:
    return detector.probabilities(examples) >= detector.threshold


def _is_argument(examples: Examples) -> NDArray[np.bool_]:
    return np.array([role != NO_ROLE for role in examples.roles], bool)


def _inside_phrase(split: Split, examples: Examples) -> Examples:
    pairs = zip(examples.owners.tolist(), examples.arguments, strict=True)
    return examples.where(
        np.array([not outside_phrase(split.propositions[n], a) for n, a in pairs])
    )


def _tallies(system: _System, split: Split, data: _Data) -> dict[str, Tally]:
    roles = classify(system.given_spans, data.given, reranks=system.finder.reranks)
    found = system.finder.find(split.propositions, data.pruned)
    return {
        "spans given": accuracy(split, roles),
        "F1 by span": matches(split, found, by_span),
        "F1 by head": matches(split, found, by_head),
        "F1 outside": matches(split, found, by_span_outside),
    }


def _stages(split: Split, pruned: Examples, detector: Detector) -> dict[str, float]:
    """Where the arguments lie, and how many each stage leaves."""
    propositions = split.propositions
    true = [(p, argument) for p in propositions for argument in p.arguments]
    passes, right = _passes(detector, pruned), _is_argument(pruned)
    sizes = {
        "words": sum(len(p.tree.words) for p in propositions),
        "candidates after pruning": len(right),
        "candidates after detection": int(passes.sum()),
    }
    shares = {
        "that are the noun itself": sum(a.head == p.target for p, a in true),
        "outside the noun phrase": sum(outside_phrase(p, a) for p, a in true),
        "left by pruning": int(right.sum()),
        "left by detection": int((right & passes).sum()),
    }
    return {
        **{f"{name}, per predicate": round(n / len(propositions), 1) for name, n in sizes.items()},
        **{f"% of arguments {name}": round(100 * n / len(true), 1) for name, n in shares.items()},
    }
