"""The examples, and the paper's rules for which are kept and how they are split."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from streamproc.errors import InputError
from streamproc.model.words import Span, fold, split_words
from streamproc.training.data.corpus import read_dialogues
from streamproc.training.data.label_files import label_files
from streamproc.training.data.labelled import Dialogue


@dataclass(frozen=True, slots=True)
class Target:
    """`first` and `last` are the numbers of its first and last word."""

    first: int
    last: int
    frame: str


@dataclass(frozen=True, slots=True)
class Sentence:
    """`role` is the speaker's. What is not known is empty."""

    text: str
    targets: tuple[Target, ...]
    role: str = ""
    act: str = ""
    tags: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in split_words(self.text)]


@dataclass(frozen=True)
class Fold:
    train: list[Sentence]
    test: list[Sentence]


def read_all(paths: Iterable[Path]) -> list[Dialogue]:
    """Cross-validation makes its own split, so a folder is read with all its subfolders."""
    files: list[Path] = []
    for path in paths:
        found = label_files(path, "**") if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no *.jsonl label file")
        files += found
    return read_dialogues(files, "train")


def target_at(words: Sequence[Span], span: Span, frame: str) -> Target | None:
    touched = [n for n, (start, end) in enumerate(words) if start < span[1] and span[0] < end]
    return Target(touched[0], touched[-1], frame) if touched else None


def radio_sentences(dialogues: Iterable[Dialogue]) -> Iterator[Sentence]:
    for dialogue in dialogues:
        roles: dict[str | None, str] = {unit.id: unit.role for unit in dialogue.units}
        for u in dialogue.utterances:
            words = split_words(u.text)
            found = (target_at(words, label.target, label.frame) for label in u.frames)
            if targets := tuple(dict.fromkeys(filter(None, found))):
                yield Sentence(u.text, targets, roles.get(u.speaker, ""), u.act or "")


def without_duplicates(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Letter case and punctuation are the transcriber's, and do not make an utterance new."""
    first: dict[tuple[str, ...], Sentence] = {}
    for sentence in sentences:
        first.setdefault(tuple(fold(w) for w in sentence.words if w[-1].isalnum()), sentence)
    return list(first.values())


def frames_of(sentences: Iterable[Sentence]) -> list[str]:
    """The frame of each target, in order."""
    return [target.frame for sentence in sentences for target in sentence.targets]


def without_rare_frames(sentences: Sequence[Sentence], least: int) -> list[Sentence]:
    counts = Counter(frames_of(sentences))
    return [
        replace(sentence, targets=targets)
        for sentence in sentences
        if (targets := tuple(t for t in sentence.targets if counts[t.frame] >= least))
    ]


def split(sentences: Sequence[Sentence], folds: int, seed: int) -> list[Fold]:
    """Stratified by frame. A sentence's targets stay together, or its text would be in both."""
    frames = frames_of(sentences)
    too_few = InputError(f"{len(sentences)} utterances are too few for {folds} folds")
    if len(sentences) < folds or max(Counter(frames).values()) < folds:
        raise too_few
    owners = np.repeat(np.arange(len(sentences)), [len(s.targets) for s in sentences])
    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        parts = list(splitter.split(owners, frames, owners))
    if not all(len(test) for _, test in parts):
        raise too_few
    return [Fold(*([sentences[n] for n in np.unique(owners[s])] for s in part)) for part in parts]
