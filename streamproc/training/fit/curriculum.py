"""What each epoch of training holds, and how fast each part of the network learns from it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeVar

from torch import Tensor

from streamproc.batches import in_batches
from streamproc.model.network import Network
from streamproc.model.pieces import Vocabulary
from streamproc.training.data.examples import Example, Sampler
from streamproc.training.data.incidents.situation import Incident
from streamproc.training.data.labelled import Dialogue
from streamproc.training.fit.loop import (
    BATCH_PIECES,
    ENCODER_RATE,
    HEAD_RATE,
    Checkpoint,
    Rates,
    fit,
    layer_rates,
)
from streamproc.training.fit.losses import Objective
from streamproc.training.fit.prose import Prose, ProseCourse, prose_losses
from streamproc.training.fit.tracker.course import draw_lessons
from streamproc.training.fit.tracker.lessons import Lesson
from streamproc.training.fit.tracker.loss import TrackerLoss

_Item = TypeVar("_Item")
_TRACKER_RATE = 8e-4
# The tracker takes a share of the dialogues each epoch: they settle few of its outputs.
_TRACKED_DIALOGUES = 0.3


@dataclass(frozen=True)
class Pace:
    """`layers` of the encoder learn, from the top. The rest are shares of the full rates.

    An epoch holds every incident, and the share `rehearsed` of the other material.
    """

    layers: int | None = None
    encoder: float = 1
    heads: float = 1
    tracker: float = 1
    rehearsed: float = 1


FULL = Pace()
ADAPTING = Pace(layers=3, encoder=0.3, heads=0.3, tracker=0.3)
TRACKING = Pace(layers=9, encoder=0.9, heads=0.3, rehearsed=0.35)
"""For a model that reads sentences already, and is to learn the situation."""
SETTLING = Pace(encoder=0, heads=0.4, tracker=0)
"""After `TRACKING`: the other heads catch up with the encoder, which stays as it is."""


class Curriculum:
    def __init__(
        self,
        network: Network,
        vocabulary: Vocabulary,
        material: tuple[Sequence[Dialogue], Sequence[Incident], ProseCourse | None],
        pace: Pace,
        seed: int,
    ) -> None:
        self._network, self._vocabulary, self._pace, self._seed = network, vocabulary, pace, seed
        self._dialogues, self._incidents, self._prose = material
        self.sampler = Sampler(self._dialogues, vocabulary, seed)
        self._objective = Objective(network, [u for d in self._dialogues for u in d.utterances])
        tracker = network.tracker if pace.tracker else None
        self._tracking = tracker and TrackerLoss(network.encoder, tracker)

    def teach(self, epochs: int, checkpoint: Checkpoint | None, *, is_trained: bool) -> None:
        def batches(epoch: int) -> list[list[Any]]:
            # An utterance that is not drawn every epoch is remembered by an older encoder.
            is_stale = self._pace.rehearsed < 1 and epoch == epochs - 2
            turns = self._turns(epoch)
            if is_stale or (is_trained and not epoch):
                self._objective.recall(turns)
                self._objective.train()
            return self._epoch(turns, epoch, epochs)

        fit(
            self._objective,
            self._rates(),
            batches,
            self._losses,
            epochs=epochs,
            seed=self._seed,
            checkpoint=checkpoint,
        )

    def _turns(self, epoch: int) -> list[list[Example]]:
        drawn = self.sampler.epoch(self._seed + epoch)
        return list(in_batches(drawn, lambda example: len(example.pieces.ids), BATCH_PIECES))

    def _epoch(self, turns: list[list[Example]], epoch: int, epochs: int) -> list[list[Any]]:
        rng = random.Random(self._seed + epoch)

        def some(items: Sequence[_Item], share: float) -> list[_Item]:
            return rng.sample(items, round(share * len(items)))

        prose = self._prose.epoch(epoch, epochs) if self._prose else []
        streams: list[list[list[Any]]] = [some([*turns, *prose], self._pace.rehearsed)]
        if self._tracking:
            spoken = [d for d in self._dialogues if any(u.act for u in d.utterances)]
            lessons, traces = draw_lessons(
                self._incidents, some(spoken, _TRACKED_DIALOGUES), self._vocabulary, rng
            )
            self._tracking.begin_epoch(traces)
            streams.append(lessons)
        # Merged at random, each in its own order.
        sources = list(chain.from_iterable([iter(stream)] * len(stream) for stream in streams))
        return [next(source) for source in some(sources, 1)]

    def _losses(self, batch: list[Any]) -> dict[str, Tensor]:
        if self._tracking and isinstance(batch[0], Lesson):
            return self._tracking(batch)
        if self._network.framenet and isinstance(batch[0], Prose):
            return prose_losses(self._network, self._network.framenet, batch)
        return self._objective.losses(batch)

    def _rates(self) -> Rates:
        network, pace = self._network, self._pace
        rate = ENCODER_RATE * pace.encoder * min(1, 384 / network.shape.width)
        rates = layer_rates(network.encoder, rate, pace.layers)
        heads = [network.word_heads, network.role_head, network.context_head]
        rates += [(head, HEAD_RATE * pace.heads) for head in heads]
        if network.framenet:
            rates.append((network.framenet, HEAD_RATE * pace.heads))
        if network.tracker:
            rates.append((network.tracker, _TRACKER_RATE * pace.tracker))
        return [(part, rate) for part, rate in rates if rate]
