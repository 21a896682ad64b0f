"""Alarms with no mayday: a real emergency in an exercise, and a responder who may be in danger."""

from streamproc.language import wording
from streamproc.mission.interpret import phrases
from streamproc.mission.interpret.distress import (
    POSSIBLE,
    RULED_OUT,
    TROUBLE,
    may_be_quoted,
    saying,
    trouble,
    warned,
)
from streamproc.mission.interpret.hearing import Hearing
from streamproc.mission.ledger import Fields, Ledger
from streamproc.mission.state import MissionState

_REAL = "alert.real_emergency"
_ALARM = 0.35
# The share of its confidence with which the utterance's own cue counts.
_CUED = 0.5
_CRY = 0.8
_ECHO_TURNS = 4


def record(ledger: Ledger, heard: Hearing) -> None:
    if _is_real(heard) and all(event.type != _REAL for event in ledger.events):
        speech = saying(heard, wording.REAL_EMERGENCY)
        known = ledger.state.open_notices(_REAL)
        is_old = known and heard.beliefs.turn["alarm"] < _ALARM
        fields = Fields(unit=heard.speaker, same_as=known[-1].id if is_old else None)
        ledger.emit(_REAL, speech, **fields if is_old else trouble(heard, speech) | fields)
    _doubt(ledger, heard)


def _is_real(heard: Hearing) -> bool:
    """A briefing may name the code word, for the case that it is needed."""
    return any(
        wording.REAL_EMERGENCY.search(sentence)
        and not (wording.CONDITION.search(sentence) and heard.beliefs.turn["alarm"] < _ALARM)
        for sentence in phrases.sentences(heard.text)
    )


def _is_set_phrase(state: MissionState, heard: Hearing) -> bool:
    """Some words are an alarm only of a unit that is inside."""
    is_inside = (
        state.station(heard.speaker).inside or heard.beliefs.of(heard.speaker, "in") > _ALARM
    )
    names_one_inside = any(state.station(unit).inside for unit in heard.named - {heard.speaker})
    return (
        heard.states(wording.RESPONDER_DOWN)
        or (is_inside and heard.states(wording.CUT_OFF))
        or (names_one_inside and bool(wording.NO_ANSWER.search(heard.text)))
    )


def _doubt(ledger: Ledger, heard: Hearing) -> None:
    """A responder may be in danger, though no mayday is declared."""
    state, beliefs = ledger.state, heard.beliefs
    earlier = state.open_notices("mayday")
    troubled = {notice.unit for kind in TROUBLE for notice in state.open_notices(kind)}
    # A cry for help after a lull is news, even from a unit that is known to be in trouble.
    is_lull = not any(turn.alarmed for turn in state.recall.recent[-_ECHO_TURNS:])
    cries_again = is_lull and heard.cue("mayday") >= _CRY
    is_known = troubled & {heard.speaker, *heard.named} and not cries_again
    # These two know no state, and would ring again at each further word of a known emergency.
    cue = 0 if is_known else _CUED * heard.cue("mayday")
    cue = max(cue, _ALARM * (not troubled and _is_set_phrase(state, heard)))
    belief = max(beliefs.turn["alarm"], beliefs.turn["mayday"], cue)
    is_first_mention = all(notice.type != "mayday" for notice in state.emergencies)
    is_loose_word = is_first_mention and not may_be_quoted(heard)
    is_quoted = wording.DOUBLED_MAYDAY.search(heard.text) and belief >= RULED_OUT
    is_told = any(e.type in (_REAL, POSSIBLE, "mayday") for e in ledger.events)
    is_told |= any((*warned(state, heard.turn.turn), *heard.believed("par_short", _ALARM)))
    if (belief < _ALARM and not is_loose_word and not is_quoted) or is_told:
        return
    speech = saying(heard, wording.MAYDAY)
    talking = {heard.speaker, state.command, *(s.utterance.addressee for s in heard.speeches)}
    others = [unit for unit in heard.named - talking if state.role(unit) != "MC"]
    unit = others[0] if len(others) == 1 else heard.speaker
    # More news of a unit's known trouble is no further alarm.
    if cries_again or all(unit is None or mayday.unit != unit for mayday in earlier):
        ledger.emit(
            POSSIBLE,
            speech,
            **trouble(heard, speech) | Fields(unit=unit, confidence=round(belief, 3)),
        )
