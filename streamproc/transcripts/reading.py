"""Reads any transcript into checked entries: tells its format, mends cut sentences, sets times."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from streamproc.errors import InputError, RecordError
from streamproc.model.words import breaks_off
from streamproc.records.turns import Control, Turn, read_entry
from streamproc.transcripts import jsonl, logs, recognisers, subtitles, tables, transcriber
from streamproc.transcripts.lines import Lines
from streamproc.transcripts.options import Found, Options, Remark, Row
from streamproc.transcripts.times import Clock

MAX_DOCUMENT_BYTES = 200_000_000
_BATCH = 256
_MAX_GAP_S = 1.0
_MAX_MENDED_LENGTH = 400
_SUFFIXES = {
    ".ndjson": "jsonl",
    ".jsonl": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".vtt": "vtt",
    ".srt": "srt",
}
_LINE_READERS: dict[str, Callable[[Lines, Options], Iterator[Found]]] = {
    "jsonl": jsonl.read_jsonl,
    "csv": tables.read_csv,
    "log": logs.read_log,
    "vtt": subtitles.read_subtitles,
    "srt": subtitles.read_subtitles,
}


class Batch(NamedTuple):
    """What has arrived: entries with their line numbers, and the bytes read so far."""

    entries: list[tuple[int, Turn | Control]]
    remarks: list[Remark]
    position: int


def read_transcript(
    stream: io.BufferedIOBase, name: str, mission: str, options: Options
) -> Iterator[Batch]:
    """Never waits for more input while it holds an entry. `name` is the file's, and begins its ids.

    Raises `InputError` if the file as a whole is unreadable or ambiguous.
    """
    lines = Lines(stream, options)
    kind = options.input_format or _format_of(name, lines, options)
    if kind not in _LINE_READERS:
        kind, lines, found = _read_document(kind, stream, lines, options)
    else:
        lines.head()
        found = _LINE_READERS[kind](lines, options)
    clock, entries, count = Clock(options), [], 0
    is_live = options.follow or not stream.seekable()
    for item in _mended(found, lambda: is_live and not lines.waiting):
        if isinstance(item, Remark):
            lines.remarks.append(item)
        elif item:
            count += 1
            # Only JSON Lines count lines: elsewhere a title or an empty row would change every id.
            default_id = f"{name[-200:]}:{item.line if kind == 'jsonl' else count}"
            try:
                entries.append((item.line, _entry(item, clock, mission, default_id, lines.remarks)))
            except RecordError as error:
                lines.remarks.append(Remark(item.line, str(error)))
        pending = len(entries) + len(lines.remarks)
        if pending >= _BATCH or (
            pending and is_live and not lines.waiting and kind in _LINE_READERS
        ):
            yield Batch(entries, sorted(lines.remarks, key=lambda r: r.line), lines.position)
            entries, lines.remarks = [], []
    yield Batch(entries, sorted(lines.remarks, key=lambda r: r.line), lines.position)


def _format_of(name: str, lines: Lines, options: Options) -> str:
    start, suffix = lines.start, PurePath(name).suffix.lower()
    if tables.is_workbook(start):
        return "xlsx"
    if suffix == ".trs" or start.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"<?xml", b"<Trans")):
        return "trs"
    if lines.encoding.startswith("utf-8") and (
        b"\0\0" in start[:1000] or start.startswith(b"%PDF")
    ):
        raise InputError("not text, xlsx or XML: save it as xlsx or CSV")
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    head = [line.strip() for line in lines.head()]
    if any(re.match(r"WEBVTT|[\d:.,]+ --> ", line) for line in head):
        return "vtt"
    headers = [tables.csv_header(line, options) for line in head]
    if any(line.startswith('{"') for line in head) or not head:
        return "jsonl"
    return "csv" if any(found and len(found[0].places) > 1 for found in headers) else "log"


def _read_document(
    kind: str, stream: io.BufferedIOBase, lines: Lines, options: Options
) -> tuple[str, Lines, Iterator[Found]]:
    if options.follow:
        raise InputError(f"--follow needs a format of lines, and this is {kind}")
    content = lines.start + stream.read(MAX_DOCUMENT_BYTES)
    if len(content) > MAX_DOCUMENT_BYTES:
        raise InputError(f"a file of {kind} may have {MAX_DOCUMENT_BYTES:,} bytes at most")
    if kind == "json":
        text = content.decode(lines.encoding, "replace")
        if (document := recognisers.parse_json(text)) is None:
            lines = Lines(io.BytesIO(content), options)
            return "jsonl", lines, jsonl.read_jsonl(lines, options)
        if "\ufffd" in text:
            line = text.count("\n", 0, text.index("\ufffd")) + 1
            lines.remarks.append(Remark(line, f"a byte is not {lines.encoding} and was replaced"))
        return kind, lines, recognisers.read_json(document, options)
    return (
        kind,
        lines,
        (tables.read_xlsx if kind == "xlsx" else transcriber.read_trs)(content, options),
    )


def _mended(found: Iterator[Found], cannot_wait: Callable[[], bool]) -> Iterator[Found]:
    """Joins the segments that a recogniser or a subtitle cut in the middle of a sentence."""
    held: Row | None = None
    is_punctuated = False
    for item in found:
        if isinstance(item, Row):
            if held and _continues(held, item, is_punctuated):
                held.fields["text"] += " " + item.fields["text"]
                held.end_s, item = item.end_s, None
            elif held:
                yield held
                held = None
            if item and item.end_s is not None:
                is_punctuated |= bool(re.search(r"[A-Z.,]", item.fields["text"]))
                held, item = item, None
        if held and cannot_wait():
            yield held
            held = None
        yield item
    yield held


def _continues(first: Row, second: Row, is_punctuated: bool) -> bool:
    text, start = first.fields["text"], second.fields.get("time")
    if second.end_s is None or first.end_s is None or start is None:
        return False
    if (
        first.fields.get("speaker") != second.fields.get("speaker")
        or start - first.end_s > _MAX_GAP_S
    ):
        return False
    mid_sentence = is_punctuated and text[-1] not in ".?!…" and second.fields["text"][0].islower()
    return len(text) < _MAX_MENDED_LENGTH and (mid_sentence or breaks_off(text))


def _entry(
    row: Row, clock: Clock, mission: str, default_id: str, remarks: list[Remark]
) -> Turn | Control:
    fields = row.fields
    try:
        fields["time"] = clock.read(fields.get("time"), fields.get("date"), is_offset=row.is_offset)
    except RecordError as error:
        remarks.append(Remark(row.line, f"{error}; the turn was kept without one"))
        fields["time"] = None
    except InputError as error:
        raise InputError(f"line {row.line}: {error}") from error
    return read_entry(fields, mission=mission, id=default_id)
