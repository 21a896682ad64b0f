"""FrameNet and Universal Propositions in one form, laid over a parse."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from streamproc.errors import InputError
from streamproc.model.labels import FrameRoles
from streamproc.training.data.framenet import Annotation, FrameNet, Sentence
from streamproc.training.papers.roles.conllu import read_propositions, simplified_characters
from streamproc.training.papers.roles.inventory import Inventory
from streamproc.training.papers.roles.parsing import Parser
from streamproc.training.papers.roles.trees import Argument, Proposition, Split, Tree

log = logging.getLogger(__name__)

_HELD_OUT = 5


@dataclass(frozen=True)
class Splits:
    """`dev` selects and tunes. `scored` is the test set, or `dev` again."""

    train: Split
    dev: Split
    scored: Split


@dataclass(frozen=True)
class Corpus:
    """`units` has each lexical unit that is known without training, with its frame."""

    inventory: Inventory
    parser: Parser
    sentences: dict[str, list[Sentence]]
    parsed: dict[str, list[Tree]]
    treebank: dict[str, list[Tree]]
    units: list[tuple[str, str]]

    def splits(self, trees: dict[str, list[Tree]], suffix: str = "") -> Splits:
        """Of the lexical units that end in `suffix`, such as `.n`."""
        found = {name: self.split(name, trees, suffix) for name in self.sentences}
        for name, split in found.items():
            if not any(proposition.arguments for proposition in split.propositions):
                kind = f"{suffix} " if suffix else ""
                raise InputError(f"the {name} part of the data has no {kind}predicate with a role")
        return Splits(found["train"], found["dev"], found.get("test", found["dev"]))

    def split(self, name: str, trees: dict[str, list[Tree]], suffix: str) -> Split:
        propositions = [
            _proposition(number, trees[name][number], annotation)
            for number, sentence in enumerate(self.sentences[name])
            for annotation in sentence.annotations
            if annotation.unit.endswith(suffix)
        ]
        return Split(trees[name], propositions)

    def lexicon(self, suffix: str = "") -> dict[str, set[str]]:
        frames = defaultdict(set)
        for unit, frame in self.units:
            if unit.endswith(suffix) and " " not in unit:
                frames[unit.rpartition(".")[0].lower()].add(frame)
        return dict(frames)


def read_framenet(folder: Path, pipeline: str, *, with_test: bool) -> Corpus:
    framenet = FrameNet(folder)
    parser = Parser(pipeline, {})
    sentences = {"train": framenet.full_text("train"), "dev": framenet.full_text("dev")}
    if with_test:
        sentences["test"] = framenet.full_text("test")
    inventory = Inventory({frame.name: frame for frame in framenet.frames})
    units = [(unit.name, unit.frame) for unit in framenet.units]
    return Corpus(inventory, parser, sentences, _parsed(parser, sentences), {}, units)


def read_universal(train: Path, test: Path | None, pipeline: str) -> Corpus:
    """Every fifth sentence of `train` is held out as dev."""
    given = read_propositions(train)
    parts = {
        "train": [pair for number, pair in enumerate(given, 1) if number % _HELD_OUT],
        "dev": given[_HELD_OUT - 1 :: _HELD_OUT],
    }
    if test:
        parts["test"] = read_propositions(test)
    roles = sorted({role for s, _ in given for a in s.annotations for role, _ in a.roles})
    adjuncts = [role for role in roles if {"AM", "ARGM"} & set(role.split("-"))]
    shared = FrameRoles("", [role for role in roles if role not in adjuncts], adjuncts)
    parser = Parser(pipeline, simplified_characters(tree for _, tree in given))
    sentences = {name: [sentence for sentence, _ in part] for name, part in parts.items()}
    treebank = {name: [tree for _, tree in part] for name, part in parts.items()}
    return Corpus(
        Inventory({}, shared), parser, sentences, _parsed(parser, sentences), treebank, []
    )


def _parsed(parser: Parser, sentences: dict[str, list[Sentence]]) -> dict[str, list[Tree]]:
    log.info("parsing %d sentences", sum(map(len, sentences.values())))
    return {name: parser.parse([s.text for s in part]) for name, part in sentences.items()}


def _proposition(number: int, tree: Tree, annotation: Annotation) -> Proposition:
    """The parser has its own idea of words: a span grows to those that it touches."""
    runs = [tree.covering(span) for span in annotation.target]
    target = tree.head_of(word for run in runs for word in run)
    run = next(run for run in runs if target in run)
    # In the order of the text, whatever the parse, so that all parses give the same examples.
    roles = sorted(annotation.roles, key=lambda role: role[1])
    arguments = tuple(_argument(tree, tree.covering(span), role) for role, span in roles)
    return Proposition(number, tree, target, (run[0], run[-1] + 1), annotation.frame, arguments)


def _argument(tree: Tree, words: Sequence[int], role: str) -> Argument:
    head = tree.head_of(words)
    return Argument(tree.trimmed((words[0], words[-1] + 1), head), head, role)
