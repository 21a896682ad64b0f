"""What each event type is called for people, in English and German."""

_KINDS = {
    "victim": ("victim", "Person"),
    "hazmat": ("hazardous material", "Gefahrstoff"),
    "fire": ("fire", "Feuer"),
    "smoke": ("smoke", "Rauch"),
    "structure": ("structural hazard", "Schaden oder Hindernis"),
    "object": ("object", "Gegenstand"),
}
TITLES = {
    "call": ("Call", "Anruf"),
    "call.answered": ("Call answered", "Anrufantwort"),
    "question": ("Question", "Frage"),
    "question.answered": ("Answer", "Antwort"),
    "task.ordered": ("Order", "Auftrag"),
    "order.continued": ("Order, continued", "Auftrag, Fortsetzung"),
    "task.started": ("Own action", "Eigene Maßnahme"),
    "task.accepted": ("Order accepted", "Auftrag bestätigt"),
    "task.declined": ("Order declined", "Auftrag abgelehnt"),
    "task.progress": ("Progress", "Zwischenmeldung"),
    "task.done": ("Task done", "Auftrag erledigt"),
    "task.failed": ("Task failed", "Auftrag gescheitert"),
    "task.cancelled": ("Order withdrawn", "Auftrag aufgehoben"),
    **{
        f"finding.{k}": (f"Reported: {en}", f"Feststellung: {de}") for k, (en, de) in _KINDS.items()
    },
    **{f"clear.{k}": (f"Clear of: {en}", f"Entwarnung: {de}") for k, (en, de) in _KINDS.items()},
    "position": ("Position", "Standort"),
    "status.ready": ("Ready", "Einsatzbereit"),
    "status.problem": ("Problem", "Störung"),
    "resource.requested": ("Resource request", "Nachforderung"),
    "mayday": ("Mayday", "Mayday"),
    "mayday.answered": ("Mayday answered", "Mayday bestätigt"),
    "mayday.closed": ("Mayday over", "Mayday beendet"),
    "evacuation": ("Evacuation", "Rückzug"),
    "evacuation.closed": ("Evacuation over", "Rückzug abgeschlossen"),
    "matter.closed": ("Request closed", "Nachforderung erledigt"),
    "event.corrected": ("Correction", "Berichtigung"),
    "event.dismissed": ("Dismissal", "Streichung"),
    "alert.possible_mayday": ("Possible mayday", "Möglicher Mayday"),
    "alert.real_emergency": ("Real emergency", "Realfall"),
    "alert.readback_mismatch": ("Read-back differs", "Wiederholung weicht ab"),
    "alert.mayday_unanswered": ("Mayday unanswered", "Mayday unbeantwortet"),
    "alert.call_unanswered": ("Call unanswered", "Anruf unbeantwortet"),
    "alert.order_unacknowledged": ("Order unacknowledged", "Auftrag unbestätigt"),
    "alert.task_overdue": ("Task overdue", "Auftrag überfällig"),
    "alert.evacuation_unreported": (
        "Not heard since the evacuation",
        "Keine Meldung seit dem Rückzug",
    ),
    "alert.unit_silent": ("Unit silent", "Einheit stumm"),
    "alert.feed_silent": ("No radio traffic", "Kein Funkverkehr"),
    "alert.matter_dropped": ("No longer tracked", "Nicht mehr verfolgt"),
    "alert.cleared": ("Alert cleared", "Warnung aufgehoben"),
}


def title(event_type: str, *, german: bool = False) -> str:
    return TITLES.get(event_type, (event_type, event_type))[german]
