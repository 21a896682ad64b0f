"""The usual English and German names of a transcript's columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from streamproc.errors import InputError

# Best first. The first name of a field that the header has, wins.
_NAMES = {
    "text": "text transcript transcription transkript transkription utterance äusserung "
    "funkspruch wortlaut message meldung nachricht content inhalt sentence tokens mitteilung",
    "speaker": "speaker sprecher speakers speakername speakerid speakerlabel from von sender "
    "absender callsign funkrufname rufname unit einheit station who wer name participant "
    "teilnehmer radioid",
    "time": "time zeit uhrzeit timestamp zeitstempel datetime datumuhrzeit datumzeit dateandtime "
    "zeitpunkt start starttime startzeit starttimestamp begin beginn offset elapsed seconds "
    "sekunden timecode",
    "date": "date datum",
    "channel": "channel kanal talkgroup sprechgruppe rufgruppe funkkanal",
    "mission": "mission einsatz exercise übung incident",
    "id": "id turn turnid",
}
_OFFSETS = ("start", "begin", "offset", "elapsed", "seconds", "sekunden", "timecode")


@dataclass(frozen=True)
class Header:
    """`places` maps a field to its column. `unused` are the titles of the other columns."""

    places: dict[str, int]
    unused: list[str]
    width: int
    has_offsets: bool
    in_milliseconds: bool


def _plain(title: str) -> str:
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", title.casefold())


def find_header(cells: Sequence[object], named: Mapping[str, str]) -> Header | None:
    """The row as a header, if it has a text column. `named` gives columns by title."""
    titles = [str(cell or "").strip() for cell in cells]
    plain = [_plain(title) for title in titles]
    places: dict[str, int] = {}
    for field, title in named.items():
        if _plain(title) not in plain:
            return None
        places[field] = plain.index(_plain(title))
    for field, names in _NAMES.items():
        found = [
            plain.index(n)
            for n in names.split()
            if n in plain and plain.index(n) not in places.values()
        ]
        if found and field not in places:
            if field == "text" and (found[1:] or plain.count(plain[found[0]]) > 1):
                raise InputError("several columns could hold the text: give --column text=NAME")
            places[field] = found[0]
    if "text" not in places:
        return None
    if "time" not in places and "date" in places:
        places["time"] = places.pop("date")
    time = titles[places["time"]].casefold() if "time" in places else ""
    return Header(
        places=places,
        unused=[
            title for place, title in enumerate(titles) if title and place not in places.values()
        ],
        width=max(place for place, title in enumerate(titles) if title) + 1,
        has_offsets=_plain(time).startswith(_OFFSETS)
        or bool(re.search(r"[(\[](s|secs?|ms)[)\]]", time)),
        in_milliseconds=bool(re.search(r"\bms\b", time)),
    )
