"""What well-formed labels can still get wrong. Each check yields the causes that it finds."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import combinations

from streamproc.records.scheme import ACTS, EVENTS, SLOTS, SPANNED_EVENTS, TRADR_ACTS
from streamproc.training.data.labelled import LabelledUtterance
from streamproc.training.data.radio_frames import radio_frames


def nearest(name: str, known: Collection[str]) -> str | None:
    spellings = {option.lower(): option for option in known}
    return next((spellings[near] for near in get_close_matches(name.lower(), spellings)), None)


def unknown(name: str | None, kind: str, known: Collection[str]) -> Iterator[str]:
    if name is not None and name not in known:
        near = nearest(name, known)
        hint = f"did you mean {near!r}?" if near else f"use one of {', '.join(known)}"
        yield f"{name!r} is not {kind}: {hint}"


def scheme_faults(utterance: LabelledUtterance) -> Iterator[str]:
    yield from unknown(utterance.act, "a dialogue act", ACTS)
    yield from unknown(utterance.tradr_act, "a TRADR act class", TRADR_ACTS)
    for slot in utterance.slots or ():
        yield from unknown(slot.role, "an order slot", SLOTS)
    for event in utterance.events:
        yield from unknown(event.type, "an event type", EVENTS)
        if event.span and event.type in EVENTS and event.type not in SPANNED_EVENTS:
            yield f"a {event.type} event takes no span"
    if utterance.act is None and (utterance.events or utterance.callsigns):
        yield "an utterance with `events` or `callsigns` needs an `act`"
    if utterance.act is None and utterance.frames and utterance.slots is not None:
        yield "an utterance with both `frames` and `slots` needs an `act`"


def overlaps(utterance: LabelledUtterance) -> Iterator[str]:
    for frame in utterance.frames:
        parts = [(f"the role {role.role}", role.span) for role in frame.roles]
        for (one, a), (other, b) in combinations([*parts, ("the target", frame.target)], 2):
            if a[0] < b[1] and b[0] < a[1]:
                shared = utterance.text[max(a[0], b[0]) : min(a[1], b[1])]
                yield f"in {frame.frame}, {one} overlaps {other} at {shared!r}"


class Spellings:
    """New frames and roles are welcome, so a slip of the shift key would become one unnoticed."""

    def __init__(self) -> None:
        frames = radio_frames()
        self._frames = {frame.name.lower(): frame.name for frame in frames}
        self._roles = {role.lower(): role for frame in frames for role in frame.roles}
        # FrameNet itself spells some roles differently from frame to frame.
        self._own = {(frame.name, role.lower()): role for frame in frames for role in frame.roles}

    def faults(self, utterance: LabelledUtterance) -> Iterator[str]:
        for label in utterance.frames:
            frame = self._frames.setdefault(label.frame.lower(), label.frame)
            yield from _misspelt("frame", label.frame, frame)
            for role in (role.role for role in label.roles):
                usual = self._roles.setdefault(role.lower(), role)
                yield from _misspelt("role", role, self._own.get((frame, role.lower()), usual))


def _misspelt(kind: str, name: str, known: str) -> Iterator[str]:
    if not name or name != name.strip():
        yield f"the {kind} name {name!r} is empty or has spaces around it"
    elif name != known:
        yield f"the {kind} {name!r} differs from {known!r} only in letter case"
