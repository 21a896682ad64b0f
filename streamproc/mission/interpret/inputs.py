"""Lays a turn and its scene out for the tracker. Weights depend on each feature's place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import attrgetter, or_

import numpy as np
from numpy.typing import NDArray

from streamproc.language import wording
from streamproc.mission.interpret.mentions import Match
from streamproc.mission.interpret.relations import COUNT, ORDER, RECENT, UNIT, WHOLE, relations
from streamproc.mission.interpret.said import Wording
from streamproc.mission.interpret.scene import Earlier, Order, Party, Scene, Trace
from streamproc.mission.interpret.traits import SOUGHT, TRAITS, differ, word_traits
from streamproc.model.labels import SPEAKER_ROLES
from streamproc.model.tracking import SLOT_FEATURES, WORD_FEATURES, TrackerInput

RECENT_TURNS = 5
RECENT_COUNTS = 8
_MAX_UNITS = 24
_MAX_ORDERS = 16
_UNIT_TURNS = 3
_AGES = (1, 2, 4, 8, 16, 32)
# Where the features of a slot's unit, and those of its own kind, begin.
_OF_UNIT, _OF_WHOLE, _OF_ORDER, _OF_TURN, _OF_PEOPLE = 5, 40, 58, 76, 96
# The same for a word.
_OF_NAME, _OF_NUMBER, _OF_STEM, _OF_CASUALTY, _OF_TRAITS = 9, 11, 24, 28, 40


@dataclass(frozen=True, slots=True)
class Layout:
    """The slots: the whole turn, `units`, the scene's `orders` at these places, earlier turns."""

    arrays: TrackerInput
    units: list[str]
    orders: list[int]
    traces: list[Trace | None]


class _Table:
    """Rows of flags. They are bytes until the end, as numpy is slow on so few at a time."""

    def __init__(self, rows: int, width: int) -> None:
        self._cells, self._width = bytearray(rows * width), width

    def put(self, row: int, column: int, *flags: object) -> None:
        start = row * self._width + column
        self._cells[start : start + len(flags)] = map(bool, flags)

    def mark(self, row: int, column: int) -> None:
        self._cells[row * self._width + column] = 1

    def array(self) -> NDArray[np.uint8]:
        return np.frombuffer(self._cells, np.uint8).reshape(-1, self._width)


def lay_out(said: Wording, scene: Scene) -> Layout:
    recent = [turn for turn in scene.recent if turn.channel == scene.channel][-RECENT_TURNS:][::-1]
    counts = list(scene.counts[-RECENT_COUNTS:])[::-1]
    units = _units_in_play(said, scene, recent)
    places = _orders_in_play(said, scene)
    orders = [scene.orders[place] for place in places]
    sizes = {
        WHOLE: 1,
        UNIT: len(units),
        ORDER: len(orders),
        RECENT: len(recent),
        COUNT: len(counts),
    }
    kinds = b"".join([bytes([kind]) * size for kind, size in sizes.items()])
    owners = [None, *units, *[order.unit for order in orders]]

    slots = _Table(len(kinds), SLOT_FEATURES)
    slots.put(0, _OF_WHOLE, *_of_whole(scene, recent))
    of_unit = {unit: _of_unit(scene.parties[unit], said, scene, recent) for unit in units}
    mentions = np.zeros((len(kinds), len(said.folded)), np.float32)
    for row, unit in enumerate(owners):
        if unit in of_unit:
            slots.put(row, _OF_UNIT, *of_unit[unit])
        if unit in said.mentions:
            words = said.mentions[unit]
            chosen = [word for word, match in words.items() if match == max(words.values())]
            mentions[row, chosen] = 1 / len(chosen)
    newest = {o.unit: o.age for o in sorted(scene.orders, key=attrgetter("age"), reverse=True)}
    for row, order in enumerate(orders, 1 + len(units)):
        flags = _of_order(order, scene, is_newest=order.age == newest[order.unit])
        slots.put(row, _OF_ORDER, *flags, *_overlap(order.trace, said))
    for first, turns in ((len(owners), recent), (len(owners) + len(recent), counts)):
        for back, turn in enumerate(turns):
            slots.put(
                first + back, _OF_TURN, *_of_turn(turn, back, scene), *_overlap(turn.trace, said)
            )
    for row, turn in enumerate(counts, len(owners) + len(recent)):
        slots.put(row, _OF_PEOPLE, *_of_people(turn.traits, said.traits))
    for row, kind in enumerate(kinds):
        slots.mark(row, kind)

    traces: list[Trace | None] = [None] * (1 + len(units))
    traces += [order.trace for order in orders] + [turn.trace for turn in recent + counts]
    arrays = TrackerInput(
        _word_features(said, scene, recent, counts),
        slots.array(),
        mentions,
        relations(said, kinds, units, orders, recent + counts),
    )
    return Layout(arrays, units, places, traces)


def _units_in_play(said: Wording, scene: Scene, recent: Sequence[Earlier]) -> list[str]:
    talking = {u for turn in recent[:_UNIT_TURNS] for u in (turn.speaker, *turn.ordered)}
    busy = {order.unit for order in scene.orders}

    def concern(party: Party) -> int:
        match = max(said.mentions.get(party.unit, {}).values(), default=0)
        if party.unit == scene.speaker or match >= Match.NUMBER or party.in_mayday:
            return 4
        if party.unit in talking or party.inside or party.is_short or party.unit == scene.command:
            return 3
        if party.unit in busy or match or party.inside is not None:
            return 2
        return scene.speaker is None

    ranked = sorted(((concern(p), p.unit) for p in scene.parties.values()), key=lambda c: -c[0])
    return [unit for rank, unit in ranked[:_MAX_UNITS] if rank]


