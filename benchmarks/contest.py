"""What every contender of `side_by_side.py` is given, and what it reports."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Load:
    """Lists of turns. `rates` are those at which the small and the large ones are sent."""

    warm_up: list
    small: list
    large: list
    backlog: list
    rates: tuple[float, float] = (50, 10)

    def latencies(self, measure):
        return [measure(self.small, self.rates[0]), measure(self.large, self.rates[1])]


@dataclass
class Sample:
    """In seconds. `latencies` holds those of the small turns, and of the large ones."""

    start_up: float
    latencies: list[list[float]]
    backlog: float | None
    megabytes: float


@dataclass
class Work:
    """A contender that is a library. What `prepare` does to a list of turns is not timed."""

    one: Callable
    many: Callable | None = None
    prepare: Callable = list


def resident_megabytes(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1e3
