"""Scores the state after each transmission against the true situation; see docs/incidents.md."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

from streamproc.mission.state import OPEN_STATUSES
from streamproc.model.parser import Model
from streamproc.model.tracking import COLOURS
from streamproc.records.events import Event
from streamproc.records.state import State
from streamproc.records.turns import Roster, Turn
from streamproc.runtime.embedded import Pipeline
from streamproc.training.data.incidents.situation import Incident, Situation, Step
from streamproc.training.scoring.utterances import Counts

_ALARMS = ("mayday", "alert.possible_mayday", "alert.real_emergency", "alert.par_short")
_ECHO_TURNS = 5
_DAY = date(2000, 1, 1)
_Order = tuple[str | None, int]


@dataclass(frozen=True)
class _Shown:
    """The product's picture. Its orders are named by the steps that gave them."""

    situation: Situation = field(default_factory=Situation)
    not_out: frozenset[str] = frozenset()
    alarm: bool = False
    low_air: bool = False


@dataclass
class SituationScores:
    """A share is counted as an F1 with one answer for each check."""

    counts: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    false_outs: int = 0
    mistakes: list[str] = field(default_factory=list)

    def figures(self) -> dict[str, float]:
        scored = {name: c.f1 for name, c in sorted(self.counts.items()) if c.gold + c.found}
        return scored | {"false_outs": self.false_outs}

    def check(self, step: Step, name: str, wanted: object, got: object) -> None:
        self.counts[name].add([got], [wanted])
        self.note(step, name, wanted, got)

    def note(self, step: Step, name: str, wanted: object, got: object) -> None:
        if wanted != got:
            self.mistakes.append(f"{step.place} {name}: wanted {wanted}, got {got} | {step.text}")


def score_situations(
    model: Model, incidents: Sequence[Incident], *, speakers: bool, bare: bool
) -> SituationScores:
    scores, pipeline = SituationScores(), Pipeline(model=model)
    for number, incident in enumerate(incidents):
        known = len(scores.mistakes)
        was, had, quiet = Situation(), _Shown(), _ECHO_TURNS
        shown = _play(pipeline, str(number), incident, speakers=speakers, bare=bare)
        for step, got in zip(incident.steps, shown, strict=True):
            _score_orders(scores, step, was, had.situation, got.situation)
            _score_changes(scores, step, was, had.situation, got.situation)
            _score_safety(scores, step, had, got, is_echo=quiet < _ECHO_TURNS)
            was, had = step.situation, got
            quiet = 0 if step.states("mayday", "alarm") else quiet + 1
        scores.counts["flawless"].add([len(scores.mistakes)], [known])
    return scores


def _play(
    pipeline: Pipeline, mission: str, incident: Incident, *, speakers: bool, bare: bool
) -> Iterator[_Shown]:
    pipeline.process(Roster(mission=mission, units=incident.units))
    now = datetime.combine(_DAY, datetime.min.time(), UTC)
    ordered: set[str] = set()
    for number, step in enumerate(incident.steps):
        if step.clock:
            # A clock that goes back has passed midnight.
            now += (datetime.combine(_DAY, step.clock, UTC) - now) % timedelta(days=1)
        text = " ".join(re.sub("[.,;:!?]", " ", step.text.lower()).split()) if bare else step.text
        speaker = step.speaker if speakers else None
        turn = Turn(
            mission=mission,
            id=str(number),
            time=now,
            channel=step.channel,
            speaker=speaker,
            text=text,
        )
        events = pipeline.process(turn).events
        ordered |= {event.id for event in events if event.type == "task.ordered"}
        yield _shown(pipeline.state(mission), events, ordered)


