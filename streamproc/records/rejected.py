"""A record that a stage could not use."""

from streamproc.records.base import Record
from streamproc.records.scheme import Stage


class Rejected(Record, frozen=True, kw_only=True):
    """`topic`, `partition` and `offset` are its position. `key` and `value` are its bytes."""

    stage: Stage
    reason: str
    topic: str
    partition: int
    offset: int
    key: bytes | None = None
    value: bytes | None = None
