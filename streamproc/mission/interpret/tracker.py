"""The learned tracker: from a stretch of a turn and its scene to beliefs."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from streamproc.mission.interpret.beliefs import Beliefs, read_beliefs
from streamproc.mission.interpret.inputs import lay_out
from streamproc.mission.interpret.said import Wording
from streamproc.mission.interpret.scene import Scene
from streamproc.model.calibration import read_calibration
from streamproc.model.decoding import Scores
from streamproc.model.parser import Model, Text
from streamproc.model.passage import Passage
from streamproc.model.vectors import packed, unpacked

# The vectors of a longer turn would not fit into a Kafka record beside it.
_MAX_CARRIED_WORDS = 512


class Tracks(Protocol):
    """What the mission stage needs of a tracker. `name` says whose vectors it understands."""

    name: str

    def vectors(self, text: str, carried: bytes | None) -> Scores: ...
    def believe(self, said: Wording, vectors: Scores, scene: Scene) -> Beliefs: ...
    def calibrated(self, belief: float) -> float: ...


class Tracker:
    """Threads may share it. A model that has no tracker gets the bundled one, with its encoder."""

    def __init__(self, model: Model) -> None:
        self._model = model if model.labels.tracks else Model(device="cpu")
        self._is_own = self._model is model
        self.name = self._model.name
        self._width: int = self._model.manifest.encoder["width"]
        self._graph = self._model.tracker
        self._calibration = read_calibration(self._model.folder, "event")

    def carried(self, passages: Sequence[Passage]) -> bytes | None:
        """What travels with a turn, so that the mission stage need not encode it again."""
        if not self._is_own or not 0 < sum(len(p.words) for p in passages) <= _MAX_CARRIED_WORDS:
            return None
        return self.name.encode() + b"".join(packed(passage.vectors) for passage in passages)

    def vectors(self, text: str, carried: bytes | None) -> Scores:
        """A row for each word. They are the same whether they were carried or not."""
        if carried and carried.startswith(self.name.encode()):
            return unpacked(carried[len(self.name) :], self._width)
        (passages,) = self._model.read([Text(text)])
        return unpacked(b"".join(packed(passage.vectors) for passage in passages), self._width)

    def believe(self, said: Wording, vectors: Scores, scene: Scene) -> Beliefs:
        layout, blank = lay_out(said, scene), bytes(self._width)
        traces = b"".join((trace and trace.vector) or blank for trace in layout.traces)
        outputs = self._graph(
            vectors=np.ascontiguousarray(vectors),
            traces=unpacked(traces, self._width),
            **layout.arrays._asdict(),
        )
        return read_beliefs(outputs, layout, said, scene)

    def calibrated(self, belief: float) -> float:
        return round(self._calibration(min(belief, 1)), 3)
