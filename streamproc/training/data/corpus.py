"""Label files: one dialogue a file, a header line and then one utterance a line."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from streamproc.errors import InputError, RecordError
from streamproc.model.labels import CALLSIGN_KINDS, SPEAKER_ROLES
from streamproc.records.base import from_dict, json_object
from streamproc.records.turns import Roster, Unit
from streamproc.training.data.label_checks import (
    Spellings,
    nearest,
    overlaps,
    scheme_faults,
    unknown,
)
from streamproc.training.data.label_files import label_files, label_text
from streamproc.training.data.label_spans import read_span
from streamproc.training.data.labelled import (
    CallsignLabel,
    Dialogue,
    EventLabel,
    FrameLabel,
    LabelledUtterance,
    RoleLabel,
)

Split = Literal["train", "dev"]

_LISTED_FAULTS = 40


_Line = TypeVar("_Line", Dialogue, LabelledUtterance)
_LISTS: dict[str, type[msgspec.Struct]] = {
    "units": Unit,
    "callsigns": CallsignLabel,
    "events": EventLabel,
    "frames": FrameLabel,
    "roles": RoleLabel,
    "slots": RoleLabel,
}
_CHOICES: dict[tuple[type, str], tuple[str, ...]] = {
    (Unit, "role"): SPEAKER_ROLES,
    (CallsignLabel, "kind"): CALLSIGN_KINDS,
}
# A file may carry these, and a `note` anywhere. They are no labels.
_ASIDES: dict[type, tuple[str, ...]] = {
    Dialogue: ("order",),
    LabelledUtterance: ("row", "crc32", "confidence"),
}


def read_dialogues(paths: Iterable[Path], split: Split) -> list[Dialogue]:
    """Reads files and folders. Of a folder with subfolders named `split`, only those are read."""
    return [dialogue for found in read_sets(paths, split) for dialogue in found]


def read_sets(paths: Iterable[Path], split: Split) -> list[list[Dialogue]]:
    """The dialogues of each path. One `InputError` lists the faults of them all, a line each."""
    spellings = Spellings()
    sets = [[_File(file, spellings) for file in _files(path, split)] for path in paths]
    faults = [fault for files in sets for file in files for fault in file.faults()]
    if faults:
        head = f"the label files have {len(faults)} fault{'s' * (len(faults) > 1)}"
        cut = f"; these are the first {_LISTED_FAULTS}" * (len(faults) > _LISTED_FAULTS)
        raise InputError("\n".join([head + cut, *faults[:_LISTED_FAULTS]]))
    return [[file.dialogue for file in files if file.dialogue] for files in sets]


def _files(path: Path, split: Split) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := label_files(path, f"**/{split}") or label_files(path):
        return found
    raise InputError(f"{path}: no *.jsonl label file here or in a `{split}` folder")


class _File:
    """Reads on past a fault, and takes care that one fault does not show up as several."""

    def __init__(self, path: Path, spellings: Spellings) -> None:
        self._path, self._spellings = path, spellings
        self._faults: list[tuple[int, str]] = []
        self.dialogue: Dialogue | None = None
        try:
            self._read(label_text(path))
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            self._report(line, ["not UTF-8 text: save the file as UTF-8"])

    def faults(self) -> list[str]:
        in_order = sorted(dict.fromkeys(self._faults), key=lambda fault: fault[0])
        return [f"{self._path}, line {line}: {cause}" for line, cause in in_order]

    def _report(self, line: int, causes: Iterable[str]) -> None:
        self._faults += [(line, cause) for cause in causes]

    def _read(self, text: str) -> None:
        written = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        if written and written[0][1].strip() in ("[", "{"):
            return self._report(written[0][0], ["not JSON Lines: write each object on one line"])
        lines = [(n, self._object(n, line)) for n, line in written]
        if not lines:
            return self._report(1, ["a label file needs a header line and at least one utterance"])
        first, header = lines[0]
        if header and "dialogue" not in header and header.keys() & {"id", "text"}:
            self._report(first, ['the header is missing: begin with {"dialogue": "NAME"}'])
            header = None
        else:
            del lines[0]
        if not lines:
            return self._report(first, ["no utterance follows the header"])
        if all(fields and "crc32" in fields and "text" not in fields for _, fields in lines):
            cause = "these labels have no `text`: join them to it with `streamproc corpus`"
            return self._report(lines[0][0], [cause])
        dialogue = None if header is None else self._header(first, header)
        utterances = self._utterances(lines, by_id=bool(header and header.get("order")))
        self.dialogue = dialogue and msgspec.structs.replace(dialogue, utterances=utterances)
        return None

    def _object(self, line: int, written: str) -> dict[str, Any] | None:
        try:
            return json_object(written.encode())
        except RecordError as error:
            self._report(line, [str(error)])
            return None

    def _header(self, line: int, fields: dict[str, Any]) -> Dialogue | None:
        if fields.get("order") not in (None, "id"):
            self._report(line, ['`order` is "id", or left out for the order of the lines'])
        header, _ = self._struct(line, fields, Dialogue)
        try:
            Roster(units=header.units if header else ())
        except RecordError as error:
            self._report(line, [str(error)])
        return header

    def _utterances(
        self, lines: Sequence[tuple[int, dict[str, Any] | None]], *, by_id: bool
    ) -> tuple[LabelledUtterance, ...]:
        read = [(n, u) for n, fields in lines if fields is not None and (u := self._one(n, fields))]
        if by_id:
            read.sort(key=lambda entry: entry[1].id)
        ids = {utterance.id for _, utterance in read}
        earlier: dict[int, int] = {}
        for line, utterance in read:
            for ref in (event.ref for event in utterance.events):
                # An id that is nowhere may be that of a line which could not be read.
                if (
                    ref is not None
                    and ref not in earlier
                    and (ref in ids or len(read) == len(lines))
                ):
                    self._report(line, [f"`ref` {ref} is the id of no earlier utterance"])
            if (owner := earlier.setdefault(utterance.id, line)) != line:
                self._report(line, [f"the id {utterance.id} is already that of line {owner}"])
        return tuple(utterance for _, utterance in read)

    def _one(self, line: int, fields: dict[str, Any]) -> LabelledUtterance | None:
        if "dialogue" in fields:
            self._report(line, ["a second header: a label file holds one dialogue"])
            return None
        utterance, is_intact = self._struct(line, fields, LabelledUtterance)
        if utterance:
            self._report(line, (*scheme_faults(utterance), *self._spellings.faults(utterance)))
        if utterance and is_intact:
            self._report(line, overlaps(utterance))
            if all(fields.get(name) is None for name in ("act", "frames", "slots", "tradr_act")):
                self._report(line, ["nothing is labelled: give an `act`, `frames` or `slots`"])
        return utterance

    def _struct(
        self, line: int, fields: dict[str, Any], kind: type[_Line]
    ) -> tuple[_Line | None, bool]:
        """The line, and whether it is as written. If not, it serves only to find more faults."""
        text = fields.get("text")
        causes = list(_mend(fields, kind, text if isinstance(text, str) else ""))
        self._report(line, causes)
        try:
            return from_dict(fields, kind), not causes
        except RecordError as error:
            self._report(line, [str(error)])
            return None, False


def _mend(fields: dict[str, Any], kind: type[msgspec.Struct], text: str) -> Iterator[str]:
    """Turns words into offsets in place. Yields each fault of a name or span, and patches it."""
    known = (*kind.__struct_encode_fields__, *_ASIDES.get(kind, ()), "note")
    for name in list(fields):
        value = fields[name]
        if name not in known:
            yield from unknown(name, "a field here", known)
            del fields[name]
            if (name := nearest(name, known) or "") in ("", *fields):
                continue
            fields[name] = value
        if name in ("span", "target") and value is not None:
            try:
                fields[name] = read_span(value, text)
            except ValueError as error:
                fields[name] = 0, len(text)
                # Without a text every span fails, and the text is the one fault.
                yield from [str(error)] if text.strip() else []
        elif (choices := _CHOICES.get((kind, name))) and value not in choices:
            yield from unknown(str(value), f"a {name}", choices)
            fields[name] = choices[0]
        elif name in _LISTS and isinstance(value, list):
            for item in value:
                yield from _mend(item, _LISTS[name], text) if isinstance(item, dict) else ()


def speaker_runs(dialogue: Dialogue) -> list[list[int]]:
    """The places of each speaker's consecutive utterances."""
    runs: list[list[int]] = []
    for place, utterance in enumerate(dialogue.utterances):
        if (
            runs
            and utterance.speaker
            and utterance.speaker == dialogue.utterances[place - 1].speaker
        ):
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs
