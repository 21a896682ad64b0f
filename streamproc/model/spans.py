"""The candidate spans that the role head scores for a target."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

MAX_ROLE_WORDS = 24
_MAX_NESTED_WORDS = 3


@lru_cache(maxsize=1024)
def role_candidates(words: int, target: int, nested: bool = False) -> NDArray[np.int64]:
    """The first and last word of each span that leaves the target out, as two rows.

    With `nested`, short spans may hold the target: in FrameNet "plane" is its own Vehicle.
    """
    first, last = np.triu_indices(words)
    apart = (last < target) | (first > target)
    keep = last - first < np.where(apart, MAX_ROLE_WORDS, _MAX_NESTED_WORDS * nested)
    return np.stack([first[keep], last[keep]]).astype(np.int64)
