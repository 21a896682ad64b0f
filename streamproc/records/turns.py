"""What users send: turns, and the control records that share a mission's log with them."""

from datetime import datetime
from typing import Annotated, Any

import msgspec

from streamproc.errors import RecordError
from streamproc.records.base import Name, Record, from_dict
from streamproc.records.scheme import BROADCAST, SpeakerRole

DEFAULT_MISSION = "default"
MAX_TEXT_LENGTH = 10_000
MAX_ROSTER_UNITS = 2_000


class Entry(Record, frozen=True, kw_only=True, tag_field="kind"):
    """One record in a mission's ordered log. The runtime fills in a missing `mission` and `id`."""

    mission: Name = ""
    id: Name = ""
    time: datetime | None = None


class Turn(Entry, frozen=True, kw_only=True, tag="turn"):
    """One transmission. Only `text` is required."""

    text: Annotated[str, msgspec.Meta(max_length=MAX_TEXT_LENGTH)]
    speaker: Name | None = None
    channel: Name | None = None
    final: bool = True


class Unit(msgspec.Struct, frozen=True, kw_only=True):
    """A station, with the names that it is called by on the air."""

    id: Name
    role: SpeakerRole = "OPERATOR"
    names: Annotated[tuple[Name, ...], msgspec.Meta(max_length=32)] = ()


class Control(Entry, frozen=True, kw_only=True):
    """A record that passes through the stages in order. `number` is set by the dialogue stage."""

    number: int = 0


class Roster(Control, frozen=True, kw_only=True, tag="roster"):
    """Replaces the mission's roster from here on."""

    units: Annotated[tuple[Unit, ...], msgspec.Meta(max_length=MAX_ROSTER_UNITS)]

    def __post_init__(self) -> None:
        seen = set()
        for unit in self.units:
            if unit.id == BROADCAST:
                raise RecordError(f"no unit may be called {BROADCAST}, which marks a broadcast")
            if unit.id in seen:
                raise RecordError(f"the unit {unit.id!r} is listed twice")
            seen.add(unit.id)


class Close(Control, frozen=True, kw_only=True, tag="close"):
    """Ends the mission and frees its state. Later records for it are rejected."""


ENTRY_KINDS: dict[str, type[Turn | Control]] = {"turn": Turn, "roster": Roster, "close": Close}
_NAMES = ("mission", "id", "speaker", "channel")


def entry_kind(fields: dict[str, Any]) -> type[Turn | Control]:
    kind = fields.get("kind", "turn")
    if not isinstance(kind, str) or kind not in ENTRY_KINDS:
        raise RecordError(f"`kind` must be one of {', '.join(ENTRY_KINDS)}")
    return ENTRY_KINDS[kind]


def read_entry(fields: dict[str, Any], **defaults: Any) -> Turn | Control:
    """Checks a record from outside. `defaults` fill the fields that are missing or empty."""
    given = {name: value for name, value in fields.items() if value is not None}
    for name in (*_NAMES, "time"):
        value = given.get(name)
        # Radio ids and row numbers often come as numbers.
        if isinstance(value, str) or (type(value) is int and name in _NAMES):
            given[name] = str(value).strip()
            if not given[name]:
                del given[name]
    text = given.get("text")
    if isinstance(text, str) and len(text) > MAX_TEXT_LENGTH:
        raise RecordError(
            f"`text` has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}: "
            "send it as several turns"
        )
    entry = from_dict(defaults | given, entry_kind(given))
    try:
        msgspec.json.encode(entry)
    except UnicodeError as error:
        raise RecordError(
            "the text holds half of a surrogate pair, which is not Unicode"
        ) from error
    return entry
