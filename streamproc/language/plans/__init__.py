"""The words of exercise plans, in all languages together."""

import re
from collections.abc import Iterator
from types import ModuleType

from streamproc.language.plans import english, german

COLUMNS = {
    field: f"{titles} {german.COLUMNS[field]}".split() for field, titles in english.COLUMNS.items()
}
EXPECTED = english.EXPECTED + german.EXPECTED
OFFSET_TITLE = re.compile(f"{english.OFFSET_TITLE}|{german.OFFSET_TITLE}")
CLOCK_TITLE = re.compile(f"{english.CLOCK_TITLE}|{german.CLOCK_TITLE}")
TIME_UNITS = {
    word: seconds
    for language in (english, german)
    for seconds, words in language.TIME_UNITS.items()
    for word in words.split()
}
TIME_FILLERS = frozenset(f"{english.TIME_FILLERS} {german.TIME_FILLERS}".split())
START = frozenset(f"{english.START} {german.START}".split())
AT_ONCE = frozenset(english.AT_ONCE + german.AT_ONCE)
NOTHING = frozenset(english.NOTHING + german.NOTHING)
DISPATCH = frozenset(f"{english.DISPATCH} {german.DISPATCH}".split())
TO_DISPATCH = re.compile(rf"\b(?:{english.TO_DISPATCH}|{german.TO_DISPATCH})\b", re.IGNORECASE)
ANYONE = frozenset(f"{english.ANYONE} {german.ANYONE}".split())
THEM = re.compile(rf"\b(?:{english.THEM}|{german.THEM})\b", re.IGNORECASE)
TOWARDS = frozenset(f"{english.TOWARDS} {german.TOWARDS}".split())


def entries(language: ModuleType) -> Iterator[tuple[str, str]]:
    """Each word or phrase with its topic. That of a manner is `:NAME`, and of a filler `:`."""
    for topic, words in re.findall(r"^(\w+):([^:]*)$", language.TOPICS, re.MULTILINE):
        yield from ((word, topic) for word in words.split())
    for manner, words in language.MANNERS.items():
        yield from ((word, f":{manner}") for word in words.split())
    yield from ((word, ":") for word in language.FILLERS.split())
