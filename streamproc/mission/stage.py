"""The mission stage as a function of its state and one record."""

from msgspec.structs import replace

from streamproc.mission.decisions import decide
from streamproc.mission.ledger import Ledger
from streamproc.mission.linking import Linker
from streamproc.mission.speech import Speech
from streamproc.mission.state import MissionState
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn
from streamproc.records.turns import Close, Control


def advance(
    state: MissionState, record: ParsedTurn | Control, linker: Linker
) -> tuple[MissionState, list[Event]]:
    """A record that the state has already seen changes nothing."""
    if record.number <= state.number:
        return state, []
    if isinstance(record, Control) or not record.final:
        return replace(state, number=record.number, closed=isinstance(record, Close)), []
    ledger = Ledger(state, record)
    for utterance in record.utterances:
        speech = Speech(record, utterance)
        ledger.begin_utterance()
        ledger.record(speech, decide(ledger.state, speech, linker))
    return ledger.state, ledger.events


def freed(state: MissionState) -> MissionState:
    """All that a closed mission needs, once its last state record is out."""
    return MissionState(mission=state.mission, number=state.number, seq=state.seq, closed=True)
