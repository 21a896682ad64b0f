"""Reads typed logs: `[10:15:03] Engine 2: text`, `Name: text`, or bare lines."""

import re
from collections.abc import Iterator

from streamproc.language import wording
from streamproc.model.words import is_mark
from streamproc.transcripts.lines import Lines
from streamproc.transcripts.options import Found, Options, Remark, Row

_MONTH = r"[^\W\d]{3,9}\.?"
_DATE = (
    rf"(?:\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}}|\d\d?\.?[ -]{_MONTH}[ -]\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})"
)
_TIME = (
    rf"(?:{_DATE},?[ T]+)?(?:\d{{1,2}}:\d\d(?::\d\d)?(?:[.,]\d+)?|\d\d?\.\d\d(?= ?Uhr))"
    r"(?: ?(?:[ap]\.?m\.?|Uhr|Z|UTC|GMT|CES?T|MES?Z)(?!\w))?(?:[+-]\d\d:?\d\d)?"
)
_STAMP = re.compile(
    rf"[\[(]\s*({_TIME}|\d+(?:\.\d+)?)(?:\s*-+>?\s*{_TIME})?\s*[\])][\s:|\u2013-]*"
    rf"|({_TIME})(?:\s*[:|;,\u2013-]\s*|\s+)",
    re.IGNORECASE,
)
_NAME = r"\w(?:[\w#/.'&()-]| (?! )){0,48}?"
_NAMED = re.compile(
    rf"(?:- )?(?:[\[<](?P<bracketed>{_NAME})[\]>]:?\s+"
    rf"|(?P<name>{_NAME})(?:\s*(?:-+>|>"
    rf"|\u2192)\s*{_NAME})?(?:\s*[\[(](?P<time>{_TIME})[\])])?(?:(?<! ):(?!\d\d\b|//)"
    rf"|(?<=[\dA-Z]) :|\t))\s*",
    re.IGNORECASE,
)
# With one of these, the words before a colon are speech: "Lage: zwei Personen".
_SPEECH = re.compile(
    r"\b(we|i|you|the|is|are|have|this|to|from|all|be|wir|ich|du|sie|ist|sind|hier|an|von|für"
    r"|alle|folgende\w*)\b"
    r"|^(frage|lage\w*|achtung|standort|auftrag|meldung|hinweis|befehl|attention|update|status"
    r"|note|urgent"
    r"|question|warning|correction|report|emergency\b.*|notfall|evacuat\w+|rückzug|copy"
    r"|verstanden)$",
    re.IGNORECASE,
)
_STAMPED_SHARE = 0.7


def split_speaker(text: str) -> dict[str, str]:
    """The fields of a line that may begin with its speaker's name."""
    if named := _NAMED.match(text):
        name, said = named["bracketed"] or named["name"], text[named.end() :]
        is_speech = (
            _SPEECH.search(name)
            or wording.MAYDAY.search(name)
            or wording.REAL_EMERGENCY.search(name)
        )
        if len(name.split()) <= 5 and not is_speech and not is_mark(named[0].strip()):
            return {"speaker": name, "text": said} | (
                {"time": named["time"]} if named["time"] else {}
            )
    return {"text": text}


def read_log(lines: Lines, _: Options) -> Iterator[Found]:
    head = [line.strip() for line in lines.head()]
    stamped = sum(bool(_STAMP.match(line)) for line in head)
    named = sum("speaker" in split_speaker(line) for line in head)
    in_title = max(stamped, named) >= max(2, _STAMPED_SHARE * (len(head) - 2))
    for number, line in lines:
        if not (line := line.strip()):
            yield None
            continue
        stamp = _STAMP.match(line)
        fields = split_speaker(line[stamp.end() :] if stamp else line)
        in_title = in_title and not (stamp if stamped >= named else "speaker" in fields)
        if in_title and not wording.DOUBLED_MAYDAY.search(line):
            yield Remark(number, "taken for a title, and skipped", is_fault=False)
        else:
            yield Row(number, fields | ({"time": stamp[1] or stamp[2]} if stamp else {}))
