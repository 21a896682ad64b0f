"""The labels that a model is trained on: the radio scheme, plus any frame that the data adds."""

from collections.abc import Sequence
from dataclasses import replace

from streamproc.errors import InputError
from streamproc.model.labels import FrameRoles, Labels
from streamproc.records.scheme import ACTS, EVENTS, SPANNED_EVENTS
from streamproc.training.data import tradr
from streamproc.training.data.labelled import Dialogue
from streamproc.training.data.radio_frames import radio_frames


def labels_for(
    dialogues: Sequence[Dialogue], base: Labels | None, framenet: list[FrameRoles]
) -> Labels:
    """The labels of `base` keep their places, so that its weights still fit."""
    utterances = [u for dialogue in dialogues for u in dialogue.utterances]
    needed = Labels(
        acts=list(ACTS),
        tradr_acts=tradr.ACTS if any(u.tradr_act for u in utterances) else [],
        events=list(EVENTS),
        spanned_events=list(SPANNED_EVENTS),
        slots=tradr.SLOTS if any(u.slots for u in utterances) else [],
        frames=radio_frames(),
        framenet=framenet,
    )
    labels = base or needed
    if (needed.tradr_acts and not labels.tradr_acts) or (needed.slots and not labels.slots):
        raise InputError("the model of --from has no TRADR classes or slots, and cannot gain them")
    if framenet and labels.framenet not in ([], framenet):
        raise InputError("the model of --from was trained on another release of FrameNet")
    frames = {frame.name: (frame.core, [*frame.other]) for frame in labels.frames}
    for label in (label for utterance in utterances for label in utterance.frames):
        core, other = frames.setdefault(label.frame, ([], []))
        other += sorted({role.role for role in label.roles} - {*core, *other})
    return replace(
        labels,
        frames=[FrameRoles(name, core, other) for name, (core, other) in frames.items()],
        framenet=labels.framenet or framenet,
    )
