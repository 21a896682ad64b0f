"""The state of a mission, as its users see it."""

from datetime import datetime
from typing import Literal

import msgspec

from streamproc.records.base import Name, Probability, Record

TaskStatus = Literal[
    "ordered", "accepted", "in_progress", "done", "failed", "declined", "cancelled"
]


class Item(msgspec.Struct, frozen=True, kw_only=True):
    """`id`, `turn` and `time` are those of the event that opened it."""

    id: str
    turn: str | None = None
    time: datetime | None = None
    unit: str | None = None
    what: str | None = None
    where: str | None = None


class Task(Item, frozen=True, kw_only=True):
    status: TaskStatus
    ordered_by: str | None = None


class Finding(Item, frozen=True, kw_only=True):
    """`unit` reported it."""

    kind: str
    count: int | None = None
    confidence: Probability = 1.0


class Question(Item, frozen=True, kw_only=True):
    """`unit` is to answer it."""

    asked_by: str | None = None


class Request(Item, frozen=True, kw_only=True):
    """`unit` asked for `what`."""

    count: int | None = None


class Alert(Item, frozen=True, kw_only=True):
    type: str


class UnitStatus(msgspec.Struct, frozen=True, kw_only=True):
    unit: str
    position: str | None = None
    status: Literal["ready", "problem", "mayday"] | None = None
    last_heard: datetime | None = None
    last_turn: str | None = None


class State(Record, frozen=True, kw_only=True):
    """`seq` is the last event in it."""

    mission: Name
    seq: int
    closed: bool = False
    time: datetime | None = None
    units: tuple[UnitStatus, ...] = ()
    tasks: tuple[Task, ...] = ()
    findings: tuple[Finding, ...] = ()
    questions: tuple[Question, ...] = ()
    requests: tuple[Request, ...] = ()
    alerts: tuple[Alert, ...] = ()
