"""The figures of a debrief: each task's course, each unit's closed loops, and the findings."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median

from streamproc.exports.history import History
from streamproc.mission.matters import STATUS_AFTER
from streamproc.mission.state import OPEN_STATUSES
from streamproc.mission.victims import count_victims
from streamproc.records.base import instant
from streamproc.records.events import Event
from streamproc.records.scheme import BROADCAST
from streamproc.records.state import Finding, Victims


def seconds_between(earlier: Event, later: Event | None) -> float | None:
    if later and earlier.time and later.time:
        return max(0, instant(later.time) - instant(earlier.time))
    return None


@dataclass
class Course:
    """A task, with the replies to it."""

    opened: Event
    unit: str | None
    replies: list[Event] = field(default_factory=list)

    @property
    def status(self) -> str:
        reports = [reply for reply in self.replies if reply.type != "task.accepted"]
        return STATUS_AFTER[(reports or self.replies or [self.opened])[-1].type]

    @property
    def acknowledgement(self) -> Event | None:
        """Any answer from the unit closes the loop, a refusal too."""
        return next((r for r in self.replies if r.type != "task.cancelled" and not r.by), None)

    @property
    def end(self) -> Event | None:
        return None if self.status in OPEN_STATUSES else self.replies[-1]


@dataclass(frozen=True)
class Loops:
    orders: int
    closed: int
    done: int
    median_s: float | None
    longest_s: float | None


def loops_of(courses: list[Course]) -> Loops:
    orders = [course for course in courses if course.opened.type == "task.ordered"]
    waits = [seconds_between(order.opened, order.acknowledgement) for order in orders]
    timed = [wait for wait in waits if wait is not None]
    return Loops(
        orders=len(orders),
        closed=sum(order.acknowledgement is not None for order in orders),
        done=sum(order.status == "done" for order in orders),
        median_s=median(timed) if timed else None,
        longest_s=max(timed, default=None),
    )


class Debrief:
    def __init__(self, history: History) -> None:
        self._history = history
        self._period = history.period
        self._places = {turn: place for place, turn in enumerate(history.turns)}
        self.follow_ups = {(e.ref, e.type): e for e in history.standing if e.ref}
        self.courses = _courses(history.standing)
        self.loops = loops_of(self.courses)
        by_unit: dict[str, list[Course]] = defaultdict(list)
        for course in self.courses:
            by_unit[course.unit or "Unknown"].append(course)
        self.by_unit = dict(sorted(by_unit.items()))
        self.unit_loops = {unit: loops_of(courses) for unit, courses in self.by_unit.items()}
        kept = {event.id for event in history.standing}
        first = [event for event in history.standing if event.same_as not in kept]
        urgent = ("mayday", "evacuation", "alert.real_emergency")
        self.emergencies = [event for event in first if event.type in urgent]
        self.findings = [event for event in first if event.type.startswith("finding.")]
        self.finding_numbers = {event.id: number for number, event in enumerate(self.findings, 1)}
        victims = [
            Finding(id=e.id, kind="victim", count=e.count, possibly_same_as=e.possibly_same_as)
            for e in self.findings
            if e.type == "finding.victim"
        ]
        self.victims = count_victims(victims, Victims())

    def percent(self, event: Event | None) -> float:
        """Where an event lies on the timeline: by time, or by turn if there are no times."""
        share = 1.0
        if event and event.time and self._period:
            start, end = map(instant, self._period)
            share = (instant(event.time) - start) / max(end - start, 1)
        elif event and event.turn in self._places:
            share = self._places[event.turn] / max(len(self._places) - 1, 1)
        return round(100 * min(max(share, 0), 1), 2)


def _courses(events: list[Event]) -> list[Course]:
    shares: dict[str | None, list[Course]] = {}
    for event in events:
        if event.type in ("task.ordered", "task.started"):
            shares[event.id] = [Course(event, event.unit)]
        elif event.type.startswith("task.") and (courses := shares.get(event.ref)):
            to_anyone = courses[0].unit in (BROADCAST, None)
            if to_anyone and all(course.unit != event.unit for course in courses):
                courses.append(Course(courses[0].opened, event.unit))
            for course in courses:
                if not to_anyone or event.unit in (course.unit, courses[0].unit):
                    course.replies.append(event)
    # An order to everyone counts for each unit that took it up.
    return [course for courses in shares.values() for course in courses[len(courses) > 1 :]]
