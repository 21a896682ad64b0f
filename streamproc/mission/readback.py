"""Raises an alert when a read-back differs from its order in a number, side or direction."""

from collections.abc import Sequence

from streamproc.mission import details
from streamproc.mission.decisions import Decision
from streamproc.mission.ledger import Ledger, item_fields
from streamproc.mission.speech import Speech
from streamproc.mission.state import Matter, Notice

MISMATCH = "alert.readback_mismatch"
_RECENT_UTTERANCES = 4


def record(ledger: Ledger, speech: Speech, decisions: Sequence[Decision]) -> None:
    accepted = {d.matter.id for d in decisions if d.matter and d.type == "task.accepted"}
    speaker, state = speech.turn.speaker, ledger.state
    doubted = {alert.ref: alert for alert in state.alerts if alert.type == MISMATCH}
    acknowledges = speech.utterance.act == "Affirmative"
    if not (accepted or doubted or acknowledges):
        return

    def is_read_back(task: Matter) -> bool:
        # A wrong read-back is the one that the linker is least likely to accept.
        fresh = state.utterances - task.touched < _RECENT_UTTERANCES
        waits = acknowledges and fresh and task.status in ("ordered", "accepted")
        return task.id in accepted or (waits and task.unit == speaker != task.opener)

    repeated = details.details_of(speech.without_callsigns)
    orders = [task for task in state.tasks if is_read_back(task)]
    given = [detail for task in orders for detail in task.details]
    if wrong := details.substitution(given, repeated):
        task = next(task for task in orders if wrong[0] in task.details)
        if task.id not in doubted:
            what = f"ordered {wrong[0].value}, read back {wrong[1].value}"
            event = ledger.follow_up(MISMATCH, task, what=what, note=task.what)
            ledger.add("alerts", Notice(**item_fields(event), type=MISMATCH, ref=task.id))
    for task in state.tasks if doubted else ():
        if (alert := doubted.get(task.id)) and task.unit == alert.unit:
            theirs = speaker == task.unit or (speaker is None and acknowledges)
            if not task.is_open or (theirs and not wrong and details.agree(task.details, repeated)):
                ledger.clear_alert(alert)
