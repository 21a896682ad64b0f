"""The parts of an order, from its frames and, failing those, from the German order slots."""

from streamproc.mission import phrases
from streamproc.mission.speech import Speech
from streamproc.records.events import TaskParts

_AUXILIARY_FRAMES = {
    *("Capability", "Being_obligated", "Desiring", "Needing", "Attempt", "Attempt_suasion"),
    *("Activity_start", "Activity_ongoing", "Activity_resume", "Opinion"),
}
_OBJECT_ROLES = {
    *("Phenomenon", "Sought_entity", "Unwanted_entity", "Represented", "Device", "Item", "Old"),
    *("Containing_object", "Container_portal", "Fire", "Patient", "Asset", "Benefited_party"),
    *("Message", "Activity", "Cotheme", "Party_2", "Requirement", "Governed", "Act"),
}
# In other frames the Theme is the unit that moves.
_MOVES_A_THING = {"Bringing", "Placing", "Removing", "Taking", "Giving", "Sending"}


def slot(speech: Speech, name: str) -> str | None:
    return next((phrases.clipped(s.text) for s in speech.utterance.slots if s.slot == name), None)


def parts_of(speech: Speech) -> TaskParts:
    frames = [frame for frame in speech.content_frames if frame.frame not in _AUXILIARY_FRAMES]
    main = next(iter(frames or speech.content_frames), None)
    roles = [role for frame in speech.content_frames for role in frame.roles]

    def role(*names: str) -> str | None:
        return next((phrases.clipped(r.text) for r in roles if r.role in names), None)

    objects = (
        phrases.clipped(r.text)
        for r in (main.roles if main else ())
        if r.role in _OBJECT_ROLES
        or (main and r.role == "Theme" and main.frame in _MOVES_A_THING)
        or (main and r.role == "Ground" and main.frame == "Inspecting")
    )
    return TaskParts(
        action=phrases.clipped(main.target.text) if main else slot(speech, "Auftrag"),
        object=next(objects, None),
        means=role("Instrument", "Means", "Carrier") or slot(speech, "Mittel"),
        route=role("Path") or slot(speech, "Weg"),
    )
