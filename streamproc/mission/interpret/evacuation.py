"""An evacuation's order and its end. The set phrase raises one whatever the tracker believes."""

import re

from streamproc.language import wording
from streamproc.mission.fold.evacuation import units_at_risk
from streamproc.mission.interpret import phrases
from streamproc.mission.interpret.hearing import Hearing
from streamproc.mission.ledger import Fields, Ledger
from streamproc.mission.state import MissionState, Notice
from streamproc.records.scheme import BROADCAST

_POSSIBLE = "alert.possible_evacuation"
_ORDERED = 0.5
_DOUBTED = 0.25
_ALL_OUT = 0.3
_CALLED_OFF = 0.7
_CLAUSE_END = re.compile(rf"[,.;!]|\b(?:{'|'.join(wording.CONJUNCTIONS)})\b")


def record(ledger: Ledger, heard: Hearing) -> None:
    running = next(iter(ledger.state.open_notices("evacuation")), None)
    is_set_phrase, belief = _is_set_phrase(heard.text), heard.beliefs.turn["evacuate"]
    if _is_of_civilians(heard):
        belief *= _DOUBTED
    elif not heard.cue("evacuation") and not wording.WITHDRAWAL.search(heard.text):
        # On the tracker's word alone, "clear all units" would pass for one.
        belief = min(belief, _DOUBTED)
    if running is None:
        if is_set_phrase or belief >= _DOUBTED:
            _order(ledger, heard, 1 if is_set_phrase else belief, None)
    elif not is_set_phrase and _is_over(ledger.state, heard, running):
        ledger.follow_up("evacuation.closed", running, heard.speech_of())
    elif is_set_phrase or heard.cue("evacuation") >= _ORDERED:
        _order(ledger, heard, 1 if is_set_phrase else heard.cue("evacuation"), running)


def _is_of_civilians(heard: Hearing) -> bool:
    """Only a further clause can order the crews out as well."""
    if not wording.CIVILIANS_OUT.search(heard.text):
        return False
    clauses = (c for s in heard.speeches for c in _CLAUSE_END.split(s.without_callsigns))
    is_all = all(wording.CIVILIANS_OUT.search(clause) for clause in clauses if clause.strip())
    return is_all or heard.cue("evacuation") < _ORDERED


def _is_set_phrase(text: str) -> bool:
    return bool(wording.TO_ALL.search(text)) and any(
        "?" not in sentence and not wording.NOT_ORDERED.search(_clause(sentence, order))
        for sentence in phrases.sentences(text)
        for order in wording.EVACUATE.finditer(sentence)
    )


def _clause(sentence: str, order: re.Match[str]) -> str:
    """What comes before the order, and after it up to the next comma, may take it back."""
    return sentence[: order.end()] + sentence[order.end() :].partition(",")[0]


def _order(ledger: Ledger, heard: Hearing, belief: float, running: Notice | None) -> None:
    speech = heard.speech_of("evacuation")
    words = Fields(what=phrases.content(speech), where=phrases.place(speech))
    doubts = ledger.state.open_notices(_POSSIBLE)
    if belief < _ORDERED:
        if not doubts:
            ledger.emit(
                _POSSIBLE, speech, **words | Fields(unit=BROADCAST, confidence=round(belief, 3))
            )
        return
    ledger.emit(
        "evacuation",
        speech,
        **words
        | Fields(
            unit=BROADCAST,
            confidence=heard.calibrated(belief),
            same_as=running.id if running else None,
            units=running.unreported if running else units_at_risk(ledger.state, heard.speaker),
        ),
    )
    for doubt in doubts:
        ledger.clear(doubt, speech)


def _is_over(state: MissionState, heard: Hearing, running: Notice) -> bool:
    """Only a leader's cancelling it ends it while a unit is known to be inside, or in trouble."""
    if running.turn == heard.turn.turn:
        return False
    beliefs, waited_for = heard.beliefs.turn, running.not_out or ()
    if beliefs["called_off"] >= _CALLED_OFF and (heard.leads(state) or not heard.is_speaker_known):
        return True
    if any(
        state.station(unit).inside or state.station(unit).standing("par") == "short"
        for unit in waited_for
    ):
        return False
    if waited_for and not heard.leads(state) and not _is_the_last_out(state, heard, running):
        return False
    has_come_out = any(heard.believed("out", _ORDERED))
    return beliefs["all_out"] + beliefs["called_off"] >= _ALL_OUT or (
        has_come_out and (not waited_for or heard.states(wording.ALL_OUT))
    )


def _is_the_last_out(state: MissionState, heard: Hearing, running: Notice) -> bool:
    """A crew that was inside is out, and no other is at work or has taken up the order."""
    busy = {task.unit for task in state.tasks if task.is_open}
    reports = (
        r for unit, _ in heard.believed("out", _ORDERED) for _, r in state.station(unit).reports
    )
    return any(report.type == "unit.inside" for report in reports) and all(
        unit in (running.unreported or ()) and unit not in busy for unit in running.not_out or ()
    )
