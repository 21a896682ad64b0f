"""What a record changes by itself, whatever it says: the clocks, the roster, who has been heard."""

from copy import copy
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from msgspec import structs

from streamproc.mission.fold import accountability, alerts, evacuation, exchanges, limits, spoken
from streamproc.mission.fold.items import AnyItem
from streamproc.mission.fold.waits import feed_silence
from streamproc.mission.state import Clock, Matter, MissionState, Notice
from streamproc.records.base import instant
from streamproc.records.frames import Amendment, ParsedTurn
from streamproc.records.scheme import BROADCAST
from streamproc.records.turns import Close, Control, Correction, Roster, Settings, Tick

_KEPT_CALL_SIGNS = 3
_Matter = TypeVar("_Matter", bound=Matter)


def is_traffic(turn: ParsedTurn) -> bool:
    return turn.final and not turn.noise and not isinstance(turn, Amendment)


def begin(state: MissionState, record: ParsedTurn | Control) -> MissionState:
    state = copy(state)
    state.number = record.number
    match record:
        case ParsedTurn() if is_traffic(record):
            state.live, state.last_turn = record.arrival is not None, record.number
            state.turns += 1
            _pass_time(state, record)
            if record.learned:
                _rename(state, record.learned)
            spoken.begin(state, record)
        # Noise says nothing, but it has taken its time. So has an amendment.
        case ParsedTurn(final=True):
            _pass_time(state, record)
        case Tick() if record.after in (None, state.last_turn):
            _pass_time(state, record)
        # Of a tick that a turn has overtaken, only the arrival is sure.
        case Tick(arrival=datetime()):
            _advance(state, True, record.arrival)
        case Correction(arrival=datetime()):
            # What a person adds before the first turn has to wait on some clock.
            state.live = state.live or not state.turns
            _pass_time(state, record)
        case Roster():
            state.roster = {unit.id: unit.role for unit in record.units}
            state.roster_names = {unit.id: unit.names for unit in record.units}
            _rename(state, _newly_listed(state))
        case Settings():
            state.times = record.alerts or state.times
            state.settings = structs.replace(state.settings, **record.given | {"alerts": None})
        case Close():
            state.closed = True
    return state


def finish(state: MissionState, record: ParsedTurn | Control | None) -> MissionState:
    state = copy(state)
    if isinstance(record, ParsedTurn) and is_traffic(record):
        _hear(state, record)
    alerts.forget_ended(state)
    limits.drop_settled(state)
    return state


def _set_clock(state: MissionState, live: bool, clock: Clock) -> None:
    state.arrivals, state.recording = (clock, state.recording) if live else (state.arrivals, clock)


def _pass_time(state: MissionState, record: ParsedTurn | Control) -> None:
    live, time = record.arrival is not None, record.arrival or record.time
    if live and isinstance(record, Tick) and record.after is not None:
        # A runtime's own tick must reach its deadline, though the broker's clock may lag.
        time = max(filter(None, (record.arrival, record.time)), key=instant)
    _advance(state, live, time)


def _advance(state: MissionState, live: bool, time: datetime | None) -> None:
    clock = state.clock(live)
    if time and (clock.now is None or instant(time) > clock.now):
        _set_clock(state, live, replace(clock, now=instant(time)))


def _hear(state: MissionState, turn: ParsedTurn) -> None:
    clock = state.clock(state.live)
    if (now := clock.now) is not None:
        has_resumed = now - (clock.heard_at or now) >= feed_silence(state)
        time = turn.time or turn.arrival
        # A recording's late turn does not set its clock back.
        is_current = state.live or (time and instant(time) == now)
        if is_current or clock.shown is None:
            clock = replace(clock, heard_at=now, shown=time)
        _set_clock(state, state.live, replace(clock, resumed_at=now) if has_resumed else clock)
    exchanges.hear(state, turn)
    if turn.speaker:
        evacuation.hear(state, turn.speaker)
        station = replace(
            state.station(turn.speaker),
            role=turn.speaker_role,
            last_heard=turn.time,
            last_turn=turn.turn,
            since=now,
            live=state.live,
        )
        accountability.put_station(state, turn.speaker, station)
    for sign in (sign for utterance in turn.utterances for sign in utterance.callsigns):
        is_known = sign.unit in state.stations and sign.unit != BROADCAST
        station = state.station(sign.unit)
        if (
            is_known
            and not state.roster_names.get(sign.unit)
            and sign.text not in station.call_signs
        ):
            signs = (*station.call_signs[1 - _KEPT_CALL_SIGNS :], sign.text)
            state.stations = state.stations | {sign.unit: replace(station, call_signs=signs)}


def _newly_listed(state: MissionState) -> dict[str, str]:
    """The names that have stood for themselves, and that the roster now gives to one unit."""
    owners: dict[str, list[str]] = {}
    for unit, names in state.roster_names.items():
        for name in {name.casefold() for name in names}:
            owners.setdefault(name, []).append(unit)
    heard = {*state.stations, *(task.unit or "" for task in state.tasks)} - state.roster.keys()
    return {n: units[0] for n in sorted(heard) if len(units := owners.get(n.casefold(), [])) == 1}


def _rename(state: MissionState, names: dict[str, str]) -> None:
    """Moves all that was kept under a name or a voice to the unit that turned out to own it."""

    def each(units: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return units and tuple(sorted({names.get(unit, unit) for unit in units}))

    def moved(items: tuple[AnyItem, ...]) -> tuple[AnyItem, ...]:
        return tuple([replace(i, unit=names[i.unit]) if i.unit in names else i for i in items])

    def matters(items: tuple[_Matter, ...]) -> tuple[_Matter, ...]:
        return moved(
            tuple([replace(m, opener=names[m.opener]) if m.opener in names else m for m in items])
        )

    def rolls(notices: tuple[Notice, ...]) -> tuple[Notice, ...]:
        return tuple(
            replace(n, unreported=each(n.unreported), not_out=each(n.not_out))
            if n.unreported or n.not_out
            else n
            for n in moved(notices)
        )

    state.calls, state.questions = matters(state.calls), matters(state.questions)
    state.tasks = matters(state.tasks)
    state.findings, state.requests = moved(state.findings), moved(state.requests)
    state.emergencies, state.alerts = rolls(state.emergencies), rolls(state.alerts)
    state.commands, state.timed = moved(state.commands), rolls(state.timed)
    state.repeats, state.spoken = moved(state.repeats), moved(state.spoken)
    state.roll_calls = rolls(state.roll_calls)
    for old, new in names.items():
        if old in state.stations and old != new:
            both = (*state.station(new).reports, *state.stations[old].reports)
            reports = [(topic, replace(report, unit=new)) for topic, report in both]
            reports.sort(key=lambda entry: entry[1].seq)
            station = replace(state.stations[old], reports=tuple(reports))
            state.stations = {u: s for u, s in state.stations.items() if u != old} | {new: station}
