"""The mission stage as a function of its state and one record: interpret, and fold."""

from collections.abc import Iterable, Sequence

from streamproc.mission import amendments, corrections, timers, watch_words
from streamproc.mission.fold import begin, finish, fold
from streamproc.mission.fold.limits import LIMITS, MAX_STATIONS, crowded_out
from streamproc.mission.fold.records import is_traffic
from streamproc.mission.interpret.early_warning import warn_early
from streamproc.mission.interpret.scene import Recall
from streamproc.mission.interpret.tracker import Tracks
from streamproc.mission.interpret.turn import Listener
from streamproc.mission.ledger import Ledger
from streamproc.mission.log import in_order
from streamproc.mission.state import MissionState
from streamproc.records.events import Event
from streamproc.records.frames import Amendment, ParsedTurn, in_radio_profile
from streamproc.records.turns import Control, Correction, Tick


def advance(
    state: MissionState,
    record: ParsedTurn | Control,
    tracker: Tracks | None,
    vectors: bytes | None = None,
) -> tuple[MissionState, list[Event]]:
    """A record that the state has already seen changes nothing.

    `vectors` are what the tracker had a turn carry. Without them it encodes the turn again.
    """
    if record.number <= state.number:
        return state, []
    ledger, recall = Ledger(state, record), state.recall
    match record:
        case Amendment():
            recall = amendments.apply(ledger, record, tracker, vectors)
        case ParsedTurn() if is_traffic(record):
            timers.raise_due(ledger)
            listener = Listener(ledger.state, in_radio_profile(record), tracker, vectors)
            listener.interpret(ledger)
            watch_words.raise_heard(ledger, record)
            recall = listener.remember(ledger.state, ledger.events)
        case ParsedTurn(noise=None):
            warn_early(ledger, in_radio_profile(record))
        case ParsedTurn(final=True) | Tick():
            timers.raise_due(ledger)
        case Correction():
            corrections.apply(ledger, record)
    _make_room(ledger)
    state = _finished(ledger.state, record, recall)
    timers.clear_ended(ledger, state)
    if ledger.state.seq != state.seq:
        state = _finished(ledger.state, record, recall)
    return state, ledger.events


def restore(
    state: MissionState,
    records: Iterable[ParsedTurn | Control],
    events: Sequence[Event],
    tracker: Tracks | None,
) -> MissionState:
    """Brings a state past records whose events are stored. Those stand, whatever the tracker."""
    news = (record for record in records if record.number > state.number)
    for record, own in in_order(list(news), [event for event in events if event.seq > state.seq]):
        recall, listener = state.recall, None
        state = begin(state, record) if record else state
        if isinstance(record, Amendment):
            recall = amendments.restored_recall(state, record, own, tracker)
        if isinstance(record, ParsedTurn) and is_traffic(record):
            listener = Listener(state, in_radio_profile(record), tracker, None)
        for event in own:
            state = fold(state, event)
        state = _finished(state, record, listener.remember(state, own) if listener else recall)
    return state


def _finished(
    state: MissionState, record: ParsedTurn | Control | None, recall: Recall
) -> MissionState:
    """What the tracker recalls rides along with the state, and is no part of the situation."""
    state = finish(state, record)
    state.recall = recall
    return state


def _make_room(ledger: Ledger) -> None:
    for name, item in list(crowded_out(ledger.state)):
        ledger.follow_up("alert.matter_dropped", item, note=f"over {LIMITS[name]} {name}")
    if len(ledger.state.stations) >= MAX_STATIONS:
        stations = ledger.state.stations
        for unit in sorted(stations, key=lambda u: bool(stations[u].inside))[: 1 - MAX_STATIONS]:
            ledger.emit("alert.matter_dropped", unit=unit, note=f"over {MAX_STATIONS} units")


def freed(state: MissionState) -> MissionState:
    """All that a closed mission needs, once its last state record is out."""
    return MissionState(mission=state.mission, number=state.number, seq=state.seq, closed=True)
