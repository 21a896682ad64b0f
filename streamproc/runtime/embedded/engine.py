"""Takes entries through all three stages, with one encoder pass a turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from streamproc.dialogue.state import DialogueState
from streamproc.mission.state import MissionState
from streamproc.records.turns import Control, Turn
from streamproc.runtime.seen import SeenIds
from streamproc.runtime.stages import Stages, Step, text_of


@dataclass(frozen=True, slots=True)
class Mission:
    mission: MissionState
    dialogue: DialogueState = field(default_factory=DialogueState)


class Taken(NamedTuple):
    """`opening` holds the records that began the mission, if this entry was its first."""

    entry: Turn | Control
    step: Step
    opening: Sequence["Taken"] = ()


class Engine:
    """`opening` records, such as a roster, begin each new mission."""

    def __init__(self, stages: Stages, seen: SeenIds, opening: Sequence[Control]) -> None:
        self.missions: dict[str, Mission] = {}
        self._stages = stages
        self._seen = seen
        self._opening = opening

    def read(self, entries: Sequence[Turn | Control]) -> Iterator[Step]:
        return self._stages.read(list(map(text_of, entries)))

    def take(
        self, entries: Sequence[Turn | Control], steps: Iterator[Step] | None = None
    ) -> Iterator[Taken]:
        """`steps` come from `read`, for a caller that takes a long list a part at a time."""
        stages = self._stages
        for entry, step in zip(entries, steps or self.read(entries), strict=True):
            name = entry.mission
            opening = [] if name in self.missions else self._open(name)
            known = self.missions[name]
            heard = stages.dialogue(step, entry, known.dialogue, self._seen)
            stages.frames(step)
            self.missions[name] = Mission(stages.mission(step, known.mission), heard)
            yield Taken(entry, step, opening)

    def _open(self, name: str) -> list[Taken]:
        self.missions[name] = Mission(MissionState(mission=name))
        return list(self.take([replace(control, mission=name) for control in self._opening]))
