"""Parts of speech and lemmas, from a spaCy pipeline."""

from collections.abc import Sequence
from dataclasses import replace

import spacy

from streamproc.errors import InputError
from streamproc.model.words import split_words
from streamproc.training.papers.pafibert.sentences import Sentence


def tagged(sentences: Sequence[Sentence], pipeline: str) -> list[Sentence]:
    """spaCy keeps its own tokens. Each word takes the labels of the token that it starts in."""
    try:
        nlp = spacy.load(pipeline, exclude=["parser", "ner"])
    except (OSError, ValueError) as error:
        raise InputError(
            f"{pipeline} is neither an installed spaCy pipeline nor the folder of one: "
            "get one with, say, `python -m spacy download en_core_web_sm`"
        ) from error
    done = []
    for sentence, doc in zip(sentences, nlp.pipe(s.text for s in sentences), strict=True):
        owners = [token for token in doc for _ in token.text_with_ws]
        tokens = [owners[start] for start, _ in split_words(sentence.text)]
        tags, lemmas = tuple(t.pos_ for t in tokens), tuple(t.lemma_ for t in tokens)
        done.append(replace(sentence, tags=tags, lemmas=lemmas))
    if not any(tag for sentence in done for tag in sentence.tags):
        raise InputError(f"the spaCy pipeline {pipeline} gives no parts of speech")
    return done
