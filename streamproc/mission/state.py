"""What the mission stage remembers of a mission. Every part of it is bounded."""

from datetime import datetime

from streamproc.records.base import Record
from streamproc.records.state import Alert, Finding, Item, Request, UnitStatus

OPEN_STATUSES = ("open", "ordered", "accepted", "in_progress")


class Matter(Item, frozen=True, kw_only=True, omit_defaults=True):
    """A call, question or task that replies can link to. `unit` is the one that has to act.

    `opened` and `touched` count the mission's utterances.
    """

    type: str
    status: str
    opener: str | None = None
    channel: str | None = None
    opened: int
    touched: int
    stems: frozenset[str] = frozenset()
    frames: tuple[str, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.status in OPEN_STATUSES


class Station(UnitStatus, frozen=True, kw_only=True, omit_defaults=True):
    """`spoke` is the number of the unit's last utterance."""

    spoke: int = 0


class MissionState(Record, frozen=True, kw_only=True):
    """`number` is the last record applied. Each collection is oldest first."""

    mission: str
    number: int = 0
    closed: bool = False
    seq: int = 0
    utterances: int = 0
    time: datetime | None = None
    stations: dict[str, Station] = {}
    calls: tuple[Matter, ...] = ()
    questions: tuple[Matter, ...] = ()
    tasks: tuple[Matter, ...] = ()
    findings: tuple[Finding, ...] = ()
    requests: tuple[Request, ...] = ()
    alerts: tuple[Alert, ...] = ()


def family(event_type: str) -> str:
    """The field of the state that holds the matters which this event opens or answers."""
    return event_type.partition(".")[0] + "s"
