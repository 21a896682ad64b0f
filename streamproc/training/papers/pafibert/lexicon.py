"""Frame filtering: a target may evoke only the frames that the lexicon lists for it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from streamproc.model.words import fold
from streamproc.training.data.framenet import LexicalUnit
from streamproc.training.papers.pafibert.sentences import Fold, Sentence, Target


def allowed_frames(
    split: Fold, frames: Sequence[str], units: Iterable[LexicalUnit]
) -> NDArray[np.bool_]:
    """A row for each test target. The lexicon is the training folds' targets, and `units`."""
    lexicon: dict[str, set[str]] = defaultdict(set)
    for unit in units:
        lexicon[fold(unit.name.rpartition(".")[0])].add(unit.frame)
    for sentence in split.train:
        for target in sentence.targets:
            lexicon[_entry(sentence, target)].add(target.frame)
    listed = (lexicon[_entry(sentence, t)] for sentence in split.test for t in sentence.targets)
    allowed = np.array([[frame in own for frame in frames] for own in listed])
    # A word that the lexicon lacks may evoke anything.
    allowed[~allowed.any(axis=1)] = True
    return allowed


def _entry(sentence: Sentence, target: Target) -> str:
    own = slice(target.first, target.last + 1)
    lemmas = sentence.lemmas[own]
    return fold(" ".join(lemmas if lemmas and all(lemmas) else sentence.words[own]))
