"""What one open board is told: the end of one mission, and the emergencies of all."""

import time

import msgspec

from streamproc.records.base import instant, json_object
from streamproc.records.event_types import EVENT_TYPES, Urgency
from streamproc.records.state import Alert, State
from streamproc.runtime.service.base import Service
from streamproc.web.lines import Lines, Transcripts

_BEHIND_S = 3
_EMERGENCIES = [name for name, kind in EVENT_TYPES.items() if kind.urgency == Urgency.EMERGENCY]


class BoardView:
    def __init__(self, service: Service, transcripts: Transcripts, mission: str) -> None:
        self._service, self._transcripts, self._mission = service, transcripts, mission
        self._lines: Lines | None = None
        self._changes = 0
        self._shown: State | None = None
        self._latency_at = 0.0
        self._sounds: dict[tuple[str, str], bool] = {}

    async def news(self) -> bytes:
        """A JSON object with what has changed since the last call."""
        news: dict[str, object] = {}
        service, mission = self._service, self._mission
        lines = await self._transcripts.of(mission) if mission in service.missions() else None
        if self._lines and lines is not self._lines:
            news["erased"] = True
        elif lines and mission in service.missions():
            self._lines = lines
            news = self._of_mission(lines, service.state(mission))
        return msgspec.json.encode(news | {"overview": self._overview()})

    def _of_mission(self, lines: Lines, state: State) -> dict[str, object]:
        news: dict[str, object] = {"now": self._now(state)}
        if lines.changes != self._changes:
            # A board that falls behind skips to the present; older lines load on request.
            changed, has_more = lines.changed_since(self._changes)
            news["radio"] = {"lines": changed, "more": has_more, "channels": list(lines.channels)}
            self._changes = lines.changes
        if state is not self._shown:
            news["state"] = self._shown = state
        return news

    def _now(self, state: State) -> dict[str, object]:
        """The mission's own time, by the server's clock: a tablet's may be wrong."""
        last = self._service.archive.stamps(state.mission)
        if state.closed or (last and not last.arrival):
            return {"seconds": state.time and instant(state.time), "runs": False}
        ahead = 0.0
        if last and last.time and last.arrival:
            ahead = instant(last.time) - instant(last.arrival)
        return {"seconds": time.time() + ahead, "runs": True}

    def _emergencies(self, state: State) -> list[Alert]:
        """A recording's are of the past, and show only on its own board."""
        found = [a for a in state.alerts if a.type in _EMERGENCIES and not state.closed]
        is_elsewhere = found and state.mission != self._mission
        last = self._service.archive.stamps(state.mission) if is_elsewhere else None
        return [] if last and not last.arrival else found

    def _has_sound(self, mission: str, alert: Alert) -> bool:
        """A banner may be of a turn that the board has not loaded."""
        key, archive = (mission, alert.id), self._service.archive
        is_new = key not in self._sounds and alert.turn
        if is_new and (record := archive.latest(mission, "turn", alert.turn)):
            self._sounds[key] = bool((json_object(record).get("meta") or {}).get("audio"))
        return self._sounds.get(key, False)

    def _overview(self) -> dict[str, object]:
        service = self._service
        overview: dict[str, object] = {
            "missions": [
                {
                    "mission": state.mission,
                    "title": state.title,
                    "closed": state.closed,
                    "emergencies": (alerts := self._emergencies(state)),
                    "with_sound": [a.turn for a in alerts if self._has_sound(state.mission, a)],
                }
                for state in map(service.state, service.missions())
            ],
            "behind": bool(service.metrics.stalled(_BEHIND_S)) or not service.metrics.ready,
            "speech": service.metrics.speech.status(),
        }
        if time.monotonic() - self._latency_at >= 1:
            self._latency_at = time.monotonic()
            overview["latency"] = service.metrics.recent.points()
        return overview
