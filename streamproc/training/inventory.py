"""The labels that a model is trained on: the radio scheme, plus any frame that the data adds."""

import csv
from collections.abc import Sequence
from pathlib import Path

from streamproc.errors import InputError
from streamproc.model.labels import FrameRoles, Labels
from streamproc.records.scheme import ACTS, EVENTS, SPANNED_EVENTS
from streamproc.training import tradr
from streamproc.training.corpus import Dialogue, LabelledUtterance

# Which roles are core is FrameNet 1.7's ruling.
_RADIO_FRAMES = Path(__file__).with_name("radio_frames.tsv")


def labels_for(dialogues: Sequence[Dialogue]) -> Labels:
    with _RADIO_FRAMES.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        frames = {row["frame"]: (row["core"].split(), row["other"].split()) for row in rows}
    utterances = [u for dialogue in dialogues for u in dialogue.utterances]
    for dialogue in dialogues:
        for utterance in dialogue.utterances:
            if fault := _fault(utterance):
                raise InputError(f"dialogue {dialogue.name}, utterance {utterance.id}: {fault}")
            for label in utterance.frames:
                core, other = frames.setdefault(label.frame, ([], []))
                other += sorted({role.role for role in label.roles} - {*core, *other})
    return Labels(
        acts=list(ACTS),
        tradr_acts=tradr.ACTS if any(u.tradr_act for u in utterances) else [],
        events=list(EVENTS),
        spanned_events=list(SPANNED_EVENTS),
        slots=tradr.SLOTS if any(u.slots for u in utterances) else [],
        frames=[FrameRoles(name, core, other) for name, (core, other) in frames.items()],
    )


def _fault(utterance: LabelledUtterance) -> str | None:
    if utterance.act not in (*ACTS, None):
        return f"{utterance.act!r} is not a dialogue act"
    if utterance.tradr_act not in (*tradr.ACTS, None):
        return f"{utterance.tradr_act!r} is not a TRADR act class"
    if unknown := {slot.role for slot in utterance.slots or ()} - set(tradr.SLOTS):
        return f"{min(unknown)!r} is not an order slot"
    for event in utterance.events:
        if event.type not in EVENTS:
            return f"{event.type!r} is not an event type"
        if event.span and event.type not in SPANNED_EVENTS:
            return f"a {event.type} event takes no span"
    return None
