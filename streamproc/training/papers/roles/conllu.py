"""Reads Universal Propositions 1.0: CoNLL-U, with a roleset and a column for each predicate."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from streamproc.errors import InputError
from streamproc.model.words import Span
from streamproc.training.data.framenet import Annotation, Sentence
from streamproc.training.papers.roles.trees import ROOT, Tree, Word

_ID, _FORM, _LEMMA, _POS, _TAG, _FEATURES, _HEAD, _RELATION, _IS_PREDICATE, _ROLESET = range(10)
_FIRST_ROLE = 10
_HAN = re.compile("[\u3400-\u9fff]")
# The Chinese files have ASCII punctuation, which Chinese text and parsers do not.
_FULL_WIDTH = dict(zip(".,;:?!()", "\u3002\uff0c\uff1b\uff1a\uff1f\uff01\uff08\uff09", strict=True))


@dataclass(frozen=True)
class _Row:
    place: str
    cells: list[str]


def read_propositions(path: Path) -> list[tuple[Sentence, Tree]]:
    """Each sentence as running text with its roles as spans, and the treebank's parse of it."""
    sentences = [
        _sentence(list(rows))
        for filled, rows in groupby(_rows(path), lambda row: any(row.cells))
        if filled
    ]
    if not any(a.roles for sentence, _ in sentences for a in sentence.annotations):
        raise InputError(f"{path} has no predicate with a role")
    return sentences


def simplified_characters(trees: Iterable[Tree]) -> dict[str, str]:
    """The Chinese files are in traditional script with simplified lemmas, which gives the table."""
    return {
        written: simple
        for tree in trees
        for word in tree.words
        if len(word.form) == len(word.lemma)
        for written, simple in zip(word.form, word.lemma, strict=True)
        if written != simple and _HAN.match(written) and _HAN.match(simple)
    }


def _rows(path: Path) -> Iterator[_Row]:
    for number, raw in enumerate(path.read_bytes().splitlines(), 1):
        place = f"{path}, line {number}"
        try:
            line = raw.decode("utf-8-sig").strip()
        except UnicodeDecodeError as error:
            raise InputError(f"{place}: not UTF-8") from error
        # An id such as 8.1 is an elided word, which is not in the text.
        if not re.match(r"#|\d+\.\d+\t", line):
            yield _Row(place, line.split("\t"))


def _sentence(rows: list[_Row]) -> tuple[Sentence, Tree]:
    contractions = {}
    words: list[_Row] = []
    for row in rows:
        if len(row.cells) < _FIRST_ROLE or not all(cell.strip() for cell in row.cells):
            raise InputError(f"{row.place}: expected at least 10 filled columns, between tabs")
        if parts := re.fullmatch(rf"{len(words) + 1}-(\d+)", row.cells[_ID]):
            contractions[len(words)] = (row.cells[_FORM], int(parts[1]) - len(words))
        elif row.cells[_ID] == str(len(words) + 1):
            words.append(row)
        else:
            raise InputError(f"{row.place}: expected word {len(words) + 1}, not {row.cells[_ID]}")
    predicates = [n for n, row in enumerate(words) if row.cells[_IS_PREDICATE] == "Y"]
    _check(words, len(predicates))
    text, spans = _running_text([row.cells[_FORM] for row in words], contractions)
    tree = Tree([_word(row.cells, span) for row, span in zip(words, spans, strict=True)])
    annotations = []
    for column, target in enumerate(predicates, _FIRST_ROLE):
        roles = {n: row.cells[column] for n, row in enumerate(words) if row.cells[column] != "_"}
        # Only heads are marked. A span is what hangs from one, short of the proposition's rest.
        rest = {*roles, *tree.chains[target]}
        found = tuple((role, tree.characters(tree.phrase(n, rest))) for n, role in roles.items())
        word, roleset = tree.words[target], words[target].cells[_ROLESET]
        annotations.append(Annotation(roleset, f"{word.lemma}.v", (word.span,), found))
    return Sentence(text, tuple(annotations)), tree


def _check(words: list[_Row], predicates: int) -> None:
    for row in words:
        if len(row.cells) != _FIRST_ROLE + predicates:
            raise InputError(
                f"{row.place}: {len(row.cells)} columns, but a sentence with {predicates} "
                f"predicates (Y in column 9) has {_FIRST_ROLE + predicates}"
            )
        if not row.cells[_HEAD].isdecimal() or int(row.cells[_HEAD]) > len(words):
            raise InputError(f"{row.place}: the head {row.cells[_HEAD]} is no word of the sentence")
    for row in words:
        head = int(row.cells[_HEAD])
        for _ in words:
            head = head and int(words[head - 1].cells[_HEAD])
        if head:
            raise InputError(f"{row.place}: the heads above this word form a cycle")


def _running_text(
    forms: list[str], contractions: dict[int, tuple[str, int]]
) -> tuple[str, list[Span]]:
    """The words of a contraction, such as `in` and `dem` of `im`, share its span."""
    chinese = 2 * sum(bool(_HAN.search(form)) for form in forms) >= sum(map(str.isalpha, forms)) > 0
    text = ""
    spans: list[Span] = []
    while len(spans) < len(forms):
        form, count = contractions.get(len(spans), (forms[len(spans)], 1))
        form = _FULL_WIDTH.get(form, form) if chinese else form
        if text and (not chinese or (text[-1] + form[0]).isascii()):
            text += " "
        spans += [(len(text), len(text) + len(form))] * count
        text += form
    return text, spans[: len(forms)]


def _word(cells: list[str], span: Span) -> Word:
    case = re.search(r"\bCase=([^|]+)", cells[_FEATURES])
    return Word(
        span=span,
        form=cells[_FORM],
        lemma=cells[_FORM if cells[_LEMMA] == "_" else _LEMMA].lower(),
        pos=cells[_POS],
        tag=cells[_TAG],
        case=case[1] if case else "",
        head=int(cells[_HEAD]) - 1 if int(cells[_HEAD]) else ROOT,
        relation=cells[_RELATION],
    )
