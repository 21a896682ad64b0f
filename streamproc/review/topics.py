"""How the topics of `language.plans` relate to events, and to each other."""

# What an event or a benchmark speaks of, whatever its words were.
EVENT_TOPICS = {
    "command.taken": "command",
    "mayday": "mayday",
    "mayday.answered": "mayday",
    "mayday.closed": "mayday cancel",
    "evacuation": "evacuate outside building",
    "par.requested": "roll_call",
    "par.ok": "roll_call",
    "par.short": "roll_call missing",
    "air.reported": "air",
    "alert.low_air": "air",
    "unit.inside": "enter",
    "unit.outside": "outside",
    "finding.victim": "victim",
    "finding.hazmat": "hazmat",
    "finding.fire": "fire",
    "finding.smoke": "smoke",
    "clear.victim": "clear victim",
    "victims.total": "victim count",
    "victims.triage": "victim count triage",
    "resource.requested": "more alarm",
    "clear.hazmat": "leak contain",
    "position": "arrive",
    "status.ready": "ready",
    "water_on": "attack fire",
    "primary_clear": "search clear",
    "secondary_clear": "search secondary clear",
    "under_control": "control fire",
    "fire_out": "fire_out fire attack",
    "over": "end",
}
# The tracker has an event for these, which counts for more than a mention.
TRACKED = frozenset(("mayday", "roll_call", "command"))
# Places, and what many actions have in common. They cannot stand in for an action's own subject.
COMMON = frozenset(
    (
        *("victim", "fire", "smoke", "more", "open", "shut", "check", "ready", "count", "enter"),
        *("building", "vehicle", "road", "stairs", "roof", "attic", "basement", "upstairs"),
        *(
            "ground",
            "hazmat",
            "container",
            "fuel",
            "arrive",
            "handover",
            "door",
            "window",
            "assist",
        ),
    )
)
# Who or what comes from outside when it is called.
PARTIES = frozenset(
    (
        *("police", "ambulance", "doctor", "helicopter", "aircraft", "drone", "media", "agency"),
        *("expert", "investigator", "coroner", "safety_officer"),
    )
)
LEVELS = frozenset(("basement", "ground", "upstairs", "attic"))
# Topics that go together: to speak of one is half to speak of the other.
_GROUPS = (
    *("search rescue missing find", "rescue outside trapped", "hospital transport"),
    *("ambulance doctor treat", "attack hose master_stream foam", "attack control fire_out"),
    *("extension fire", "evacuate outside", "triage victim", "alarm more", "leak hazmat"),
    *("collapse warn", "stabilise collapse", "walking triage", "catering relief", "end cancel"),
    *("ventilate smoke", "relief rit", "size_up survey", "cordon road"),
)
KIN = {
    topic: frozenset(
        other for group in _GROUPS if topic in group.split() for other in group.split()
    )
    for topic in " ".join(_GROUPS).split()
}
