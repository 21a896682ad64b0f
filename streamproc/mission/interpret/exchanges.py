"""Calls and questions. An answer goes to the latest on its channel that its speaker can answer."""

from collections.abc import Sequence

from streamproc.mission.interpret import phrases
from streamproc.mission.interpret.hearing import Hearing
from streamproc.mission.interpret.speech import Speech
from streamproc.mission.ledger import Fields, Ledger
from streamproc.mission.state import Exchange, MissionState
from streamproc.records.scheme import BROADCAST

_STATED = 0.4
_ACTED = 0.1
_ACTS = {"call": "Contact", "question": "Question"}
# Right after the call or the question, a weaker cue will do.
_PROMPT_ANSWER = 0.25
_ANSWERABLE_TURNS = 12


def record(ledger: Ledger, heard: Hearing) -> None:
    for speech in heard.speeches:
        answers_call = _answer(ledger, heard, speech, "call.answered", ledger.state.calls)
        answers = _answer(ledger, heard, speech, "question.answered", ledger.state.questions)
        cues = {kind: speech.cue(kind) for kind in _ACTS}
        if not heard.is_speaker_known:
            cues["call"] = 0 if answers_call else _of_either_end(speech, "call")
        for kind, act in _ACTS.items():
            # The act says as much, unless the utterance was an answer.
            is_acted = speech.utterance.act == act and not (answers or answers_call)
            # A roll call keeps its own list of who has answered.
            is_roll_call = any(event.type == "par.requested" for event in ledger.events)
            if cues[kind] >= (_ACTED if is_acted else _STATED) and not is_roll_call:
                fields = Fields(confidence=heard.calibrated(cues[kind]))
                if kind == "question":
                    fields |= Fields(what=phrases.content(speech), where=phrases.place(speech))
                for unit in speech.addressees:
                    ledger.emit(kind, speech, **fields | Fields(unit=unit))


def _of_either_end(speech: Speech, kind: str) -> float:
    """From an unknown voice a bare call sign may be either, and only its place tells which."""
    signs = {sign.kind for sign in speech.utterance.callsigns}
    is_bare = len(signs) == 1 and not speech.without_callsigns.strip(" ,.")
    return speech.cue("call") + speech.cue("call.answered") if is_bare else speech.cue(kind)


def _answer(
    ledger: Ledger, heard: Hearing, speech: Speech, kind: str, exchanges: Sequence[Exchange]
) -> bool:
    may_be_either = kind == "call.answered" and not heard.is_speaker_known
    cue = _of_either_end(speech, kind) if may_be_either else speech.cue(kind)
    if cue < _PROMPT_ANSWER:
        return False
    state, speaker = ledger.state, speech.turn.speaker
    fitting = [exchange for exchange in exchanges if _can_answer(state, heard, exchange)]
    asked = max(fitting, key=lambda e: (e.unit == speaker, e.seq), default=None)
    if asked is None or (speech.cue(kind) < _STATED and state.turns - asked.opened > 1):
        return False
    said = None if kind == "call.answered" else phrases.content(speech)
    if kind == "question.answered" and speech.utterance.act in ("Confirm", "Disconfirm"):
        # Here the procedure word is the answer.
        said = phrases.clipped(speech.without_callsigns)
    fields = Fields(unit=speaker or asked.unit, what=said, where=phrases.place(speech))
    ledger.follow_up(kind, asked, speech, **fields | Fields(confidence=heard.calibrated(cue)))
    return True


def _can_answer(state: MissionState, heard: Hearing, exchange: Exchange) -> bool:
    turn, age = heard.turn, state.turns - exchange.opened
    if exchange.channel != turn.channel or not 0 < age <= _ANSWERABLE_TURNS:
        return False
    if exchange.status in ("answered", "repeated") or (
        heard.is_speaker_known and turn.speaker == exchange.opener
    ):
        return False
    # A name that has never spoken may be this speaker's.
    is_theirs = exchange.unit in (turn.speaker, BROADCAST) or exchange.unit not in state.stations
    return age <= 2 or ((is_theirs or turn.speaker is None) and exchange.is_open)
