"""A mission event."""

import hashlib
from datetime import datetime

from streamproc.records.base import Name, Offset, Probability, Record


class Event(Record, frozen=True, kw_only=True):
    """Something that happened in a mission. Consumers ignore a `type` that they do not know."""

    mission: Name
    id: str
    seq: int
    type: str
    time: datetime | None = None
    turn: str | None = None
    channel: str | None = None
    speaker: str | None = None
    addressee: str | None = None
    unit: str | None = None
    start: Offset | None = None
    end: Offset | None = None
    ref: str | None = None
    ref_turn: str | None = None
    same_as: str | None = None
    model: str | None = None
    what: str | None = None
    count: int | None = None
    where: str | None = None
    confidence: Probability = 1.0


def event_id(*parts: object) -> str:
    """An id that follows from its parts alone, so that a replay gives it again."""
    return hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=10).hexdigest()
