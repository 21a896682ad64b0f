"""Reads JSON Lines as they arrive."""

from collections.abc import Iterator
from io import BufferedIOBase
from typing import NamedTuple

from streamproc.errors import RecordError
from streamproc.records.base import json_object
from streamproc.records.turns import Control, Turn, read_entry

MAX_LINE_BYTES = 1_000_000
_CHUNK_BYTES = 1 << 16


class Line(NamedTuple):
    number: int
    size: int
    entry: Turn | Control | RecordError


def read_jsonl(stream: BufferedIOBase, *, name: str, mission: str) -> Iterator[list[Line]]:
    """Yields the lines that are there, never waiting for more. Blank lines are skipped."""
    number = 0
    for raw_lines in _arrivals(stream):
        lines = [
            Line(row, len(raw) + 1, _entry(raw, mission, f"{name}:{row}"))
            for row, raw in enumerate(raw_lines, number + 1)
            if raw.decode("utf-8-sig", "replace").strip() or len(raw) > MAX_LINE_BYTES
        ]
        number += len(raw_lines)
        if lines:
            yield lines


def _arrivals(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    rest = b""
    while chunk := stream.read1(_CHUNK_BYTES):
        *lines, rest = (rest + chunk).split(b"\n")
        # Keep only enough of an endless line to refuse it.
        rest = rest[: MAX_LINE_BYTES + 1]
        yield lines
    yield [rest]


def _entry(raw: bytes, mission: str, default_id: str) -> Turn | Control | RecordError:
    if len(raw) > MAX_LINE_BYTES:
        return RecordError(f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes")
    try:
        return read_entry(json_object(raw), mission=mission, id=default_id)
    except RecordError as error:
        return error
