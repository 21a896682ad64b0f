"""The Python API: the embedded engine, with its state in memory."""

import os
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import msgspec

from streamproc.errors import RecordError
from streamproc.mission.board import board
from streamproc.mission.state import MissionState
from streamproc.model.parser import Model
from streamproc.records.base import from_dict
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn
from streamproc.records.state import State
from streamproc.records.turns import (
    DEFAULT_MISSION,
    Control,
    Turn,
    Unit,
    opening_records,
    read_entry,
)
from streamproc.runtime.embedded.engine import Engine
from streamproc.runtime.seen import SeenTable
from streamproc.runtime.stages import Stages, Step
from streamproc.transcripts.roster import read_roster

Input = str | Mapping[str, Any] | Turn | Control

_BATCH = 2048


@dataclass(frozen=True, slots=True)
class Result:
    """What one input gave. `frames` is None for a repeat, a control record or a rejected input.

    With a `failure`, the turn was taken, but a part of the model gave nothing for it.
    """

    frames: ParsedTurn | None = None
    events: tuple[Event, ...] = ()
    error: RecordError | None = None
    failure: RecordError | None = None


class Pipeline:
    """Turns in, frames and events out. Use it from one thread at a time.

    `roster` is a CSV file or a list of units, `alerts` gives seconds by the alert's name, and
    `watch_words` raise an alert of their own; all apply to every mission.
    `model` is a model folder to load under `profile`, or a loaded `Model`.
    `mission` is that of turns which name none.
    """

    def __init__(
        self,
        *,
        roster: str | os.PathLike[str] | Iterable[Unit] = (),
        model: str | os.PathLike[str] | Model | None = None,
        profile: str = "radio",
        mission: str = DEFAULT_MISSION,
        alerts: Mapping[str, float] | None = None,
        watch_words: Iterable[str] = (),
    ) -> None:
        units = read_roster(roster) if isinstance(roster, str | os.PathLike) else _checked(roster)
        self.model = model if isinstance(model, Model) else Model(model, profile=profile)
        # An unnamed database lives in memory while it is small, and is deleted when closed.
        seen_ids = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, seen_ids.close)
        self._engine = Engine(
            Stages(self.model),
            SeenTable(seen_ids),
            opening_records(units, alerts, tuple(watch_words)),
        )
        self._default_mission = mission
        self._inputs = 0

    @property
    def missions(self) -> list[str]:
        return list(self._engine.missions)

    def state(self, mission: str | None = None) -> State:
        """The units, tasks, findings and open matters of a mission, as of its last turn."""
        name = mission or self._default_mission
        known = self._engine.missions.get(name)
        return board(known.mission if known else MissionState(mission=name))

    def process(self, turn: Input) -> Result:
        """Takes a text, a `Turn` or its fields. Raises `RecordError` if it cannot be used."""
        (result,) = self.process_many([turn])
        if result.error:
            raise result.error
        return result

    def process_many(self, turns: Iterable[Input | RecordError]) -> Iterator[Result]:
        """A result for each input, in order; a bad input gives one with `error` set.

        It reads ahead to use every core, so give live turns to `process` instead. The records are
        the same either way.
        """
        if isinstance(turns, str):
            raise TypeError("process_many takes a list of turns; give one text to process")
        entries = map(self._check, turns)
        while batch := list(islice(entries, _BATCH)):
            taken = self._engine.take([e for e in batch if not isinstance(e, RecordError)])
            for entry in batch:
                yield (
                    Result(error=entry)
                    if isinstance(entry, RecordError)
                    else _result(next(taken).step)
                )

    def _check(self, turn: Input | RecordError) -> Turn | Control | RecordError:
        self._inputs += 1
        if isinstance(turn, RecordError):
            return turn
        if isinstance(turn, Turn | Control):
            fields = msgspec.to_builtins(turn)
        elif isinstance(turn, str | Mapping):
            fields = {"text": turn} if isinstance(turn, str) else dict(turn)
        else:
            return RecordError(f"a turn is a text, a dict or a Turn, not {type(turn).__name__}")
        try:
            return read_entry(fields, mission=self._default_mission, id=f"turn:{self._inputs}")
        except RecordError as error:
            return error


def _checked(units: Iterable[Unit]) -> tuple[Unit, ...]:
    return tuple(from_dict(msgspec.to_builtins(unit), Unit) for unit in units)


def _result(step: Step) -> Result:
    frames = step.record if isinstance(step.record, ParsedTurn) else None
    return Result(frames, tuple(step.events), step.error, next(iter(step.failures.values()), None))
