"""Records as they lie on the topics: a mission key, a JSON value and CloudEvents headers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Protocol
from urllib.parse import quote

from streamproc.errors import RecordError
from streamproc.records.base import Record, from_dict, json_object, to_json
from streamproc.records.events import Event, digest
from streamproc.records.frames import ParsedTurn
from streamproc.records.rejected import Rejected
from streamproc.records.state import State
from streamproc.records.turns import DEFAULT_MISSION, Control, Turn, entry_kind, read_entry

Headers = list[tuple[str, bytes]]

ARRIVAL = "streamproc_arrival_ms"
RECORDING = "streamproc_recording"
SEQUENCE = "ce_sequence"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_TIMESTAMP_MS = 200_000_000_000_000


class Message(Protocol):
    """A consumed record, from Faust, aiokafka or kafka-python."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes]]


@dataclass(frozen=True, slots=True)
class Outgoing:
    """`topic` is the short name. `serial` is the record's place in its mission, if it has one."""

    topic: str
    key: bytes | None
    value: bytes
    headers: Headers
    partition: int
    serial: int | None = None


def header(message: Message, name: str) -> bytes | None:
    return next((value for key, value in message.headers or () if key == name), None)


def serial_of(message: Message) -> int:
    sequence = header(message, SEQUENCE)
    return int(sequence) if sequence and sequence.isdigit() else 0


def carried_headers(message: Message) -> Headers:
    """What goes with a turn through every stage, outside the values."""
    carried = [(ARRIVAL, header(message, ARRIVAL) or b"%d" % message.timestamp)]
    return [*carried, (RECORDING, b"1")] if header(message, RECORDING) else carried


def outgoing(topic: str, record: Record, partition: int, carried: Headers) -> Outgoing:
    mission: str | None
    name: object
    serial, time = None, getattr(record, "time", None)
    match record:
        case Event():
            mission, kind, name, serial = (
                record.mission,
                f"event.{record.type}",
                record.id,
                record.seq,
            )
        case ParsedTurn():
            mission, kind, name, serial = record.mission, topic, record.number, record.number
        case Turn() | Control():
            mission, kind = record.mission, str(record.__struct_config__.tag)
            serial = getattr(record, "number", 0) or None
            name = serial or record.id
        case State():
            mission, kind, name = record.mission, topic, digest(to_json(record))
        case Rejected():
            mission, kind, name = None, topic, f"{record.topic}:{record.partition}:{record.offset}"
    attributes = {
        "content-type": "application/json",
        "ce_specversion": "1.0",
        "ce_type": f"streamproc.{kind}",
        "ce_source": f"/streamproc/{topic}" + (f"/{quote(mission, safe='')}" if mission else ""),
        "ce_id": str(name),
        "ce_subject": mission,
        "ce_time": time.isoformat() if time and time.tzinfo else None,
        SEQUENCE: serial and f"{serial:020d}",
    }
    headers = [(key, value.encode()) for key, value in attributes.items() if value]
    key = record.key if isinstance(record, Rejected) else str(mission).encode()
    return Outgoing(topic, key, to_json(record), headers + carried, partition, serial)


def fields_of(message: Message) -> dict[str, Any]:
    if not message.value:
        raise RecordError("the record has no value")
    return json_object(message.value)


def read_turn(message: Message) -> Turn | Control:
    """A record of the turns topic, with what it lacks taken from the Kafka record."""
    fields = fields_of(message)
    defaults: dict[str, Any] = {"id": f"{message.topic}:{message.partition}:{message.offset}"}
    if not fields.get("mission"):
        try:
            defaults["mission"] = (message.key or b"").decode().strip() or DEFAULT_MISSION
        except UnicodeDecodeError as error:
            raise RecordError("it names no mission, and its key is not UTF-8") from error
    if not header(message, RECORDING) and 0 < message.timestamp < _LAST_TIMESTAMP_MS:
        defaults["time"] = _EPOCH + timedelta(milliseconds=message.timestamp)
    return read_entry(fields, **defaults)


def read_numbered(message: Message) -> ParsedTurn | Control:
    """A record of the utterances or frames topic."""
    fields = fields_of(message)
    kind = entry_kind(fields)
    return from_dict(fields, kind) if issubclass(kind, Control) else from_dict(fields, ParsedTurn)
