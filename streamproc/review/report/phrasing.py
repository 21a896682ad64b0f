"""Words the figures of one report, and keeps those that miss their target for its summary."""

from datetime import datetime

from streamproc.mission.state import Item
from streamproc.records.event_types import BENCHMARK_TITLES, title
from streamproc.records.events import Event
from streamproc.review.report.outline import Cell, Lines, Table, Text
from streamproc.review.report.texts import TEXTS
from streamproc.review.review import Review
from streamproc.review.schedule import seconds_between
from streamproc.review.traffic import Transmission

Moment = Event | Item | Transmission
DASH = "\u2013"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return DASH
    minutes, rest = divmod(round(max(seconds, 0)), 60)
    hours, minutes = divmod(minutes, 60)
    amounts = ((hours, "h"), (minutes, "min"), (0 if hours else rest, "s"))
    return " ".join(f"{amount} {unit}" for amount, unit in amounts if amount) or "0 s"


def percent(share: float | None) -> str:
    return DASH if share is None else f"{share:g}%"


def turn_of(moment: Moment) -> str | None:
    return moment.id if isinstance(moment, Transmission) else moment.turn


def plain(*values: object) -> list[Text]:
    return [Text(str(value)) for value in values if value not in (None, "")]


class Phrasing:
    def __init__(self, review: Review, language: str) -> None:
        self.review, self.is_german = review, language == "de"
        self.misses: list[Lines] = []
        history = review.history
        self._correctors = {
            event.ref: event.by
            for event in history.events
            if event.type == "event.corrected" and event.id not in history.dismissed
        }

    def __call__(self, name: str, *values: object) -> str:
        if name in BENCHMARK_TITLES:
            return BENCHMARK_TITLES[name][self.is_german]
        return TEXTS[name][self.is_german].format(*values)

    def title(self, kind: str) -> str:
        return title(kind, german=self.is_german)

    def table(self, columns: str, widths: tuple[int, ...], rows: list[list[Cell]]) -> Table:
        return Table([plain(column) for column in self(columns).split("|")], widths, rows)

    @staticmethod
    def clock(time: datetime | None) -> str:
        return time.time().isoformat("seconds") if time else ""

    def link(self, moment: Moment) -> Text:
        turn = turn_of(moment)
        return Text(self.clock(moment.time) or (self("turn", turn) if turn else DASH), turn)

    def when(self, moment: Moment | None) -> list[Text]:
        """The link to its transmission, and the person who added or corrected it."""
        if moment is None:
            return [Text(self("not_heard"), tone="quiet")]
        event = (
            None if isinstance(moment, Transmission) else self.review.history.by_id.get(moment.id)
        )
        by = event and (self._correctors.get(event.id) or event.by)
        return [self.link(moment), *([Text(self("by", by), tone="quiet")] if by else [])]

    def after(
        self, since: Moment, moment: Moment | None, name: str | None, subject: str | None
    ) -> Lines:
        if moment is None:
            return self.when(None)
        seconds = seconds_between(since.time, moment.time)
        figure = self.judged(name, seconds, subject, moment) if name else plain(duration(seconds))
        return [*figure, *self.when(moment)]

    def judged(
        self, name: str, value: float | None, subject: str | None, moment: Moment | None
    ) -> list[Text]:
        """A figure, and its target if it misses that. Only closed loops should be high."""
        shown = percent if name in ("closed_loops", "channel_load") else duration
        target = self.review.targets.get(name)
        if (
            value is None
            or not target
            or (value >= target if name == "closed_loops" else value <= target)
        ):
            return [Text(shown(value))]
        missed = self("missed", shown(target))
        lead = ", ".join(filter(None, (subject, self(name))))
        point = Text(f"{lead[:1].upper()}{lead[1:]}: {shown(value)}, {missed}.")
        self.misses.append([point, *([self.link(moment)] if moment else [])])
        return [Text(shown(value), tone="bad", strong=True), Text(missed, tone="bad")]
