"""Scores an utterance as a reply to each recent matter, with a small learned model."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from streamproc.mission.speech import Speech
from streamproc.mission.state import Matter, MissionState
from streamproc.model.calibration import read_calibration
from streamproc.model.folder import LINKER
from streamproc.records.scheme import BROADCAST, OPENERS, REPLIES

_RECENT = {"calls": 4, "questions": 6, "tasks": 12}
_OLDER_TASKS = 12


def candidates(state: MissionState, family: str, speech: Speech) -> list[Matter]:
    """The channel's latest matters, and the older open tasks of those talking; newest first."""
    speaker = speech.turn.speaker
    recent: list[Matter] = []
    older: list[Matter] = []
    for matter in reversed(getattr(state, family)):
        if matter.opened == state.utterances:
            continue
        if matter.channel == speech.turn.channel and len(recent) < _RECENT[family]:
            recent.append(matter)
        elif family == "tasks" and matter.is_open and len(older) < _OLDER_TASKS:
            theirs = matter.unit and matter.unit in (speaker, *speech.addressees)
            if theirs or (speaker is None and matter.channel == speech.turn.channel):
                older.append(matter)
    return recent + older


def features(state: MissionState, speech: Speech, matters: Sequence[Matter]) -> Iterator[list[str]]:
    """For each matter, the facts about it and the utterance that the linker weighs."""
    speaker, addressee = speech.turn.speaker, speech.utterance.addressee
    frames = {frame.frame for frame in speech.content_frames}
    stated = [c.type for c in speech.utterance.cues if c.confidence > 0.5 and c.type not in REPLIES]
    common = [
        f"act={speech.utterance.act}",
        f"words={_bucket(len(speech.stems))}",
        *(f"says={frame}" for frame in sorted(frames)),
        *(f"states={event if event in OPENERS else event.partition('.')[0]}" for event in stated),
    ]
    station = state.stations.get(speaker or "")
    shared = [len(matter.stems & speech.stems) for matter in matters]
    own_rank = 0
    for rank, (matter, overlap) in enumerate(zip(matters, shared, strict=True)):
        heard_of = matter.unit in state.stations
        doer = "all" if matter.unit == BROADCAST else _same(speaker, matter.unit, heard_of)
        yield [
            *common,
            f"matter={matter.type}",
            f"status={matter.status}",
            f"doer={doer}",
            f"doer={doer},status={matter.status}",
            f"opener={_same(speaker, matter.opener)}",
            f"to_opener={_same(addressee, matter.opener)}",
            f"to_doer={_same(addressee, matter.unit)}",
            f"age={_bucket(state.utterances - matter.opened)}",
            f"idle={_bucket(state.utterances - matter.touched)}",
            f"spoke_since={speaker and bool(station and station.spoke > matter.opened)}",
            f"rank={_bucket(rank)}",
            f"own_rank={min(own_rank, 3) if doer == 'yes' and matter.is_open else None}",
            f"shared={min(overlap, 3)}",
            f"shares_most={overlap == max(shared) if max(shared) else None}",
            f"same_frame={not frames.isdisjoint(matter.frames)}",
            *(f"about={frame}" for frame in matter.frames),
        ]
        own_rank += doer == "yes" and matter.is_open


def _same(one: str | None, other: str | None, other_is_known: bool = True) -> str:
    if one is None or other is None:
        return "unknown"
    return "yes" if one == other else "no" if other_is_known else "unheard"


def _bucket(count: int) -> int:
    return count if count < 4 else min(count.bit_length() + 1, 9)


class Linker:
    """One hidden layer over the features, with a score in log odds for each kind of reply."""

    def __init__(self, folder: Path) -> None:
        weights = json.loads((folder / LINKER).read_bytes())
        self._rows = {name: row for row, name in enumerate(weights["features"])}
        self._hidden = np.array(weights["hidden"])
        self._output = np.array(weights["output"])
        self._bias = np.array(weights["bias"])
        self.calibration = read_calibration(folder, "event")

    def scores(
        self, state: MissionState, speech: Speech, matters: Sequence[Matter]
    ) -> NDArray[np.float64]:
        """A row for each matter, a column for each of `REPLIES`."""
        width = len(self._rows)
        present = np.zeros(len(matters) * width)
        present[
            [
                place * width + row
                for place, names in enumerate(features(state, speech, matters))
                for row in map(self._rows.get, names)
                if row is not None
            ]
        ] = 1
        hidden = np.maximum(present.reshape(len(matters), width) @ self._hidden, 0)
        scores = hidden @ self._output + self._bias
        # Rounded, so that another processor's last digits decide nothing.
        rounded: NDArray[np.float64] = scores.round(6)
        return rounded
