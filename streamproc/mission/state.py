"""What the mission stage remembers of a mission. Every part of it is bounded.

A `since` is the mission time, in seconds, from which something has been waiting.
"""

from datetime import datetime
from typing import Literal

import msgspec

from streamproc.records.base import Record
from streamproc.records.events import TaskParts
from streamproc.records.scheme import SpeakerRole
from streamproc.records.state import Alert, Finding, Item, Request, Victims
from streamproc.records.turns import AlertTimes

OPEN_STATUSES = ("open", "ordered", "accepted", "in_progress")


class Detail(msgspec.Struct, frozen=True, array_like=True):
    """A number, side or direction, with the stems of the words beside it."""

    kind: str
    value: str
    beside: tuple[str, ...] = ()


class Matter(Item, frozen=True, kw_only=True, omit_defaults=True):
    """A call, question or task that replies can link to. `unit` is the one that has to act.

    `opened` and `touched` count the mission's utterances. `replies` are the latest, each an
    event's id with the status before it, so that a person can undo one.
    """

    type: str
    status: str
    opener: str | None = None
    channel: str | None = None
    opened: int
    touched: int
    since: float | None = None
    stems: frozenset[str] = frozenset()
    frames: tuple[str, ...] = ()
    details: tuple[Detail, ...] = ()
    parts: TaskParts | None = None
    is_cut: bool = False
    replies: tuple[tuple[str, str], ...] = ()

    @property
    def is_open(self) -> bool:
        return self.status in OPEN_STATUSES


class Sighting(Finding, frozen=True, kw_only=True, omit_defaults=True):
    """`missing` marks a person who was reported missing, and so has yet to be found."""

    missing: bool = False


class Notice(Alert, frozen=True, kw_only=True, omit_defaults=True):
    """`ended_by` is the event that closed it; a person may yet dismiss that event.

    `key` names the wait behind a timed alert.
    """

    since: float | None = None
    key: str | None = None
    answered_by: str | None = None
    ended_by: str | None = None


class Station(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`spoke` is the number of its last utterance. The `*_event` fields are event ids."""

    role: SpeakerRole | None = None
    position: str | None = None
    position_event: str | None = None
    status: Literal["ready", "problem"] | None = None
    status_event: str | None = None
    last_heard: datetime | None = None
    last_turn: str | None = None
    since: float | None = None
    spoke: int = 0


class MissionState(Record, frozen=True, kw_only=True):
    """`number` is the last record applied, and `last_turn` the last turn. Lists are oldest first.

    `timed` holds the timed alerts that have been raised. `earlier_victims` counts those whose
    findings had to make room.
    """

    mission: str
    number: int = 0
    last_turn: int = 0
    closed: bool = False
    seq: int = 0
    utterances: int = 0
    time: datetime | None = None
    heard_at: float | None = None
    resumed_at: float | None = None
    times: AlertTimes = AlertTimes()
    roster: dict[str, SpeakerRole] = {}
    stations: dict[str, Station] = {}
    calls: tuple[Matter, ...] = ()
    questions: tuple[Matter, ...] = ()
    tasks: tuple[Matter, ...] = ()
    findings: tuple[Sighting, ...] = ()
    earlier_victims: Victims = Victims()
    requests: tuple[Request, ...] = ()
    emergencies: tuple[Notice, ...] = ()
    alerts: tuple[Notice, ...] = ()
    timed: tuple[Notice, ...] = ()


def family(event_type: str) -> str:
    """The field of the state that holds the matters which this event opens or answers."""
    return event_type.partition(".")[0] + "s"
