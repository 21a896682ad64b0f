"""What the tracker takes and gives. Its tokens are a turn's words, then the slots of the state.

The first slot stands for the whole turn. The others are units, open orders and earlier turns.
"""

from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

WORD_FEATURES = 46
SLOT_FEATURES = 104
RELATIONS = 72

BENCHMARKS = ("water_on", "primary_clear", "secondary_clear", "under_control", "fire_out", "over")
COLOURS = ("red", "yellow", "green", "black")
REPORTS = ("accepted", "progress", "done", "failed", "declined", "cancelled")

TURN_FACTS = ("order", "mayday", "alarm", "evacuate", "all_out", "called_off", *BENCHMARKS)
UNIT_FACTS = (
    *("order", "in", "out", "par_ok", "par_short", "air", "mayday", "mayday_over", "command"),
    *("name", "speaks"),
)
ORDER_FACTS = ("ack", "end", *REPORTS)
# Each is a choice among the words. The whole turn's span names the victims; a unit's, its order.
POINTERS = ("start", "end", "name_start", "name_end", "air")


class Count(IntEnum):
    """What a turn does to the victim count. Those from `ADD` on take a number."""

    KEEP = 0
    WAS_SAME = 1
    WAS_OTHER = 2
    ADD = 3
    SET = 4
    SUBTRACT = 5
    PERHAPS_ADD = 6
    ADD_AT_LEAST = 7
    SET_AT_LEAST = 8


# The number is the sum of some of the turn's quantities, and of this many people named without one.
UNNUMBERED = 6
# What a turn does to one triage colour: a step, none, the rest of the victims, or a quantity.
TRIAGE_STEPS = (0, 1, -1, 2, -2)
TRIAGE_NONE, TRIAGE_REST = len(TRIAGE_STEPS), len(TRIAGE_STEPS) + 1
TRIAGE_PLAIN = len(TRIAGE_STEPS) + 2
TRIAGE_SIGNS = (0, 1, -1)
"""A quantity replaces the colour's total, is added to it, or is taken from it."""


def _columns(*sizes: int) -> list[slice]:
    ends = list(accumulate(sizes))
    return [slice(end - size, end) for size, end in zip(sizes, ends, strict=True)]


TURN, UNIT, ORDER, COUNT, PEOPLE, TRIAGE, TRIAGE_SIGN = _columns(
    len(TURN_FACTS),
    len(UNIT_FACTS),
    len(ORDER_FACTS),
    len(Count),
    len(Count) * UNNUMBERED,
    len(COLOURS) * TRIAGE_PLAIN,
    len(TRIAGE_SIGNS),
)
COUNTED, TRIAGED = _columns(len(Count), len(COLOURS) * len(TRIAGE_SIGNS))
SLOT_OUTPUTS, WORD_OUTPUTS = TRIAGE_SIGN.stop, TRIAGED.stop


class TrackerInput(NamedTuple):
    """`mentions` weighs the words that name each slot's unit. `relations` is token by token."""

    word_features: NDArray[np.uint8]
    slot_features: NDArray[np.uint8]
    mentions: NDArray[np.float32]
    relations: NDArray[np.uint8]
