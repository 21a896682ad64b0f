"""Reads JSON Lines, and JSON that holds a list of turns or a recogniser's result."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

from streamproc.errors import InputError
from streamproc.transcripts import recognisers
from streamproc.transcripts.columns import find_header
from streamproc.transcripts.encoding import encoding_of
from streamproc.transcripts.lines import Lines, bad_byte, guessed
from streamproc.transcripts.options import Found, Options, Remark, Row
from streamproc.transcripts.segments import sentences

# An object with one of these is one turn, whatever else it holds.
_OF_A_TURN = {"kind", "mission", "time", "speaker", "to", "channel", "final", "meta", "start"}

# Python's recognisers write NaN, which is no JSON.
_decoder = json.JSONDecoder(parse_constant=lambda _: None)


def read_jsonl(lines: Lines, options: Options) -> Iterator[Found]:
    for number, line in lines:
        try:
            if not line.strip():
                yield None
            else:
                yield from _rows(number, _parsed(line), options)
        except InputError as error:
            yield Remark(number, str(error))


def read_json(content: bytes, options: Options) -> Iterator[Found] | None:
    """None if it is several JSON documents, and so may be JSON Lines."""
    encoding = options.encoding or encoding_of(content) or "utf-8"
    try:
        text = content.decode(encoding, "replace").lstrip("\ufeff")
        document = _parsed(text)
    except UnicodeError as error:
        raise InputError(f"{error}; check --encoding") from error
    except _SeveralDocuments:
        return None
    bad = text.find("\ufffd")
    remarks = [bad_byte(text.count("\n", 0, bad) + 1, encoding)] if bad >= 0 else []
    remarks += [] if options.encoding else guessed(1, text, encoding)
    return chain(remarks, _document_rows(document, options))


class _SeveralDocuments(InputError):
    pass


def _parsed(text: str) -> Any:
    try:
        return _decoder.decode(text)
    except RecursionError as error:
        raise InputError("the JSON is nested too deeply") from error
    except ValueError as error:
        kind = _SeveralDocuments if str(error).startswith("Extra data") else InputError
        raise kind(f"not valid JSON: {error}") from error


def _document_rows(document: Any, options: Options) -> Iterator[Found]:
    if isinstance(document, list):
        for number, fields in enumerate(document, 1):
            yield from _rows(number, fields, options)
    elif not isinstance(document, dict) or _is_one_turn(document, options):
        yield from _rows(1, document, options)
    elif (rows := recognisers.read_result(document)) is not None:
        yield from rows
    elif any(map(_holds_objects, document.values())) or not find_header(list(document), {}):
        keys = ", ".join(list(document)[:8])[:200]
        raise InputError(
            f"JSON of an unknown shape, with the keys {keys}. Known are a list of turns, and the "
            f"results of {recognisers.KNOWN}"
        )
    else:
        yield from sentences(_row(1, document, options))


def _is_one_turn(fields: dict[str, Any], options: Options) -> bool:
    has_text = "kind" in fields or "text" in fields or options.columns.get("text") in fields
    return has_text and not _OF_A_TURN.isdisjoint(fields)


def _holds_objects(value: object, levels: int = 4) -> bool:
    if isinstance(value, dict):
        return levels > 0 and any(_holds_objects(part, levels - 1) for part in value.values())
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _rows(number: int, fields: object, options: Options) -> Iterator[Found]:
    if not isinstance(fields, dict):
        yield Remark(number, "not a JSON object")
    elif (
        _is_one_turn(fields, options)
        or ("id" in fields and "utterances" not in fields)
        or (rows := recognisers.read_result(fields)) is None
    ):
        yield _row(number, fields, options)
    else:
        for row in rows:
            row.line = number
            yield row


def _row(number: int, fields: dict[str, Any], options: Options) -> Row:
    """Keys that are not ours are matched like a table's columns."""
    if "seek" in fields:
        # It is a segment of Whisper's, whose ids start anew with each recording.
        fields = {key: value for key, value in fields.items() if key != "id"}
    match fields:
        case {"timestamp": [start, end], **rest}:
            fields = {"start": start, "end": end} | rest
    ours = "kind" in fields or (
        "text" in fields and all(map(str.islower, fields)) and "start" not in fields
    )
    if (options.columns or not ours) and (header := find_header(list(fields), options.columns)):
        values = list(fields.values())
        named = {field: values[place] for field, place in header.places.items()}
        return Row(number, fields | named, header.times)
    return Row(number, fields)
