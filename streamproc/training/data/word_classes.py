"""Tells noun targets from verb targets, with spaCy's tagger."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from streamproc.errors import InputError, StreamprocError

if TYPE_CHECKING:
    from spacy.language import Language

_USUAL = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
_CLASSES = {"NOUN": "noun", "PROPN": "noun", "VERB": "verb", "AUX": "verb"}


class WordClasses:
    """`taggers` maps a language to a spaCy pipeline's name or folder."""

    def __init__(self, languages: Iterable[str], taggers: Mapping[str, str] = {}) -> None:
        self._taggers = {}
        for lang in languages:
            if not (name := taggers.get(lang, _USUAL.get(lang))):
                raise InputError(f"no tagger for the language {lang!r}: give --tagger {lang}=NAME")
            self._taggers[lang] = _load(name)
        self._tagged: dict[tuple[str, str], list[str | None]] = {}

    def __call__(self, lang: str, text: str) -> list[str | None]:
        """For each character: noun, verb or None."""
        if (lang, text) not in self._tagged:
            doc = self._taggers[lang](text)
            self._tagged[lang, text] = [_CLASSES.get(t.pos_) for t in doc for _ in t.text_with_ws]
        return self._tagged[lang, text]


def _load(name: str) -> "Language":
    try:
        import spacy
    except ModuleNotFoundError as error:
        raise StreamprocError("--by-pos needs spaCy: pip install '.[spacy]'") from error
    try:
        tagger = spacy.load(name, exclude=["ner", "lemmatizer"])
    except (OSError, ValueError) as error:
        raise InputError(
            f"{name} is neither an installed spaCy pipeline nor the folder of one: get it with "
            f"`python -m spacy download {name}`, or give --tagger LANG=NAME_OR_FOLDER"
        ) from error
    if not tagger.pipe_names:
        raise InputError(f"the spaCy pipeline {name} is blank, and gives no parts of speech")
    return tagger
