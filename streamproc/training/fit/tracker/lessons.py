"""Turns an incident into the tracker's inputs and wanted outputs, a lesson for each transmission.

The tracker is shown the true state, with slips like its own, so that it learns to live with them.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from numpy.typing import NDArray

from streamproc.language.wording import PEOPLE
from streamproc.mission.interpret.inputs import Layout, lay_out
from streamproc.mission.interpret.said import MAX_WORDS, Wording
from streamproc.mission.interpret.scene import Earlier, Order, Party, Scene, Trace
from streamproc.mission.interpret.traces import count_weights, span_weights
from streamproc.model import tracking
from streamproc.model.pieces import Pieces, Vocabulary
from streamproc.model.tracking import ORDER_FACTS, POINTERS, TURN_FACTS, UNIT_FACTS, Count
from streamproc.training.data.incidents.situation import Fact, Incident, Situation, Step, Task
from streamproc.training.fit.tracker.counting import Way, is_open, triage_ways, victim_ways

UNKNOWN = -1
_NO_SPEAKERS, _NO_ROLES, _WITH_SLIPS = 0.2, 0.1, 0.5
_SLIP = 0.12
# A turn with no speaker is remembered under the one that the tracker took it for.
_GUESSED_SPEAKER = 0.75
_TOTAL_WORDS = 3
_RECENT = 16


@dataclass(slots=True)
class Lesson:
    """`facts` has a row for each slot. `pointers` lists (slot, pointer, the right words).

    A trace's vector is its row in the table of traces. `writes` gives the weights of the words for
    the rows that this turn fills. `ways` is None where the count is not labelled, and empty where
    it changes in a way that is not known.
    """

    pieces: Pieces
    layout: Layout
    facts: NDArray[np.int8]
    quantities: list[int]
    pointers: list[tuple[int, int, list[int]]] = field(default_factory=list)
    ways: list[Way] | None = None
    triage: list[list[int]] = field(default_factory=list)
    writes: dict[int, NDArray[np.float32]] = field(default_factory=dict)


def trace_row(trace: Trace | None) -> int:
    """Row 0 is for no vector."""
    return int.from_bytes(trace.vector) if trace else 0


class Course:
    """The lessons of one epoch share the table of traces."""

    def __init__(self, vocabulary: Vocabulary, rng: random.Random) -> None:
        self.vocabulary, self.rng = vocabulary, rng
        self.rows = count(1)

    def lessons(self, incident: Incident) -> list[Lesson]:
        return list(_Listener(self, incident).lessons())


class _Listener:
    def __init__(self, course: Course, incident: Incident) -> None:
        self._course, self._steps, rng = course, incident.steps, course.rng
        self._hides_speakers = rng.random() < _NO_SPEAKERS
        self._slip = _SLIP * (rng.random() < _WITH_SLIPS)
        has_roles = rng.random() > _NO_ROLES
        parties = {
            u.id: Party(u.id, u.role if has_roles else None, u.names) for u in incident.units
        }
        self._scene = Scene(parties)
        self._orders: dict[Task, Order] = {}
        self._is_summed = False

    def _slips(self, share: float = 1) -> bool:
        return self._course.rng.random() < self._slip * share

    def lessons(self) -> Iterator[Lesson]:
        was = Situation()
        for step in self._steps:
            if 0 < len(step.words) <= MAX_WORDS:
                self._set_scene(step, was)
                said = Wording(step.words, self._scene)
                lesson = self._lesson(step, was, said)
                self._remember(step, said, lesson)
                yield lesson
            was = step.situation

    def _set_scene(self, step: Step, was: Situation) -> None:
        scene = self._scene
        scene.speaker = None if self._hides_speakers else step.speaker
        scene.channel, scene.orders = step.channel, list(self._orders.values())
        scene.evacuation, scene.mayday = was.evacuation, bool(was.maydays)
        error = self._course.rng.choice((-1, 1, 2)) if was.victims[0] > 1 and self._slips(2) else 0
        scene.uncounted = is_open(was.victims)
        scene.at_least = was.victims[0] + error
        scene.at_most = scene.at_least + 1 if scene.uncounted else was.victims[1] + error
        # A doubt of the tracker's own, which the words may or may not settle.
        scene.at_most += bool(scene.at_least) and self._slips()
        scene.triage = was.triage
        for unit, party in scene.parties.items():
            party.in_mayday, party.is_short = unit in was.maydays, was.par.get(unit) == "short"

    def _lesson(self, step: Step, was: Situation, said: Wording) -> Lesson:
        layout = lay_out(said, self._scene)
        facts = np.full((len(layout.traces), tracking.ORDER.stop), UNKNOWN, np.int8)

        def row(names: tuple[str, ...], wanted: dict[str, bool | None]) -> list[int]:
            return [
                int(value)
                if (value := wanted[name]) is not None
                and (step.labelled is None or name in step.labelled or (value and name == "end"))
                else UNKNOWN
                for name in names
            ]

        facts[0, tracking.TURN] = row(TURN_FACTS, _turn_facts(step, was))
        for slot, unit in enumerate(layout.units, 1):
            facts[slot, tracking.UNIT] = row(UNIT_FACTS, _unit_facts(step, was, unit))
        tasks = list(self._orders)
        for slot, place in enumerate(layout.orders, 1 + len(layout.units)):
            facts[slot, tracking.ORDER] = row(ORDER_FACTS, _order_facts(step, was, tasks[place]))
        pieces = self._course.vocabulary.encode(step.words)
        lesson = Lesson(pieces, layout, facts, list(said.quantities))
        lesson.pointers = list(_pointers(step, layout.units, said))
        now = step.situation
        if step.labelled is None or "victims" in step.labelled:
            lesson.ways = self._ways(step, was, said)
            lesson.triage = [
                triage_ways(*totals, now.victims[0] - sum(now.triage), said.quantities)
                for totals in zip(was.triage, now.triage, strict=True)
            ]
        elif "count" in step.labelled:
            lesson.ways = [Way(Count.KEEP)] * (now.victims == was.victims)
        return lesson

    def _ways(self, step: Step, was: Situation, said: Wording) -> list[Way]:
        now = step.situation.victims
        if now != was.victims:
            self._is_summed = was.victims[1] > 0
            span = step.states("victims")[-1].span
            return victim_ways(was.victims, now, said.quantities, span)
        # A total that is said again changes no label, and is what mends a wrong count.
        restated = [
            Way(Count.SET, 0, (word,))
            for word, value in said.quantities.items()
            if (value, value) == now
            and value > 1
            and PEOPLE.search(" ".join(said.folded[max(word - 1, 0) : word + _TOTAL_WORDS]))
        ]
        is_total = restated and self._is_summed and now[0] > 2
        return restated if is_total else [Way(Count.KEEP), *restated]

    def _trace(self, lesson: Lesson, weights: NDArray[np.float32], stems: frozenset[str]) -> Trace:
        if self._slips(0.3):
            return Trace(stems=stems)
        row = next(self._course.rows)
        lesson.writes[row] = weights
        return Trace(row.to_bytes(4), stems)

    def _remember(self, step: Step, said: Wording, lesson: Lesson) -> None:
        scene, words = self._scene, len(step.words)
        is_known = not self._hides_speakers or self._course.rng.random() < _GUESSED_SPEAKER
        speaker = step.speaker if is_known else None
        for fact in step.facts:
            self._apply(fact, step, said, lesson, speaker)
        for order in self._orders.values():
            order.age += 1
        counted = step.states("victims", "triage")
        turn = Earlier(
            trace=self._trace(lesson, span_weights(words, None), said.all_stems),
            speaker=speaker,
            channel=step.channel,
            named=said.named,
            ordered=frozenset(fact.unit for fact in step.states("order") if fact.unit),
            traits=said.traits,
            counted=bool(counted),
            alarmed=bool(step.states("mayday", "alarm", "evacuate")),
        )
        scene.recent = [*scene.recent[-_RECENT:], turn]
        if counted:
            span = next((fact.span for fact in counted if fact.span), None)
            trace = self._trace(lesson, count_weights(words, span), turn.trace.stems)
            scene.counts = [*scene.counts, turn.as_count(trace)]

    def _apply(
        self, fact: Fact, step: Step, said: Wording, lesson: Lesson, speaker: str | None
    ) -> None:
        task, party = (fact.unit, fact.name), self._scene.parties.get(fact.unit or "")
        first, last = fact.span or (0, len(step.words) - 1)
        match fact.verb:
            case "order" if not self._slips(0.3):
                for old in [t for t in self._orders if t not in step.situation.orders]:
                    if old[0] == fact.unit:
                        del self._orders[old]
                weights = span_weights(len(step.words), fact.span)
                trace = self._trace(lesson, weights, said.stems_in(first, last + 1))
                self._orders[task] = Order(fact.unit, speaker, False, 0, trace)
            case "ack" if task in self._orders and not self._slips():
                self._orders[task].acknowledged = True
            case "end" if not self._slips():
                self._orders.pop(task, None)
            case "in" | "out" if party and not self._slips():
                party.inside = fact.verb == "in"
            case "name" if party and fact.span and not self._slips():
                party.given_names += (" ".join(step.words[first : last + 1]),)
            case "command" if not self._slips():
                self._scene.command = fact.unit


def _turn_facts(step: Step, was: Situation) -> dict[str, bool | None]:
    """None is for what is labelled only at its first mention, and has been mentioned."""
    now = step.situation
    ends = was.evacuation and not now.evacuation
    benchmarks = {
        name: None if name in was.benchmarks else name in now.benchmarks
        for name in tracking.BENCHMARKS
    }
    calls_again = step.speaker in was.maydays and not step.states("mayday")
    return benchmarks | {
        "order": bool(step.states("order")),
        "mayday": None if calls_again else bool(step.states("mayday")),
        "alarm": None if calls_again else bool(step.states("mayday", "alarm")),
        "evacuate": None if was.evacuation else now.evacuation,
        "all_out": ends and not any(now.inside.values()),
        "called_off": ends and any(now.inside.values()),
    }


def _unit_facts(step: Step, was: Situation, unit: str) -> dict[str, bool | None]:
    own = {(fact.verb, fact.name) for fact in step.facts if fact.unit == unit}
    verbs = {verb for verb, _ in own}
    is_old = {
        "in": was.inside.get(unit) is True,
        "out": was.inside.get(unit) is False,
        "command": was.command == unit and not step.states("command"),
        "mayday": unit in was.maydays and unit == step.speaker,
        "order": any(fact.unit is None for fact in step.states("order")),
    }
    return {name: name in verbs or (None if is_old.get(name) else False) for name in UNIT_FACTS} | {
        "par_ok": ("par", "ok") in own,
        "par_short": ("par", "short") in own,
        "mayday_over": "mayday-over" in verbs,
        "speaks": step.speaker == unit if step.speaker else None,
    }


def _order_facts(step: Step, was: Situation, task: Task) -> dict[str, bool | None]:
    verbs = {fact.verb for fact in step.facts if (fact.unit, fact.name) == task}
    wanted: dict[str, bool | None] = {name: name in verbs for name in ORDER_FACTS}
    is_theirs = task[0] == step.speaker
    if task not in was.orders:
        # Its end was missed. The unit's next order is the chance to mend that.
        moved = any(fact.unit == task[0] for fact in step.states("order"))
        return dict.fromkeys(ORDER_FACTS, None) | {"end": moved or None}
    if "end" in verbs or (task in was.acknowledged and is_theirs):
        wanted["ack"] = None
    if step.labelled is None:
        # An incident does not say what kind of report it is.
        wanted |= dict.fromkeys(tracking.REPORTS[:2] * (is_theirs or "ack" in verbs))
        wanted |= dict.fromkeys(tracking.REPORTS[2:] * ("end" in verbs))
    return wanted


def _pointers(step: Step, units: list[str], said: Wording) -> Iterator[tuple[int, int, list[int]]]:
    for fact in step.facts:
        if fact.verb != "victims" and fact.unit not in units:
            continue
        slot = 1 + units.index(fact.unit) if fact.unit else 0
        if fact.span and fact.verb in ("order", "victims", "name"):
            start = POINTERS.index("name_start" if fact.verb == "name" else "start")
            yield from ((slot, start + side, [word]) for side, word in enumerate(fact.span))
        elif fact.verb == "air":
            words = [w for w, value in said.quantities.items() if value == fact.numbers[0]]
            yield slot, POINTERS.index("air"), words
