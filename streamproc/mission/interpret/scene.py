"""The situation as the tracker is shown it. Training builds it from labels, not from state."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec


class Trace(msgspec.Struct, frozen=True, array_like=True):
    """What is kept of some words: their mean vector in int8, if there is one, and their stems."""

    vector: bytes = b""
    stems: frozenset[str] = frozenset()


class Earlier(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An earlier turn, with the units that it named and ordered, and what else it did."""

    trace: Trace
    turn: str | None = None
    speaker: str | None = None
    channel: str | None = None
    named: frozenset[str] = frozenset()
    ordered: frozenset[str] = frozenset()
    counted: bool = False
    alarmed: bool = False
    traits: int = 0

    def as_count(self, trace: Trace) -> "Earlier":
        """The turn as it is remembered among those that changed the victim count."""
        return Earlier(
            trace=trace, turn=self.turn, speaker=self.speaker, named=self.named, traits=self.traits
        )


@dataclass(slots=True)
class Party:
    unit: str
    role: str | None = None
    names: tuple[str, ...] = ()
    given_names: tuple[str, ...] = ()
    inside: bool | None = None
    is_short: bool = False
    in_mayday: bool = False


@dataclass(slots=True)
class Order:
    """An open order. `age` counts turns."""

    unit: str | None
    ordered_by: str | None
    acknowledged: bool
    age: int
    trace: Trace


@dataclass(slots=True)
class Scene:
    """Lists are oldest first. `counts` holds the turns that changed the victim count."""

    parties: dict[str, Party]
    speaker: str | None = None
    channel: str | None = None
    command: str | None = None
    orders: Sequence[Order] = ()
    recent: Sequence[Earlier] = ()
    counts: Sequence[Earlier] = ()
    at_least: int = 0
    at_most: int = 0
    uncounted: bool = False
    triage: Sequence[int] = field(default=(0, 0, 0, 0))
    evacuation: bool = False
    mayday: bool = False


class Recall(msgspec.Struct, frozen=True, kw_only=True):
    """What the tracker keeps of a mission's words. Vectors mean something only to their `model`.

    `orders` is by the task's id. `cut` lists the orders that the last turn broke off.
    """

    model: str = ""
    recent: tuple[Earlier, ...] = ()
    counts: tuple[Earlier, ...] = ()
    orders: dict[str, Trace] = {}
    cut: tuple[str, ...] = ()