def _shown(state: State, events: Sequence[Event], ordered: set[str]) -> _Shown:
    tasks = [task for task in state.tasks if task.id in ordered and task.status in OPEN_STATUSES]
    evacuations = [alert for alert in state.alerts if alert.type == "evacuation"]
    situation = Situation(
        orders={(task.unit, task.id): int(task.turn or 0) for task in tasks},
        acknowledged=frozenset((task.unit, task.id) for task in tasks if task.status != "ordered"),
        victims=(state.victims.at_least, state.victims.at_most),
        triage=tuple(getattr(state.victims, colour) for colour in COLOURS),
        maydays=frozenset(alert.unit for alert in state.alerts if alert.type == "mayday"),
        evacuation=bool(evacuations),
        inside={unit.unit: unit.inside for unit in state.units if unit.inside is not None},
        par={unit.unit: unit.par for unit in state.units if unit.par},
        air={unit.unit: unit.air for unit in state.units if unit.air is not None},
        command=state.command,
        benchmarks=frozenset(benchmark.name for benchmark in state.benchmarks),
    )
    raised = {event.type for event in events if not event.same_as}
    not_out = frozenset(unit for alert in evacuations for unit in alert.not_out or ())
    return _Shown(situation, not_out, not raised.isdisjoint(_ALARMS), "alert.low_air" in raised)


def _open(situation: Situation) -> set[_Order]:
    return {(unit, step) for (unit, _), step in situation.orders.items()}


def _acknowledged(situation: Situation) -> set[_Order]:
    return {(task[0], situation.orders[task]) for task in situation.acknowledged}


def _score_orders(
    scores: SituationScores, step: Step, was: Situation, had: Situation, got: Situation
) -> None:
    """Acks and ends count only on orders that were found."""
    now = step.situation
    scores.counts["open_tasks"].add(_open(got), _open(now))
    before, still = _open(was) & _open(had), _open(now) & _open(got)
    changes = {
        "orders": [_open(new) - _open(old) for old, new in ((was, now), (had, got))],
        "ends": [before - _open(new) for new in (now, got)],
        "acks": [still & _acknowledged(b) - _acknowledged(a) for a, b in ((was, now), (had, got))],
    }
    for name, (wanted, found) in changes.items():
        scores.counts[name].add(found, wanted)
        scores.note(step, name, sorted(wanted, key=str), sorted(found, key=str))


def _score_changes(
    scores: SituationScores, step: Step, was: Situation, had: Situation, got: Situation
) -> None:
    now = step.situation
    for name in ("triage", "maydays", "evacuation", "command"):
        wanted, found = getattr(now, name), getattr(got, name)
        if wanted != getattr(was, name) or found != getattr(had, name):
            scores.check(step, name, wanted, found)
    reached = sorted(now.benchmarks - was.benchmarks), sorted(got.benchmarks - had.benchmarks)
    if any(reached):
        scores.check(step, "benchmarks", *map(tuple, reached))
    if any(moves := (got.victims != had.victims, now.victims != was.victims)):
        (least, most), (low, high) = now.victims, got.victims
        is_inside = least <= low and high <= most
        scores.check(step, "victims", now.victims, now.victims if is_inside else got.victims)
        scores.counts["victims_in_range"].add([low <= most and least <= high], [True])
        scores.counts["victim_reports"].add(*([True] * moved for moved in moves))
    for fact in step.states("in", "out", "par", "air"):
        name = "inside" if fact.verb in ("in", "out") else fact.verb
        wanted, found = (getattr(situation, name).get(fact.unit) for situation in (now, got))
        scores.check(step, name, (fact.unit, wanted), (fact.unit, found))


def _score_safety(
    scores: SituationScores, step: Step, had: _Shown, got: _Shown, *, is_echo: bool
) -> None:
    now, is_alarm = step.situation, bool(step.states("mayday", "alarm"))
    if is_alarm:
        scores.check(step, "alarms_raised", True, got.alarm or got.low_air)
    if got.alarm and (is_alarm or not (is_echo or now.maydays)):
        scores.check(step, "alarms_true", is_alarm, True)
    if now.evacuation and (had.situation.evacuation or got.situation.evacuation):
        inside = {unit for unit, is_inside in now.inside.items() if is_inside}
        awaited = inside & had.not_out if had.situation.evacuation else inside
        lost = sorted(map(str, awaited - got.not_out))
        scores.false_outs += len(lost)
        scores.note(step, "false_outs", [], lost)
