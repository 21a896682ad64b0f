"""Who has command, how each unit stands, and the benchmarks that have been reached."""

from dataclasses import replace

from streamproc.mission.fold import evacuation
from streamproc.mission.fold.items import Transitions, changed, latest, opened, reworded, without
from streamproc.mission.state import MissionState, Notice, Report, Station, Topic
from streamproc.records.events import Event

TOPICS: dict[str, Topic] = {
    "position": "position",
    "status.ready": "status",
    "status.problem": "status",
    "unit.inside": "unit",
    "unit.outside": "unit",
    "par.ok": "par",
    "par.short": "par",
    "air.reported": "air",
    "unit.named": "name",
}
_KEPT_REPORTS = 3


def _report(state: MissionState, event: Event) -> Report:
    return Report(**opened(state, event), type=event.type, count=event.count)


def put_station(state: MissionState, unit: str, station: Station) -> None:
    """The stations stay in the order of their last change."""
    state.stations = state.stations.copy()
    state.stations.pop(unit, None)
    state.stations[unit] = station


def _file(state: MissionState, report: Report) -> None:
    if not report.unit:
        return
    topic, station = TOPICS[report.type], state.station(report.unit)
    alike = sorted(
        [*(entry for entry in station.reports if entry[0] == topic), (topic, report)],
        key=lambda entry: entry[1].seq,
    )
    others = (entry for entry in station.reports if entry[0] != topic)
    put_station(state, report.unit, replace(station, reports=(*others, *alike[-_KEPT_REPORTS:])))


def _take_out(state: MissionState, id_: str) -> Report | None:
    for unit, station in state.stations.items():
        for entry in station.reports:
            if entry[1].id == id_:
                kept = tuple(other for other in station.reports if other is not entry)
                state.stations = state.stations | {unit: replace(station, reports=kept)}
                return entry[1]
    return None


def _stand(state: MissionState, event: Event) -> None:
    _file(state, _report(state, event))


def _name(state: MissionState, event: Event) -> None:
    """A name has one holder: whoever had it before is relieved."""
    for station in state.stations.values():
        for topic, report in station.reports:
            if topic == "name" and (report.what or "").lower() == (event.what or "").lower():
                _take_out(state, report.id)
    _stand(state, event)


def _roll_call(state: MissionState, event: Event) -> None:
    """It asks those who are inside or short. If none is known to be, it asks all who may be."""
    stations = state.stations.items()
    inside = sorted(unit for unit, s in stations if s.inside or s.standing("par") == "short")
    asked = event.units or tuple(inside) or evacuation.units_at_risk(state, event.speaker)
    call = Notice(**opened(state, event), type=event.type, unreported=asked)
    state.roll_calls = latest(state.roll_calls, call, _KEPT_REPORTS)


def _end_roll_call(state: MissionState, event: Event) -> None:
    state.roll_calls = changed(state.roll_calls, event.ref, lambda c: replace(c, ended_by=event.id))


def roll_call_answer(state: MissionState, unit: str) -> Report | None:
    """Everyone has to answer anew. A crew that was short stays so until it says otherwise."""
    report = state.station(unit).latest("par")
    is_old = report and state.roll_calls and report.seq < state.roll_calls[-1].seq
    return None if report and is_old and report.type == "par.ok" else report


def unanswered(state: MissionState, call: Notice) -> tuple[str, ...]:
    reports = ((unit, state.station(unit).latest("par")) for unit in call.unreported or ())
    silent = (unit for unit, report in reports if not report or report.seq < call.seq)
    return () if call.ended_by else tuple(silent)


def _take_command(state: MissionState, event: Event) -> None:
    state.commands = latest(state.commands, _report(state, event), _KEPT_REPORTS)


def _reach(state: MissionState, event: Event) -> None:
    if all(benchmark.what != event.what for benchmark in state.benchmarks):
        state.benchmarks += (_report(state, event),)


def correct(state: MissionState, correction: Event) -> None:
    def corrected(report: Report) -> Report:
        count = report.count if correction.count is None else correction.count
        report = replace(reworded(report, correction), count=count)
        is_renamed_place = correction.what and correction.where is None
        return replace(report, where=correction.what) if is_renamed_place else report

    state.commands = changed(state.commands, correction.ref, corrected)
    if report := _undo_report(state, correction.ref or ""):
        _file(state, report := corrected(report))
        _follow_side(state, report)


def _undo_report(state: MissionState, id_: str) -> Report | None:
    if report := _take_out(state, id_):
        _follow_side(state, report)
    return report


def _follow_side(state: MissionState, report: Report) -> None:
    if TOPICS[report.type] == "unit":
        evacuation.follow_side(state, report.unit)


def undo(state: MissionState, id_: str) -> None:
    _undo_report(state, id_)
    state.commands, state.benchmarks = without(state.commands, id_), without(state.benchmarks, id_)
    state.roll_calls = tuple(
        replace(call, ended_by=None) if call.ended_by == id_ else call
        for call in without(state.roll_calls, id_)
    )


TRANSITIONS: Transitions = {
    **dict.fromkeys(TOPICS, _stand),
    "unit.named": _name,
    "par.requested": _roll_call,
    "par.closed": _end_roll_call,
    "command.taken": _take_command,
    "benchmark": _reach,
}
