"""How to read a transcript, and what a format's reader gives."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any, Literal

FORMATS = ("jsonl", "csv", "xlsx", "log", "vtt", "srt", "trs", "json")
FIELDS = ("text", "speaker", "time", "date", "channel", "mission", "id")


@dataclass(frozen=True)
class Options:
    """Each is a flag of the command line. None means: tell it from the file, or refuse."""

    input_format: str | None = None
    encoding: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    sheet: str | None = None
    timezone: tzinfo | None = None
    start: datetime | None = None
    times: Literal["clock", "offset"] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    follow: bool = False


@dataclass(slots=True)
class Row:
    """A turn's fields as the file has them. `line` is where it stands.

    `is_offset` says that its time counts from the start. A recogniser's segment has an `end_s`.
    """

    line: int
    fields: dict[str, Any]
    is_offset: bool = False
    end_s: float | None = None


@dataclass(frozen=True, slots=True)
class Remark:
    """Something to tell the user. Unless it `is_fault`, nothing is wrong."""

    line: int
    message: str
    is_fault: bool = True


Found = Row | Remark | None
"""None stands for input that held nothing, and lets the rows before it go without waiting."""
