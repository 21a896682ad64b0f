"""Reads the options of a transcript from text, for the command line and for uploads."""

import codecs
import io
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from streamproc.errors import InputError
from streamproc.transcripts.options import FIELDS, FORMATS, Options

_CHOICES = {"input_format": FORMATS, "times": ("clock", "offset"), "date_order": ("dmy", "mdy")}
NAMES = (*_CHOICES, "encoding", "sheet", "timezone", "start")


def options_from(
    given: Mapping[str, Any], columns: Iterable[str], *, follow: bool = False
) -> Options:
    values = {name: given[name] for name in NAMES if given.get(name)}
    for name, choices in _CHOICES.items():
        if values.get(name, choices[0]) not in choices:
            raise InputError(f"--{name.replace('_', '-')} is one of {', '.join(choices)}")
    for name, read, example in (
        ("encoding", _text_encoding, "cp1252"),
        ("timezone", ZoneInfo, "Europe/Berlin"),
        ("start", datetime.fromisoformat, "2027-01-02T10:15:00"),
    ):
        try:
            if name in values:
                values[name] = read(values[name])
        except (LookupError, ValueError, OSError) as error:
            raise InputError(
                f"--{name} cannot be {values[name]!r}; an example is {example}"
            ) from error
    named = dict(column.partition("=")[::2] for column in columns)
    if not named.keys() <= set(FIELDS) or not all(named.values()):
        raise InputError(f"--column takes FIELD=NAME, where FIELD is one of {', '.join(FIELDS)}")
    return Options(columns=named, follow=follow, **values)


def _text_encoding(name: str) -> str:
    # This refuses the codecs that are not for text, such as zlib.
    return codecs.lookup(io.TextIOWrapper(io.BytesIO(), name).encoding).name
