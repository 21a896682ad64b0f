"""Reads JSON Lines."""

from collections.abc import Iterator

from streamproc.errors import RecordError
from streamproc.records.base import json_object
from streamproc.transcripts.columns import find_header
from streamproc.transcripts.lines import Lines
from streamproc.transcripts.options import Found, Options, Remark, Row


def read_jsonl(lines: Lines, options: Options) -> Iterator[Found]:
    for number, line in lines:
        try:
            yield json_row(number, json_object(line.encode()), options) if line.strip() else None
        except RecordError as error:
            yield Remark(number, str(error))


def json_row(number: int, fields: dict[str, object], options: Options) -> Row:
    """Keys that are not ours are matched like a table's columns."""
    ours = "kind" in fields or (
        "text" in fields and all(map(str.islower, fields)) and "start" not in fields
    )
    if (options.columns or not ours) and (header := find_header(list(fields), options.columns)):
        values = list(fields.values())
        named = {field: values[place] for field, place in header.places.items()}
        return Row(number, fields | named, header.has_offsets)
    return Row(number, fields)
