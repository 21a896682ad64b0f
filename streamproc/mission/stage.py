"""The mission stage as a function of its state and one record."""

from streamproc.mission import corrections, cuts, emergencies, matters, readback, reports, timers
from streamproc.mission.decisions import decide
from streamproc.mission.ledger import Ledger
from streamproc.mission.linking import Linker
from streamproc.mission.speech import Speech
from streamproc.mission.state import MissionState
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn, in_radio_profile
from streamproc.records.turns import Close, Control, Correction, Roster, Settings, Tick


def advance(
    state: MissionState, record: ParsedTurn | Control, linker: Linker
) -> tuple[MissionState, list[Event]]:
    """A record that the state has already seen changes nothing."""
    if record.number <= state.number:
        return state, []
    ledger = Ledger(state, record)
    match record:
        case ParsedTurn(noise=None, final=True):
            _hear(ledger, in_radio_profile(record), linker)
        case ParsedTurn(noise=None):
            emergencies.warn_early(ledger, in_radio_profile(record))
        # A tick that a turn has overtaken speaks of a silence that did not happen.
        case Tick() if record.after in (None, state.last_turn):
            ledger.pass_time(record.time)
            timers.raise_due(ledger)
        case Correction():
            corrections.apply(ledger, record)
        case Roster():
            ledger.set(roster={unit.id: unit.role for unit in record.units})
        case Settings():
            ledger.set(times=record.alerts)
        case Close():
            ledger.set(closed=True)
    timers.clear_ended(ledger)
    return ledger.state, ledger.events


def _hear(ledger: Ledger, turn: ParsedTurn, linker: Linker) -> None:
    ledger.pass_time(turn.time)
    timers.raise_due(ledger)
    state, now = ledger.state, ledger.now
    if now is not None and now - (state.heard_at or now) >= timers.feed_silence(state):
        ledger.set(resumed_at=now)
    ledger.set(heard_at=now, last_turn=turn.number)
    if turn.learned:
        matters.rename_units(ledger, turn.learned)
    for utterance in turn.utterances:
        speech = Speech(turn, utterance)
        ledger.begin(speech)
        decisions = cuts.mend_order(ledger, speech, decide(ledger.state, speech, linker))
        for topic in (emergencies, matters, reports, readback):
            topic.record(ledger, speech, decisions)
    emergencies.withdraw_early_warning(ledger, turn)


def freed(state: MissionState) -> MissionState:
    """All that a closed mission needs, once its last state record is out."""
    return MissionState(mission=state.mission, number=state.number, seq=state.seq, closed=True)
