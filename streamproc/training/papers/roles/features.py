"""What is known about an argument, from the parse alone. Any scheme of relations will do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streamproc.training.papers.roles.linear import Keys, Places, hashed
from streamproc.training.papers.roles.trees import ROOT, Argument, Proposition, Tree

_ADPOSITIONS = ("ADP", "SCONJ", "IN", "TO")
_MARKERS = ("case", "mark", "cp")
_PASSIVE_WORDS = ("werden", "\u88ab")
_LONGEST_PATH = 5


class _Values(NamedTuple):
    predicate: str
    frame: str
    predicate_tag: str
    voice: str
    subcategory: str
    position: str
    distance: str
    length: str
    path: str
    tag_path: str
    relation: str
    phrase: str
    head: str
    head_tag: str
    content: str
    ending: str
    marker: str
    case: str
    first: str
    last: str
    support: str
    support_path: str


_SIDES = {"previous": -1, "next": 1}
COLUMNS = (*_Values._fields, *(f"{side}.{name}" for side in _SIDES for name in _Values._fields))


@dataclass(frozen=True)
class Examples:
    """A row for each argument. `owners` has the number of its proposition."""

    values: Keys
    owners: Places
    arguments: list[Argument]
    frames: list[str]

    @property
    def roles(self) -> list[str]:
        return [argument.role for argument in self.arguments]

    def column(self, name: str) -> Keys:
        """`previous.path` is the path of the same predicate's argument before this one."""
        side, _, field = name.rpartition(".")
        own = self.values[:, _Values._fields.index(field)]
        if not side:
            return own
        others = np.arange(len(own)) + _SIDES[side]
        places = others.clip(0, len(own) - 1)
        exists = (places == others) & (self.owners[places] == self.owners)
        return np.where(exists, own[places], np.uint64(0))

    def where(self, kept: NDArray[np.bool_]) -> "Examples":
        rows = np.flatnonzero(kept).tolist()
        arguments, frames = [self.arguments[r] for r in rows], [self.frames[r] for r in rows]
        return Examples(self.values[kept], self.owners[kept], arguments, frames)

    def __add__(self, other: "Examples") -> "Examples":
        owners = np.concatenate([self.owners, other.owners + self.owners.max(initial=0) + 1])
        values = np.concatenate([self.values, other.values])
        return Examples(
            values, owners, self.arguments + other.arguments, self.frames + other.frames
        )


def describe(propositions: Sequence[Proposition]) -> Examples:
    values = hashed(chain.from_iterable(row for p in propositions for row in _values(p)))
    sizes = np.array([len(p.arguments) for p in propositions], np.int64)
    return Examples(
        values.reshape(-1, len(_Values._fields)),
        np.repeat(np.arange(len(propositions)), sizes),
        [argument for p in propositions for argument in p.arguments],
        [p.frame for p in propositions for _ in p.arguments],
    )


def subcategory(tree: Tree, head: int) -> str:
    below = (tree.words[child] for child in tree.children[head])
    return " ".join(sorted({word.relation for word in below if not word.is_punctuation}))


def outside_phrase(proposition: Proposition, argument: Argument) -> bool:
    """Whether the way from a noun to this argument leads through a verb above it, or further."""
    tree = proposition.tree
    above = tree.chains[proposition.target]
    verb = next((n for n, word in enumerate(above) if n and tree.words[word].is_verb), len(above))
    return set(above[:verb]).isdisjoint(tree.chains[argument.head])


def _values(proposition: Proposition) -> Iterator[_Values]:
    tree, target = proposition.tree, proposition.target
    words = tree.words
    voice, frame_of_relations = _voice(tree, target), subcategory(tree, target)
    support = _support_verb(tree, target)
    for argument in proposition.arguments:
        start, end = argument.words
        head = words[argument.head]
        up, top, down = _route(tree, target, argument.head)
        path = "".join(
            [f"{words[n].relation}^" for n in up] + [f"/{words[n].relation}" for n in down]
        )
        tags = [words[n].pos if n != ROOT else "" for n in (*up, top, *down)]
        if top == ROOT or len(up) + len(down) > _LONGEST_PATH:
            path, tags = f"far/{head.relation}", [head.pos]
        marker, content = _marker_and_content(tree, argument)
        gap = max(start - target, target - end + 1)
        through = support is not None and (support == top or support in up)
        yield _Values(
            predicate=words[target].lemma,
            frame=proposition.frame,
            predicate_tag=words[target].tag,
            voice=voice,
            subcategory=frame_of_relations,
            position="around" if gap <= 0 else "before" if end <= target else "after",
            distance=str(max(gap, 0).bit_length()),
            length=str((end - start).bit_length()),
            path=path,
            tag_path=f"{len(up)} {' '.join(tags)}",
            relation=head.relation,
            phrase=("marked " if marker else "") + words[content].pos,
            head=head.lemma,
            head_tag=head.tag,
            content=words[content].lemma,
            # The end of a German compound or of a Chinese word tells its kind.
            ending=words[content].lemma[-3 if words[content].lemma < "\u3000" else -1 :],
            marker=marker,
            case=words[content].case,
            first=words[start].lemma,
            last=words[end - 1].lemma,
            support=words[support].lemma if support is not None and through else "",
            support_path=path if through else "",
        )


def _route(tree: Tree, source: int, goal: int) -> tuple[list[int], int, list[int]]:
    """The words on the way up, the one at the top, and those on the way down."""
    up, down = tree.chains[source].copy(), tree.chains[goal].copy()
    top = ROOT
    while up and down and up[-1] == down[-1]:
        top = up.pop()
        down.pop()
    return up, top, down[::-1]


def _support_verb(tree: Tree, target: int) -> int | None:
    """The verb that governs a noun, directly or through a preposition: *do* a search."""
    if not tree.words[target].is_verb:
        for above in tree.chains[target][1:3]:
            if tree.words[above].is_verb:
                return above
            if tree.words[above].pos not in _ADPOSITIONS:
                break
    return None


def _voice(tree: Tree, target: int) -> str:
    word = tree.words[target]
    if not word.is_verb:
        return ""
    near = [tree.words[child] for child in tree.children[target]]
    if any("pass" in other.relation or other.relation == "agent" for other in near):
        return "passive"
    # In the German pipeline's scheme the auxiliary is the participle's head.
    near += [tree.words[word.head]] if word.head != ROOT and word.tag.endswith("PP") else []
    finite = word.tag.endswith(("INF", "FIN"))
    return "passive" if not finite and any(w.lemma in _PASSIVE_WORDS for w in near) else "active"


def _marker_and_content(tree: Tree, argument: Argument) -> tuple[str, int]:
    """An argument's adposition and the word that it marks. Schemes differ on which is the head."""
    head = tree.words[argument.head]
    below = [n for n in tree.children[argument.head] if argument.words[0] <= n < argument.words[1]]
    if head.pos in _ADPOSITIONS:
        nouns = (n for n in below if tree.words[n].pos in ("NOUN", "PROPN", "PRON"))
        return head.lemma, next(nouns, below[-1] if below else argument.head)
    markers = (tree.words[n].lemma for n in below if tree.words[n].relation in _MARKERS)
    return next(markers, ""), argument.head
