"""A mission's review: its plan against its traffic, and its measures."""

from collections.abc import Callable
from datetime import datetime
from functools import cache, cached_property

from streamproc.exports.history import History
from streamproc.model.parser import Model
from streamproc.records.plans import PlanRow
from streamproc.review.actors import Actors
from streamproc.review.assessments import assessed, assessments
from streamproc.review.likeness import Encoder
from streamproc.review.matching import Match, match
from streamproc.review.measures import Measures
from streamproc.review.schedule import seconds_between, slots
from streamproc.review.search import Search
from streamproc.review.targets import Targets, read_targets
from streamproc.review.traffic import transmissions

_LONG_BEFORE_S = 900


class Reviewer:
    """What all reviews share. `model` is called once, when the first plan is matched.

    A `plan` takes the place of a mission's own.
    """

    def __init__(
        self,
        model: Callable[[], Model] = Model,
        targets: Targets | None = None,
        plan: tuple[PlanRow, ...] = (),
    ) -> None:
        self.encoder = Encoder(cache(model))
        self.targets = read_targets() if targets is None else targets
        self.plan = plan


class Review:
    def __init__(self, history: History, reviewer: Reviewer) -> None:
        self.history, self.targets, self._encoder = history, reviewer.targets, reviewer.encoder
        self._rows = reviewer.plan or (history.plans[-1][1].rows if history.plans else ())
        self.traffic = transmissions(history)
        period = history.period
        self.start: datetime | None = period[0] if period else None
        self.end: datetime | None = period[1] if period else None
        self._assessments = assessments(history, self._rows)
        self.notes = [said for said in self._assessments if said.event.note]

    @cached_property
    def measures(self) -> Measures:
        return Measures(self.history, self.traffic)

    def searches(self) -> list[Search]:
        actors = Actors(self.history.state, self.traffic)
        placed = zip(self._rows, slots(self._rows, self.start), strict=True)
        return [Search(row, slot, self.traffic, actors, self._encoder) for row, slot in placed]

    @cached_property
    def plan(self) -> list[Match]:
        found = match(self.searches()) if self._rows else []
        return [assessed(one, self._assessments, self.traffic) for one in found]

    @property
    def is_off_schedule(self) -> bool:
        """Whether the plan's times miss the mission altogether, as with another time zone."""
        times = [found.slot.opens for found in self.plan if found.slot.opens]
        return bool(times) and (
            all((seconds_between(self.end, time) or 0) > 0 for time in times)
            or all((seconds_between(time, self.start) or 0) > _LONG_BEFORE_S for time in times)
        )
