"""What words tell of a person, by which two reports can be of the same one or of two."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

from streamproc.language import wording

TRAITS = len(wording.TRAITS)
_MALE, _FEMALE, _CHILD, _ADULT, SOUGHT = (1 << place for place in range(TRAITS))


@lru_cache(maxsize=1 << 14)
def word_traits(word: str) -> int:
    """A bit for each trait."""
    return sum(1 << place for place, trait in enumerate(wording.TRAITS) if trait.fullmatch(word))


def traits_of(words: Iterable[str]) -> int:
    return reduce(or_, map(word_traits, words), 0)


def differ(one: int, other: int) -> bool:
    """One is only male and the other only female, or one only a child and the other an adult."""
    return any(
        one & pair and other & pair and not one & other & pair
        for pair in (_MALE | _FEMALE, _CHILD | _ADULT)
    )
