"""A dialogue and its utterances, with their labels."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from streamproc.model.words import Span
from streamproc.records.turns import Unit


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
