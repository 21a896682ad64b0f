"""What the tracker believes that a turn changes, as probabilities read from its outputs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import exp, prod
from typing import NamedTuple

import numpy as np

from streamproc.language import wording
from streamproc.mission.interpret.casualties import listed_totals, named_colours
from streamproc.mission.interpret.inputs import Layout
from streamproc.mission.interpret.said import Wording
from streamproc.mission.interpret.scene import Scene
from streamproc.model import tracking
from streamproc.model.decoding import Scores, best_span, sigmoid
from streamproc.model.tracking import POINTERS, TRIAGE_PLAIN, TRIAGE_SIGNS, Count
from streamproc.model.words import Span

_NEGLIGIBLE = 0.02
_MAX_NAME_WORDS = 4
# A colour seldom rises without its word, and no total moves without any.
_UNSAID_COLOUR = 0.02
# A number in a list of colours is most often that colour's total.
_LISTED_TOTAL = 10
_TRIAGE_HEAT = 1.5
_TOTALS_A_COLOUR = 3
# How far below the likeliest reading, in log odds, another may lie: of one crew, or of several.
_AIR_ODDS, _SHARED_AIR_ODDS = 5, 1


class Facts(dict[str, float]):
    """By the names in `model/tracking.py`. What is not listed is not believed."""

    def __missing__(self, name: str) -> float:
        return 0.0


class Recount(NamedTuple):
    """One reading of what the turn does to the victim count."""

    how: Count
    people: int
    belief: float


class Sorting(NamedTuple):
    """One reading of the triage totals after the turn."""

    totals: tuple[int, ...]
    belief: float


@dataclass(slots=True)
class Beliefs:
    """`orders` is by the place of the order in the scene. Spans give a first and a last word.

    `air` is each unit's reading. `sortings` is empty where the triage totals plainly stay.
    """

    turn: Facts = field(default_factory=Facts)
    units: Mapping[str, Facts] = field(default_factory=dict)
    orders: Mapping[int, Facts] = field(default_factory=dict)
    recounts: Sequence[Recount] = ()
    victim_span: Span | None = None
    order_spans: dict[str, Span] = field(default_factory=dict)
    name_spans: dict[str, Span] = field(default_factory=dict)
    air: dict[str, int] = field(default_factory=dict)
    sortings: Sequence[Sorting] = ()

    def of(self, unit: str | None, fact: str) -> float:
        return self.units[unit][fact] if unit and unit in self.units else 0.0

    def likeliest(self, fact: str) -> tuple[str | None, float]:
        """The unit of which the fact is believed most."""
        unit = max(self.units, key=lambda unit: self.units[unit][fact], default=None)
        return unit, self.of(unit, fact)


def read_beliefs(outputs: Sequence[Scores], layout: Layout, said: Wording, scene: Scene) -> Beliefs:
    slots, words, pointers = outputs
    first_order = 1 + len(layout.units)
    table = sigmoid(slots[: first_order + len(layout.orders), : tracking.ORDER.stop])
    rows, of_orders = table[:first_order].tolist(), table[first_order:, tracking.ORDER].tolist()
    beliefs = Beliefs(
        turn=Facts(zip(tracking.TURN_FACTS, rows[0][tracking.TURN], strict=True)),
        units={
            unit: Facts(zip(tracking.UNIT_FACTS, row[tracking.UNIT], strict=True))
            for unit, row in zip(layout.units, rows[1:], strict=False)
        },
        orders={
            place: Facts(zip(tracking.ORDER_FACTS, row, strict=True))
            for place, row in zip(layout.orders, of_orders, strict=True)
            if max(row) > _NEGLIGIBLE
        },
        recounts=_recounts(slots[0], words, _head_counts(said)),
    )
    if beliefs.recounts[0].belief < 1 - _NEGLIGIBLE:
        beliefs.victim_span = _span(pointers, 0, "start", len(words))
    beliefs.sortings = _triage(slots[0], words, said, scene, beliefs.recounts)
    for slot, (unit, facts) in enumerate(beliefs.units.items(), 1):
        if facts["order"] > _NEGLIGIBLE:
            beliefs.order_spans[unit] = _span(pointers, slot, "start", len(words))
        if facts["name"] > _NEGLIGIBLE:
            beliefs.name_spans[unit] = _span(pointers, slot, "name_start", _MAX_NAME_WORDS)
        if facts["air"] > _NEGLIGIBLE and said.quantities:
            is_alone = sum(other["air"] > 0.5 for other in beliefs.units.values()) < 2
            scores = pointers[POINTERS.index("air"), slot]
            beliefs.air[unit] = _air(scores, _readings(said), is_alone=is_alone)
    return beliefs


def _readings(said: Wording) -> Mapping[int, int]:
    """Without a number that is taken back at once, or is only the start of the next."""
    quantities = said.quantities
    kept = {
        word: value
        for word, value in quantities.items()
        if wording.CORRECTIONS.isdisjoint(said.folded[word + 1 : word + 3])
        and not (value % 10 == 0 and value < quantities.get(word + 1, 0) and value <= 100)
    }
    return kept or quantities


def _air(scores: Scores, quantities: Mapping[int, int], *, is_alone: bool) -> int:
    """A crew gives a reading for each member, and the lowest counts. The tracker cannot compare."""
    best = max(quantities, key=scores.__getitem__)
    reach = _AIR_ODDS if is_alone else _SHARED_AIR_ODDS
    return min(
        value
        for word, value in quantities.items()
        if scores[word] >= scores[best] - reach and 2 * value >= quantities[best]
    )


def _softmax(scores: Scores) -> list[float]:
    # On a handful of scores, numpy's calls cost more than the sums.
    listed = scores.tolist()
    top = max(listed)
    odds = [exp(score - top) for score in listed]
    total = sum(odds)
    return [own / total for own in odds]


def _span(pointers: Scores, slot: int, start: str, longest: int) -> Span:
    starts, ends = pointers[POINTERS.index(start) :][:2, slot]
    return best_span(starts, ends, longest)


def _head_counts(said: Wording) -> dict[int, int]:
    """A number before a measure is an age or a size."""
    following = [*said.folded[1:], ""]
    return {w: n for w, n in said.quantities.items() if not wording.MEASURE.fullmatch(following[w])}


def _recounts(whole: Scores, words: Scores, quantities: Mapping[int, int]) -> list[Recount]:
    """`KEEP` comes first."""
    found = []
    for how, belief in zip(Count, _softmax(whole[tracking.COUNT]), strict=True):
        if how < Count.ADD:
            found.append(Recount(how, 0, belief))
        elif belief > _NEGLIGIBLE / 4:
            unnumbered = whole[tracking.PEOPLE].reshape(len(Count), -1)[how]
            sums = dict(enumerate(_softmax(unnumbered)))
            counted = sigmoid(words[list(quantities), tracking.COUNTED.start + how]).tolist()
            for value, share in zip(quantities.values(), counted, strict=True):
                sums = _plus(sums, value, share)
            # Only a total can be of no one.
            least = int(how != Count.SET)
            found += [Recount(how, max(n, least), belief * share) for n, share in sums.items()]
    return found


def _plus(sums: Mapping[int, float], value: int, belief: float) -> dict[int, float]:
    after: dict[int, float] = defaultdict(float)
    for total, share in sums.items():
        after[total] += share * (1 - belief)
        after[total + value] += share * belief
    return {total: share for total, share in after.items() if share > _NEGLIGIBLE / 20}


def _triage(
    whole: Scores, words: Scores, said: Wording, scene: Scene, recounts: Sequence[Recount]
) -> list[Sorting]:
    plain = whole[tracking.TRIAGE].reshape(-1, TRIAGE_PLAIN)
    if not said.quantities and not plain.argmax(1).any():
        return []
    spoken = words[list(said.quantities), tracking.TRIAGED]
    spoken = spoken.reshape(-1, len(plain), len(TRIAGE_SIGNS)) + whole[tracking.TRIAGE_SIGN]
    scores = np.concatenate([plain, spoken.transpose(1, 0, 2).reshape(len(plain), -1)], 1)
    listed = listed_totals(said.casualty_flags, said.quantities)
    if listed and sum(listed.values()) in (scene.at_least, *said.quantities.values()):
        # A list that adds up to the total leaves nothing to guess.
        return [Sorting(tuple(listed.get(colour, 0) for colour in range(len(plain))), 1)]
    if not scores.argmax(1).any():
        return []
    # "The rest are green."
    how, people, _ = max(recounts, key=lambda recount: recount.belief)
    victims = people + scene.at_least * (how != Count.SET)
    found = []
    for chosen in product(*(_totals(c, row, said, scene) for c, row in enumerate(scores))):
        totals = [total for total, _ in chosen]
        if None in totals:
            totals[totals.index(None)] = max(victims - sum(filter(None, totals)), 0)
        found.append(Sorting(tuple(t or 0 for t in totals), prod(share for _, share in chosen)))
    return found


def _totals(
    colour: int, row: Scores, said: Wording, scene: Scene
) -> list[tuple[int | None, float]]:
    """A colour's likeliest totals after the turn. None stands for all who are left."""
    was, named = scene.triage[colour], named_colours(said.casualty_flags)
    listed = listed_totals(said.casualty_flags, said.quantities).get(colour)
    results = [*(was + step for step in tracking.TRIAGE_STEPS), 0, None]
    results += [was + s * v if s else v for v in said.quantities.values() for s in TRIAGE_SIGNS]
    shares: dict[int | None, float] = defaultdict(float)
    for result, share in zip(results, _softmax(row / _TRIAGE_HEAT), strict=True):
        is_unsaid = colour not in named and (not named or result is None or result > was)
        if is_unsaid and result != was:
            share *= _UNSAID_COLOUR
        elif listed is not None and result == listed:
            share *= _LISTED_TOTAL
        if result is None or result >= 0:
            shares[result] += share
    return sorted(shares.items(), key=lambda entry: -entry[1])[:_TOTALS_A_COLOUR]
