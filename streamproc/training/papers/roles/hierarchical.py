"""Ding and Chang (EMNLP 2008): core or adjunct first, with templates selected for each step."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from streamproc.training.papers.roles.arguments import (
    ArgumentFinder,
    argument_detector,
    candidates,
    classify,
)
from streamproc.training.papers.roles.classifying import (
    CORE,
    FLAT,
    HIERARCHY,
    RoleClassifier,
    step_learner,
)
from streamproc.training.papers.roles.corpus import Corpus, Splits
from streamproc.training.papers.roles.features import Examples, describe
from streamproc.training.papers.roles.inventory import Inventory
from streamproc.training.papers.roles.labeller import RoleLabeller
from streamproc.training.papers.roles.linear import Linear
from streamproc.training.papers.roles.predicates import train_predicates
from streamproc.training.papers.roles.report import Report
from streamproc.training.papers.roles.scoring import Tally, accuracy
from streamproc.training.papers.roles.selection import select, tuned
from streamproc.training.papers.roles.storage import save
from streamproc.training.papers.roles.templates import ARGUMENT, NEIGHBOURS
from streamproc.training.papers.roles.trees import Split

log = logging.getLogger(__name__)

_FLAT, _FLAT_SELECTED = "flat", "flat, selected"
_HIERARCHY, _SELECTED = "hierarchy", "hierarchy, selected"
_PAPER, _EVERYWHERE = "+ neighbours for core", "+ neighbours for all steps"
_NEURAL = "neural head"
_AGAINST = {
    _FLAT_SELECTED: (_FLAT,),
    _HIERARCHY: (_FLAT,),
    _SELECTED: (_HIERARCHY,),
    _PAPER: (_FLAT, _SELECTED),
    _EVERYWHERE: (_PAPER,),
    _NEURAL: (_FLAT, _PAPER),
}


def run_hierarchical(
    corpus: Corpus, out: Path, *, sample: int, encoder: str | None, epochs: int, seed: int
) -> Report:
    """Saves the paper's system, trained on the pipeline's parses. No `encoder`, no neural row."""
    inventory, splits = corpus.inventory, corpus.splits(corpus.parsed)
    report = Report("hierarchical", "test" if "test" in corpus.sentences else "dev")
    report.count(splits)
    neural = None
    if encoder:
        from streamproc.training.papers.roles.neural import NeuralRoles

        # Loaded now, so that a wrong name fails before the long part.
        neural = NeuralRoles(encoder, inventory, splits, seed)
        report.facts |= {"encoder": encoder, "epochs": epochs}
    if corpus.treebank:
        gold = corpus.splits(corpus.treebank)
        systems, report.templates["treebank parses"] = _systems(inventory, gold, sample, seed)
        report.compare("Accuracy, treebank parses", _scored(systems, gold.scored), _AGAINST)
    systems, report.templates["spaCy parses"] = _systems(inventory, splits, sample, seed)
    labeller = _labeller(corpus, splits, systems[_PAPER])
    save(labeller, out)
    tallies = _scored(systems, splits.scored)
    if neural:
        log.info("training the neural head")
        neural.learn(epochs)
        tallies[_NEURAL] = _tallies(inventory, splits.scored, neural.classify())
    report.compare("Accuracy, spaCy parses", tallies, _AGAINST)
    report.add_saved_model(labeller, splits.scored)
    return report


def _systems(
    inventory: Inventory, splits: Splits, sample: int, seed: int
) -> tuple[dict[str, RoleClassifier], dict[str, list[str]]]:
    train, dev = describe(splits.train.propositions), describe(splits.dev.propositions)
    drawn = _sample(train, sample, seed)
    full: dict[str, Linear] = {}
    selected: dict[str, Linear] = {}
    neighbours: dict[str, Linear] = {}
    templates = {}
    for step in (FLAT, *HIERARCHY):
        log.info("selecting templates: %s", step)
        small, learner = (step_learner(step, inventory, part, dev) for part in (drawn, train))
        own = templates[step] = select(small, ARGUMENT)
        full[step], selected[step] = tuned(learner, ARGUMENT), tuned(learner, own)
        if step != FLAT:
            wider = select(small, NEIGHBOURS, own)
            templates[f"{step}, neighbours"] = wider[len(own) :]
            neighbours[step] = selected[step] if wider == own else tuned(learner, wider)
    hierarchy = {step: selected[step] for step in HIERARCHY}
    systems = {
        _FLAT: {FLAT: full[FLAT]},
        _FLAT_SELECTED: {FLAT: selected[FLAT]},
        _HIERARCHY: {step: full[step] for step in HIERARCHY},
        _SELECTED: hierarchy,
        _PAPER: hierarchy | {CORE: neighbours[CORE]},
        _EVERYWHERE: neighbours,
    }
    return {name: RoleClassifier(inventory, steps) for name, steps in systems.items()}, templates


def _sample(examples: Examples, size: int, seed: int) -> Examples:
    """About `size` arguments, drawn by predicate so that each keeps its neighbours."""
    draws = np.random.default_rng(seed).random(examples.owners.max() + 1)
    return examples.where(draws[examples.owners] < size / len(examples.owners))


def _labeller(corpus: Corpus, splits: Splits, classifier: RoleClassifier) -> RoleLabeller:
    log.info("training the detectors of predicates and arguments")
    train, dev = splits.train, splits.dev
    any_lemma = corpus.inventory.shared is not None
    predicates = train_predicates(train, dev, corpus.lexicon(), any_lemma=any_lemma)
    detector = argument_detector(
        candidates(train.propositions), candidates(dev.propositions), ARGUMENT
    )
    finder = ArgumentFinder(detector, classifier)
    return RoleLabeller("hierarchical", corpus.parser, predicates, finder)


def _scored(systems: dict[str, RoleClassifier], split: Split) -> dict[str, dict[str, Tally]]:
    examples = describe(split.propositions)
    return {
        name: _tallies(system.inventory, split, classify(system, examples))
        for name, system in systems.items()
    }


def _tallies(inventory: Inventory, split: Split, roles: Sequence[str]) -> dict[str, Tally]:
    return {
        "all": accuracy(split, roles),
        "core": accuracy(split, roles, lambda p, role: role in inventory[p.frame].core),
        "adjunct": accuracy(split, roles, lambda p, role: role not in inventory[p.frame].core),
    }
