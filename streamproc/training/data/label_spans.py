"""A span in a label file: `[start, end]`, or the words themselves."""

import json

import msgspec

from streamproc.model.words import Span, split_words


def read_span(written: object, text: str) -> Span:
    """Raises `ValueError` with the cause."""
    if isinstance(written, str) and written.strip():
        return _only_place(written.strip(), text)
    try:
        start, end = msgspec.convert(written, tuple[int, int], strict=False)
    except msgspec.ValidationError:
        shown = json.dumps(written)
        raise ValueError(f"a span is [start, end] or words of the text, not {shown}") from None
    if start < 0 or end > len(text):
        raise ValueError(
            f"the span [{start}, {end}] lies outside the text, which has {len(text)} characters"
        )
    if start >= end or not any(a < end and start < b for a, b in split_words(text)):
        raise ValueError(f"the span [{start}, {end}] holds no word of the text")
    return start, end


def written_span(span: Span, text: str) -> str | Span:
    """The words, if they read back as this span."""
    words = text[span[0] : span[1]]
    return words if _places(words, text) == [span] else span


def _only_place(words: str, text: str) -> Span:
    places = _places(words, text)
    if len(places) == 1:
        return places[0]
    if places:
        options = " or ".join(str(list(place)) for place in places)
        raise ValueError(f"{words!r} occurs {len(places)} times in the text: give {options}")
    if (start := text.find(words)) >= 0:
        raise ValueError(
            f"{words!r} is in the text only as part of a word: "
            f"give whole words, or [{start}, {start + len(words)}]"
        )
    if words.casefold() in text.casefold():
        raise ValueError(f"{words!r} is in the text only in another letter case")
    raise ValueError(f"{words!r} is not in the text")


def _places(words: str, text: str) -> list[Span]:
    spans = split_words(text)
    ends = {end for _, end in spans}
    return [
        (start, start + len(words))
        for start, _ in spans
        if text.startswith(words, start) and start + len(words) in ends
    ]
