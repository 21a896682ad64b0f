"""Safe output: radio text must not steer the terminal."""

import re
import sys
from collections.abc import Iterable

import msgspec

from streamproc.records.base import to_json

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The same length, so offsets still hold."""
    return _CONTROLS.sub(" ", text)


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def write_records(records: Iterable[msgspec.Struct]) -> None:
    if lines := b"".join(to_json(record) + b"\n" for record in records):
        sys.stdout.buffer.write(lines)
        sys.stdout.buffer.flush()
