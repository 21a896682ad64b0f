"""The last two minutes of latency, for the board's chart."""

import time
from collections import defaultdict
from statistics import median

WINDOW_S = 120
_MAX_SAMPLES = 200


class RecentLatency:
    def __init__(self) -> None:
        self._seconds: dict[int, dict[str, list[float]]] = {}

    def add(self, series: str, seconds: float) -> None:
        now = int(time.monotonic())
        if now not in self._seconds:
            self._seconds = {t: s for t, s in self._seconds.items() if t > now - WINDOW_S}
            self._seconds[now] = defaultdict(list)
        if len(samples := self._seconds[now][series]) < _MAX_SAMPLES:
            samples.append(seconds)

    def points(self) -> list[dict[str, float]]:
        """For each second with traffic: how long ago it was, and each series' median in ms."""
        now = int(time.monotonic())
        return [
            {"ago_s": now - second}
            | {name: round(1000 * median(s), 2) for name, s in series.items()}
            for second, series in self._seconds.items()
            if second > now - WINDOW_S
        ]
