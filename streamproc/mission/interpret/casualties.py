"""What the words around a number suggest that it counts. The tracker decides whether it does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from streamproc.language import wording
from streamproc.language.numbers import Token

_NAMES_COLOUR, _COUNTS_COLOUR, _PEOPLE, _FURTHER, _COUNTS_PEOPLE, _IS_SUM = 0, 4, 8, 9, 10, 11
_REACH = 3


@lru_cache(maxsize=1 << 14)
def _flag(word: str) -> int | None:
    for colour, pattern in enumerate(wording.COLOURS):
        if pattern.fullmatch(word):
            return _NAMES_COLOUR + colour
    if wording.PEOPLE.fullmatch(word):
        return _PEOPLE
    return _FURTHER if wording.FURTHER.fullmatch(word) else None


def named_colours(flags: Iterable[tuple[int, int]]) -> set[int]:
    return {flag - _NAMES_COLOUR for _, flag in flags if flag < _COUNTS_COLOUR}


def listed_totals(
    flags: Sequence[tuple[int, int]], quantities: Mapping[int, int]
) -> dict[int, int]:
    """The last number of each colour, where several colours have one and none is called further."""
    listed: dict[int, int] = {}
    for word, flag in flags:
        colour = flag - _COUNTS_COLOUR
        # Without commas, a total that ends the list stands right after the last colour.
        if _COUNTS_COLOUR <= flag < _PEOPLE and not (colour in listed and (word, _IS_SUM) in flags):
            listed[colour] = quantities[word]
    # And in "red three yellow five green nine", most numbers stand before another colour too.
    named = {word: flag - _NAMES_COLOUR for word, flag in flags if flag < _COUNTS_COLOUR}
    led = {named[w - 1]: n for w, n in quantities.items() if w - 1 in named and w not in named}
    listed = max(listed, led, key=len)
    return listed if len(listed) > 2 and all(flag != _FURTHER for _, flag in flags) else {}


def names_people(flags: Iterable[tuple[int, int]]) -> bool:
    return any(flag == _PEOPLE or flag < _COUNTS_COLOUR for _, flag in flags)


def casualty_flags(
    tokens: Sequence[Token], quantities: Mapping[int, int]
) -> Iterator[tuple[int, int]]:
    """Pairs of a word and one of the twelve flags."""
    flags = [_flag(token.text) for token in tokens]
    for place, token in enumerate(tokens[1:]):
        # "SK II" and "priority two" name a colour, and count no one.
        if tokens[place].text in wording.CATEGORY and token.text in wording.CATEGORY_NUMBERS:
            flags[place : place + 2] = [_NAMES_COLOUR + wording.CATEGORY_NUMBERS[token.text]] * 2
    yield from ((t.last, flag) for t, flag in zip(tokens, flags, strict=True) if flag is not None)
    counting = [p for p, t in enumerate(tokens) if t.last in quantities and flags[p] is None]
    for place in counting:
        near = []
        for other in range(place + 1, min(place + 1 + _REACH, len(tokens))):
            if tokens[other].text == "," or other in counting:
                break
            near.append(flags[other])
        if _PEOPLE in near:
            yield tokens[place].last, _COUNTS_PEOPLE
        # The colour follows its number, or else stands right before it.
        around = (*near, flags[place - 1] if place else None)
        if colours := [flag for flag in around if flag is not None and flag < _COUNTS_COLOUR]:
            yield tokens[place].last, _COUNTS_COLOUR + colours[0]
    values = {tokens[place].last: quantities[tokens[place].last] for place in counting}
    total = sum(values.values()) if len(values) > 2 else -1
    yield from ((word, _IS_SUM) for word, value in values.items() if 2 * value == total)
