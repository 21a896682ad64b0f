"""The candidate spans that the role head scores for a target."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

MAX_ROLE_WORDS = 24


@lru_cache(maxsize=2048)
def role_candidates(words: int, target: int) -> NDArray[np.int64]:
    """The first and last word of each span that leaves the target out, as two rows."""
    first, last = np.triu_indices(words)
    keep = (last - first < MAX_ROLE_WORDS) & ((last < target) | (first > target))
    return np.stack([first[keep], last[keep]]).astype(np.int64)
