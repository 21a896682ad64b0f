"""Parses raw text with a spaCy pipeline, in training just as when a model is applied."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import spacy
from spacy.tokens import Doc

from streamproc.errors import InputError, ModelError
from streamproc.training.papers.roles.trees import ROOT, Tree, Word

# A parser's memory grows with the text, and no sentence is this long.
MAX_CHARACTERS = 20_000
# Extra white space would become words of its own.
_KEPT = re.compile(r"\S|(?<=\S)\s(?=\s*\S)")


class Parser:
    """`spellings` maps single characters, such as traditional Chinese ones to simplified."""

    def __init__(self, pipeline: str, spellings: Mapping[str, str]) -> None:
        self.pipeline = str(Path(pipeline).resolve()) if Path(pipeline).is_dir() else pipeline
        self.spellings = dict(spellings)
        try:
            self._nlp = spacy.load(self.pipeline, exclude=["ner"])
        except (OSError, ImportError, ValueError) as error:
            raise ModelError(
                f"cannot load the spaCy pipeline {pipeline} (give a folder, or a name installed "
                f"with `python -m spacy download NAME`): {error}"
            ) from error
        labels = self._nlp.pipe_labels
        if missing := [part for part in ("tagger", "parser") if not labels.get(part)]:
            raise ModelError(f"the spaCy pipeline {pipeline} has no {' and no '.join(missing)}")
        # Features are made of these labels, so they mean nothing under another scheme.
        scheme = repr((sorted(labels["tagger"]), sorted(labels["parser"]))).encode()
        self.scheme = f"{self._nlp.lang}-{hashlib.sha256(scheme).hexdigest()[:12]}"

    def parse(self, texts: Sequence[str]) -> list[Tree]:
        if (longest := max(map(len, texts), default=0)) > MAX_CHARACTERS:
            raise InputError(f"a text has {longest} characters; the most is {MAX_CHARACTERS}")
        places = [[kept.start() for kept in _KEPT.finditer(text)] for text in texts]
        table = str.maketrans(self.spellings)
        tidy = (" ".join(text.split()).translate(table) for text in texts)
        docs = self._nlp.pipe(tidy, batch_size=64)
        return [_tree(doc, own) for doc, own in zip(docs, places, strict=True)]


def _tree(doc: Doc, places: list[int]) -> Tree:
    return Tree(
        [
            Word(
                span=(places[token.idx], places[token.idx + len(token) - 1] + 1),
                form=token.text,
                lemma=(token.lemma_ or token.text).lower(),
                pos=token.pos_ or token.tag_,
                tag=token.tag_,
                case=",".join(token.morph.get("Case", [])),
                head=ROOT if token.head.i == token.i else token.head.i,
                relation=token.dep_,
            )
            for token in doc
        ]
    )
