"""Reads any transcript into checked entries, with their times and ids."""

from collections.abc import Iterator
from typing import NamedTuple

from streamproc.errors import InputError, RecordError
from streamproc.records.turns import Control, Turn, read_entry
from streamproc.transcripts.formats import open_transcript
from streamproc.transcripts.identity import RowDigests
from streamproc.transcripts.lines import Stream
from streamproc.transcripts.options import Options, Remark, Row
from streamproc.transcripts.segments import as_turns, without_loop
from streamproc.transcripts.times import Clock

BATCH = 1024


class Batch(NamedTuple):
    """What has arrived: entries with their line numbers, and the bytes read so far."""

    entries: list[tuple[int, Turn | Control]]
    remarks: list[Remark]
    position: int


def read_transcript(
    stream: Stream, name: str, mission: str, options: Options, folder: str = ""
) -> Iterator[Batch]:
    """Never waits for more input while it holds an entry. `name` is the file's, and begins its ids.

    Raises `InputError` if the file as a whole is unreadable or ambiguous.
    """
    kind, lines, found = open_transcript(stream, name, options)
    clock, digests = Clock(options), RowDigests(name, folder)
    entries: list[tuple[int, Turn | Control]] = []
    count = 0
    for item in as_turns(found, lines.would_wait):
        if isinstance(item, Remark):
            lines.remarks.append(item)
        elif item:
            count += 1
            # Only JSON Lines count lines: elsewhere a title or an empty row would change every id.
            default_id = f"{name[-200:]}:{item.line if kind == 'jsonl' else count}"
            try:
                entry = _entry(item, clock, mission, default_id, lines.remarks)
                # In JSON an id is the sender's promise. In a table it numbers the file's rows.
                if entry.id == default_id or kind not in ("jsonl", "json"):
                    entry = digests.marked(entry, item.fields.get("id"))
                entries.append((item.line, entry))
            except RecordError as error:
                lines.remarks.append(Remark(item.line, str(error)))
        pending = len(entries) + len(lines.remarks)
        if pending >= BATCH or (pending and lines.would_wait()):
            yield Batch(entries, sorted(lines.remarks, key=lambda r: r.line), lines.position)
            entries, lines.remarks = [], []
    yield Batch(entries, sorted(lines.remarks, key=lambda r: r.line), lines.position)


def _entry(
    row: Row, clock: Clock, mission: str, default_id: str, remarks: list[Remark]
) -> Turn | Control:
    fields = row.fields
    if isinstance(text := fields.get("text"), str) and (cut := without_loop(text)) != text:
        remarks.append(Remark(row.line, "a recogniser's loop was cut short", is_fault=False))
        fields["text"] = cut
    try:
        fields["time"] = clock.read(fields.get("time"), fields.get("date"), row.times)
    except RecordError as error:
        remarks.append(Remark(row.line, f"{error}; the turn was kept without one"))
        fields["time"] = None
    except InputError as error:
        raise InputError(f"line {row.line}: {error}") from error
    return read_entry(fields, mission=mission, id=default_id)