def _orders_in_play(said: Wording, scene: Scene) -> list[int]:
    if len(scene.orders) <= _MAX_ORDERS:
        return list(range(len(scene.orders)))
    concerned = {scene.speaker, *said.mentions}
    places = sorted(range(len(scene.orders)), key=lambda p: scene.orders[p].unit in concerned)
    return sorted(places[-_MAX_ORDERS:])


def _of_whole(scene: Scene, recent: Sequence[Earlier]) -> tuple[object, ...]:
    inside = sum(bool(party.inside) for party in scene.parties.values())
    return (
        *(scene.speaker is None, scene.command, not recent, scene.evacuation, scene.mayday),
        *(inside, inside > 1, scene.at_most, scene.at_least > 1, scene.at_least > 4),
        *(scene.at_most > scene.at_least, scene.uncounted, *scene.triage),
        0 < sum(scene.triage) < scene.at_least,
    )


def _of_unit(party: Party, said: Wording, scene: Scene, recent: Sequence[Earlier]) -> list[object]:
    unit, words = party.unit, said.mentions.get(party.unit, {})
    acknowledged = [order.acknowledged for order in scene.orders if order.unit == unit]
    flags: list[object] = [*_of_name(max(words.values(), default=0), party.role)]
    flags += unit == scene.speaker, scene.speaker is None, unit == scene.command, 0 in words
    flags += party.inside, party.inside is False, party.is_short, party.in_mayday
    flags += party.given_names, acknowledged, len(acknowledged) > 1, not all(acknowledged)
    for turn in recent[:_UNIT_TURNS]:
        flags += unit == turn.speaker, unit in turn.named, unit in turn.ordered
    return flags


@cache
def _of_name(best: int, role: str | None) -> list[bool]:
    return [best == match for match in Match] + [role == own for own in SPEAKER_ROLES]


def _overlap(trace: Trace, said: Wording) -> tuple[object, ...]:
    own, shared = said.all_stems, len(trace.stems & said.all_stems)
    numbers_differ = not said.numbers <= trace.stems and any(map(str.isdecimal, trace.stems - own))
    is_all = own and shared == len(own)
    return shared, shared > 1, 2 * shared > len(own), is_all, numbers_differ, not trace.vector


def _of_order(order: Order, scene: Scene, *, is_newest: bool) -> tuple[object, ...]:
    is_theirs = scene.speaker and order.ordered_by == scene.speaker
    return (
        order.acknowledged,
        is_newest,
        order.unit is None,
        is_theirs,
        *map(order.age.__gt__, _AGES),
    )


def _of_turn(turn: Earlier, back: int, scene: Scene) -> tuple[object, ...]:
    return (
        *(back > 0, back > 1, back > 2, back > 3),
        *(turn.speaker is None, scene.speaker and turn.speaker == scene.speaker),
        *(scene.speaker in turn.named, scene.speaker in turn.ordered, turn.ordered),
        *(turn.counted, turn.alarmed, turn.speaker and turn.speaker == scene.command),
    )


@cache
def _trait_flags(traits: int) -> list[int]:
    return [traits >> place & 1 for place in range(TRAITS)]


def _of_people(earlier: int, now: int) -> tuple[object, ...]:
    is_covered = now and not now & ~earlier & ~SOUGHT
    return *_trait_flags(earlier), earlier & now & ~SOUGHT, differ(earlier, now), is_covered


def _word_features(
    said: Wording, scene: Scene, recent: Sequence[Earlier], counts: Sequence[Earlier]
) -> NDArray[np.uint8]:
    table = _Table(len(said.folded), WORD_FEATURES)
    counted = reduce(or_, [turn.traits for turn in counts], 0)
    for word, folded in enumerate(said.folded):
        if folded in wording.COMMAND:
            table.mark(word, 0)
        if said.traits and (traits := word_traits(folded)):
            is_new = counts and traits & ~counted & ~SOUGHT
            table.put(word, _OF_TRAITS, *_trait_flags(traits), is_new)
    for unit, words in said.mentions.items():
        roles = [
            _OF_NAME + n for n, own in enumerate((scene.speaker, scene.command)) if own == unit
        ]
        for word, match in words.items():
            for column in (match, *roles * (match > Match.SHARED_WORD)):
                table.mark(word, column)
    for word, value in said.quantities.items():
        sizes = (True, value > 1, value > 12, value > 40, value > 350)
        totals = (value == scene.at_least, value == scene.at_most, value > scene.at_most)
        colours = map(value.__eq__, scene.triage)
        table.put(word, _OF_NUMBER, *sizes, *totals, *colours, value == scene.at_most + 1)
    for word, flag in said.casualty_flags:
        table.mark(word, _OF_CASUALTY + flag)
    own_orders = [order for order in scene.orders if order.unit == scene.speaker]
    sources: tuple[Sequence[Earlier | Order], ...] = recent[:1], recent, counts, own_orders
    for column, turns in enumerate(sources, _OF_STEM):
        if known := {stem for turn in turns for stem in turn.trace.stems & said.all_stems}:
            for word, stem in said.stems.items():
                if stem in known:
                    table.mark(word, column)
    return table.array()
