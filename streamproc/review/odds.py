"""How likely each candidate is the one for its row, by a logistic model of its signs.

`benchmarks/fit_plans.py` fits the weights.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from streamproc.review.search import Candidate, Search
from streamproc.review.traffic import Transmission

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
# The encoder is slow, so it reads only a row's likeliest, and only where the words leave doubt.
_IN_DOUBT = (0.2, 0.8)


def log_odds(candidate: Candidate, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * value for name, value in candidate.signs.items())


def chances(
    candidates: Sequence[Candidate], weights: Mapping[str, float]
) -> list[tuple[float, Candidate]]:
    """One for each outcome, likeliest first. What is left of 1 is the chance that none fits."""
    odds = {candidate: math.exp(log_odds(candidate, weights)) for candidate in candidates}
    outcomes: dict[Transmission, list[Candidate]] = defaultdict(list)
    for candidate in sorted(odds, key=lambda one: -odds[one]):
        outcomes[candidate.outcome].append(candidate)
    total = 1 + sum(odds.values())
    pooled = [(sum(odds[one] for one in own) / total, own[0]) for own in outcomes.values()]
    return sorted(pooled, key=lambda pair: -pair[0])


def look_again(searches: Sequence[Search], weights: Mapping[str, float]) -> None:
    """Adds the signs that need a first guess: the word vectors, and the claims of other rows."""
    claims: dict[Transmission, dict[Search, float]] = defaultdict(dict)
    for search in searches:
        for rank, (chance, candidate) in enumerate(chances(search.candidates, weights)):
            claims[candidate.outcome][search] = chance
            if rank == 0 and _IN_DOUBT[0] < chance < _IN_DOUBT[1]:
                candidate.signs |= {"read": 1, "vectors": search.words.nearness(candidate.heard)}
    for search in searches:
        for candidate in search.candidates:
            others = claims[candidate.outcome].items()
            rivals = (chance for other, chance in others if other.subject != search.subject)
            candidate.signs["claimed"] = max(rivals, default=0)
