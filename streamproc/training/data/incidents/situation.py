"""An incident, and the true situation that its facts add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import time
from typing import NamedTuple

from streamproc.model.words import Span
from streamproc.records.turns import Unit

Task = tuple[str | None, str]
"""The unit, and the name of its order."""
ONLY_VICTIMS = frozenset({"victims"})
"""What a file labels that leaves out all facts but the victims and their triage."""


class Fact(NamedTuple):
    """`span` counts words. `name` is that of an order, a benchmark or a roll call's result."""

    verb: str
    unit: str | None = None
    name: str = ""
    numbers: tuple[int, ...] = ()
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class Situation:
    """`orders` gives each open task the number of the step that ordered it."""

    orders: dict[Task, int] = field(default_factory=dict)
    acknowledged: frozenset[Task] = frozenset()
    victims: tuple[int, ...] = (0, 0)
    triage: tuple[int, ...] = (0, 0, 0, 0)
    maydays: frozenset[str | None] = frozenset()
    evacuation: bool = False
    inside: dict[str | None, bool] = field(default_factory=dict)
    par: dict[str | None, str] = field(default_factory=dict)
    air: dict[str | None, int] = field(default_factory=dict)
    command: str | None = None
    benchmarks: frozenset[str] = frozenset()

    def after(self, fact: Fact, step: int) -> "Situation":
        """Raises `ValueError` for a fact that cannot follow."""
        unit, task = fact.unit, (fact.unit, fact.name)
        match fact.verb:
            case "order" if task in self.orders:
                raise ValueError(f"{unit} already has an open order named {fact.name}")
            case "order":
                return replace(self, orders=self.orders | {task: step})
            case "ack" | "end" if task not in self.orders:
                raise ValueError(f"{unit} has no open order named {fact.name}")
            case "ack":
                return replace(self, acknowledged=self.acknowledged | {task})
            case "end":
                left = {other: at for other, at in self.orders.items() if other != task}
                return replace(self, orders=left, acknowledged=self.acknowledged - {task})
            case "victims":
                return replace(self, victims=fact.numbers)
            case "triage":
                return replace(self, triage=fact.numbers)
            case "mayday":
                return replace(self, maydays=self.maydays | {unit})
            case "mayday-over" if unit not in self.maydays:
                raise ValueError(f"{unit} has no mayday")
            case "mayday-over":
                return replace(self, maydays=self.maydays - {unit})
            case "evacuate" | "evacuation-over":
                return replace(self, evacuation=fact.verb == "evacuate")
            case "in" | "out":
                return replace(self, inside=self.inside | {unit: fact.verb == "in"})
            case "par":
                return replace(self, par=self.par | {unit: fact.name})
            case "air":
                return replace(self, air=self.air | {unit: fact.numbers[0]})
            case "command":
                return replace(self, command=unit)
            case "benchmark":
                return replace(self, benchmarks=self.benchmarks | {fact.name})
        return self


@dataclass(frozen=True, slots=True)
class Step:
    """A transmission. `labelled` names the tracker's outputs that its facts settle, if not all."""

    text: str
    words: list[str]
    speaker: str | None
    facts: tuple[Fact, ...] = ()
    situation: Situation = field(default_factory=Situation)
    channel: str | None = None
    clock: time | None = None
    place: str = ""
    labelled: frozenset[str] | None = None

    def states(self, *verbs: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.verb in verbs]


@dataclass(frozen=True, slots=True)
class Incident:
    name: str
    units: tuple[Unit, ...]
    steps: list[Step]


def in_sequence(steps: Iterable[Step]) -> list[Step]:
    """The steps, each with the situation that their facts give in this order."""
    told, situation = [], Situation()
    for number, step in enumerate(steps):
        for fact in step.facts:
            situation = situation.after(fact, number)
        told.append(replace(step, situation=situation))
    return told
