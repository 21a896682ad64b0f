"""Tells a transcript's format, and gives its rows."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from streamproc.errors import InputError
from streamproc.transcripts import json_files, logs, office, subtitles, tables, transcriber
from streamproc.transcripts.lines import Lines, Stream
from streamproc.transcripts.options import Found, Options

MAX_DOCUMENT_BYTES = 200_000_000
_SUFFIXES = {
    ".ndjson": "jsonl",
    ".jsonl": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".vtt": "vtt",
    ".srt": "srt",
    ".trs": "trs",
}
_LINE_READERS: dict[str, Callable[[Lines, Options], Iterator[Found]]] = {
    "jsonl": json_files.read_jsonl,
    "csv": tables.read_csv,
    "log": logs.read_log,
    "vtt": subtitles.read_subtitles,
    "srt": subtitles.read_subtitles,
}
_FOREIGN = {
    rb"%PDF": "a PDF: export the transcript as text or docx",
    rb"\xd0\xcf\x11\xe0": "an xls, doc or password-protected file: save it as xlsx or docx",
    rb"\{\\rtf": "RTF: save it as docx or plain text",
    rb"(?i:<!doctype html|<html)": "a web page: export the transcript as text or CSV",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ": "a packed file: unpack it first",
    rb"RIFF....(WAVE|AVI )|OggS\0|fLaC[\0\x80]|ID3[\2-\4]|\0\0..ftyp|\x1aE\xdf\xa3": (
        "a recording: give it as a file with its suffix, such as .wav or .mp3"
    ),
    rb"\[Script Info\]": "SubStation subtitles: convert them to SRT or WebVTT",
    rb'File type = "ooTextFile': "a Praat TextGrid: export it as a table",
    rb"(?!\xff\xfe\0\0|\0\0\xfe\xff).{0,1000}\0\0\0\0": "not text, xlsx or docx",
}
_BLANK = b"\xef\xbb\xbf \t\r\n"
_XML = re.compile(rb"<\?xml|<Trans\b|<\w+ xmlns")
_JSON_ARRAY = re.compile(rb"\[\s*\{")
# JSON Lines has a whole object on its first line, and another after it.
_JSON_DOCUMENT = re.compile(_JSON_ARRAY.pattern + rb'|\{[ \t]*[\r\n]|\{\s*"[^\r\n]*+\s*\Z')


class Opened(NamedTuple):
    """`lines` has the remarks on the text, and tells whether the next row is yet to arrive."""

    format: str
    lines: Lines
    found: Iterator[Found]


def open_transcript(stream: Stream, name: str, options: Options) -> Opened:
    lines = Lines(stream, options.encoding)
    refuse_foreign(lines.start)
    kind = options.input_format or _format_of(name, lines, options)
    if kind in _LINE_READERS:
        return _by_line(kind, lines, options)
    if options.follow:
        raise InputError(f"--follow needs a format of lines, and this is {kind}")
    content = lines.whole(MAX_DOCUMENT_BYTES)
    if len(content) > MAX_DOCUMENT_BYTES:
        raise InputError(f"a file of {kind} may have {MAX_DOCUMENT_BYTES:,} bytes at most")
    if kind == "json":
        if (found := json_files.read_json(content, options)) is None:
            return _by_line("jsonl", Lines(io.BytesIO(content), options.encoding), options)
    elif kind == "trs":
        found = transcriber.read_trs(content, options)
    elif office.office_format(content) == "docx":
        text = Lines(io.BytesIO(office.word_text(content).encode()), "utf-8")
        is_table = _has_header(text, options) or _is_wide_table(text.head())
        return _by_line("csv" if is_table else "log", text, options)
    else:
        found = tables.read_xlsx(content, options)
    return Opened(kind, lines, found)


def refuse_foreign(start: bytes) -> None:
    """Names the files that would otherwise pass for lines of speech."""
    for pattern, what in () if office.is_archive(start) else _FOREIGN.items():
        if re.match(pattern, start.lstrip(_BLANK), re.DOTALL):
            raise InputError(f"it is {what}")


def _by_line(kind: str, lines: Lines, options: Options) -> Opened:
    lines.head()
    return Opened(kind, lines, _LINE_READERS[kind](lines, options))


def _format_of(name: str, lines: Lines, options: Options) -> str:
    start = lines.start.lstrip(_BLANK)
    if office.is_archive(start):
        return "xlsx"
    if _XML.match(start):
        return "trs"
    if kind := _SUFFIXES.get(PurePath(name).suffix.lower()):
        is_array = kind == "jsonl" and _JSON_ARRAY.match(start) and not lines.is_live
        return "json" if is_array else kind
    if _JSON_DOCUMENT.match(start) and not lines.is_live:
        return "json"
    head = [line.strip() for line in lines.head()]
    if any(re.match(r"WEBVTT|[\d:]*\d\d:\d\d[.,\d]* --> ", line) for line in head):
        return "vtt"
    if any(line.startswith('{"') for line in head) or not head:
        return "jsonl"
    return "csv" if _has_header(lines, options) else "log"


def _is_wide_table(head: list[str]) -> bool:
    """With more cells than a time, a name and words, only a header can tell which are the words."""
    return sum(line.count("\t") > 3 and line.endswith("\t") for line in head) * 2 > len(head)


def _has_header(lines: Lines, options: Options) -> bool:
    headers = (tables.csv_header(line.strip(), options) for line in lines.head())
    return any(found and len(found[0].places) > 1 for found in headers)
