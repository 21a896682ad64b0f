"""The names of the stages, and of the radio label scheme that docs/labels.md explains."""

from typing import Literal, get_args

from streamproc.model.labels import BROADCAST as BROADCAST

Stage = Literal["dialogue", "frames", "mission"]
STAGES: tuple[str, ...] = get_args(Stage)

SpeakerRole = Literal["MC", "TL", "OPERATOR"]
Act = Literal[
    "Contact",
    "Inform",
    "Question",
    "Request",
    "Affirmative",
    "Negative",
    "Confirm",
    "Disconfirm",
    "Communication_management",
    "Time_management",
    "Discourse_structuring",
    "Social_obligations",
]
ACTS: tuple[str, ...] = get_args(Act)

# In the order of the public TRADR tables' class numbers.
TRADR_ACTS = (
    "Absage",
    "Einsatzbefehl",
    "Information_geben",
    "Information_nachfragen",
    "Kontakt_Anfrage",
    "Kontakt_Bestaetigung",
    "Sonstiges",
    "Zusage",
)
SLOTS = ("Einheit", "Auftrag", "Mittel", "Ziel", "Weg")

KINDS = ("victim", "hazmat", "fire", "smoke", "structure", "object")
SPANNED_EVENTS = (
    *(f"finding.{kind}" for kind in KINDS),
    *(f"clear.{kind}" for kind in KINDS),
    "position",
    "status.ready",
    "status.problem",
    "resource.requested",
)
OPENERS = ("call", "question", "task.ordered", "task.started")
REPLIES = (
    "call.answered",
    "question.answered",
    "task.accepted",
    "task.declined",
    "task.progress",
    "task.done",
    "task.failed",
    "task.cancelled",
)
EVENTS = ("mayday", "evacuation", *REPLIES, *OPENERS, *SPANNED_EVENTS)
ASSESSMENTS = ("review.confirmed", "review.rejected", "review.noted")
ADDABLE_EVENTS = (
    *(*EVENTS, "task.ended", "victims.total", "command.taken", "benchmark"),
    *("unit.named", "unit.inside", "unit.outside", "par.ok", "par.short", "air.reported"),
    *("par.requested", "victims.triage", "mayday.answered", *ASSESSMENTS),
)
