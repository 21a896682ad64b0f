"""Makes one order of one that a live recogniser cut over several turns."""

from streamproc.mission import details, phrases
from streamproc.mission.decisions import Decision
from streamproc.mission.ledger import Ledger
from streamproc.mission.speech import Speech
from streamproc.mission.state import Matter
from streamproc.model.words import breaks_off

_MAX_GAP_S = 12


def mend_order(ledger: Ledger, speech: Speech, decisions: list[Decision]) -> list[Decision]:
    """Adds the words to the order that they continue, if any. Returns what is left to decide."""
    state, now = ledger.state, ledger.now
    cut = [
        task
        for task in state.tasks[-8:]
        if (task.status, task.touched) == ("ordered", state.utterances - 1)
        and (task.opener, task.channel) == (speech.turn.speaker, speech.turn.channel)
        and (now or 0) - (task.since or now or 0) <= _MAX_GAP_S
        and speech.utterance is speech.turn.utterances[0]
        and _continues(task, speech)
    ]
    for task in cut:
        words = {"what": phrases.clipped(f"{task.what} {phrases.content(speech) or ''}")}
        words["where"] = (
            task.where if task.where and not breaks_off(task.where) else phrases.place(speech)
        )
        ledger.follow_up("order.continued", task, **words)
        heard = details.details_of(words["what"] or "")
        ledger.update(
            "tasks", task, touched=state.utterances, details=heard, is_cut=is_cut(speech), **words
        )
    return [d for d in decisions if not (cut and d.type.startswith("task."))]


def is_cut(speech: Speech) -> bool:
    """Whether the turn ends with this utterance, and not at the end of a sentence."""
    return speech.utterance is speech.turn.utterances[-1] and speech.text[-1] not in ".!?"


def _continues(task: Matter, speech: Speech) -> bool:
    answers = len(speech.utterance.frames) > len(speech.content_frames) and not speech.turn.speaker
    if not task.is_cut or speech.utterance.callsigns or answers:
        return False
    # A further action is a further order. Without a speaker, only a dangling word is proof.
    adds_no_action = not speech.content_frames and speech.utterance.act in ("Request", "Inform")
    return breaks_off(task.what or "") or (adds_no_action and speech.turn.speaker is not None)
