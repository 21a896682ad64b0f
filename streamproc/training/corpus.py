"""Label files: one dialogue a file, a header line and then one utterance a line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from streamproc.errors import InputError
from streamproc.model.words import Span
from streamproc.records.turns import Unit

_Line = TypeVar("_Line")


class CallsignLabel(msgspec.Struct, frozen=True):
    kind: Literal["to", "from"]
    span: Span


class EventLabel(msgspec.Struct, frozen=True):
    type: str
    ref: int | None = None
    span: Span | None = None


class RoleLabel(msgspec.Struct, frozen=True):
    role: str
    span: Span


class FrameLabel(msgspec.Struct, frozen=True):
    frame: str
    target: Span
    negated: bool = False
    roles: tuple[RoleLabel, ...] = ()


class LabelledUtterance(msgspec.Struct, frozen=True):
    """`act` is None where only `frames` or only `slots` are labelled."""

    id: int
    text: str
    act: str | None = None
    speaker: str | None = None
    addressee: str | None = None
    callsigns: tuple[CallsignLabel, ...] = ()
    events: tuple[EventLabel, ...] = ()
    frames: tuple[FrameLabel, ...] = ()
    tradr_act: str | None = None
    slots: tuple[RoleLabel, ...] | None = None

    @property
    def has_frame_labels(self) -> bool:
        """Whether empty `frames` say that there is none, and not that no one looked."""
        return bool(self.act or self.frames) or (self.slots is None and self.tradr_act is None)

    def spans(self) -> Iterator[Span]:
        yield from (sign.span for sign in self.callsigns)
        yield from (event.span for event in self.events if event.span)
        yield from (slot.span for slot in self.slots or ())
        for frame in self.frames:
            yield frame.target
            yield from (role.span for role in frame.roles)

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise ValueError("`text` is empty")
        for start, end in self.spans():
            if not 0 <= start < end <= len(self.text) or self.text[start:end].isspace():
                raise ValueError(f"the span [{start}, {end}] holds no word of the text")


class Dialogue(msgspec.Struct, frozen=True):
    name: str = msgspec.field(name="dialogue")
    lang: str = "en"
    units: tuple[Unit, ...] = ()
    utterances: tuple[LabelledUtterance, ...] = ()


def read_dialogue(path: Path) -> Dialogue:
    def decode(number: int, line: bytes, kind: type[_Line]) -> _Line:
        try:
            return msgspec.json.decode(line.decode("utf-8-sig"), type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path}, line {number}: {error}") from error

    lines = [line for line in enumerate(path.read_bytes().splitlines(), 1) if line[1].strip()]
    if len(lines) < 2:
        raise InputError(f"{path}: a label file needs a header line and at least one utterance")
    header = decode(*lines[0], Dialogue)
    utterances = tuple(decode(*line, LabelledUtterance) for line in lines[1:])
    return msgspec.structs.replace(header, utterances=utterances)


def read_dialogues(paths: Iterable[Path], split: Literal["train", "dev"]) -> list[Dialogue]:
    """Reads files and folders. Of a folder with subfolders named `split`, only those are read."""
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            found = sorted(path.glob(f"**/{split}/*.jsonl")) or sorted(path.glob("*.jsonl"))
            if not found:
                raise InputError(f"{path}: no *.jsonl label file here or in a `{split}` folder")
            files += found
        else:
            files.append(path)
    return [read_dialogue(file) for file in files]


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
