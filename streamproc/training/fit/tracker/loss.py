"""Runs the tracker on a batch of lessons, and sums its losses."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from streamproc.batches import in_batches
from streamproc.model import tracking
from streamproc.model.network import Encoder, TrackerHead
from streamproc.model.tracking import COLOURS, TRIAGE_PLAIN, UNNUMBERED, Count
from streamproc.training.fit.packing import pack, word_grid
from streamproc.training.fit.tracker.lessons import UNKNOWN, Lesson, trace_row

_NEVER = -1e4
# The tracker pads its rows, so it takes a batch in parts of like length.
_PART_TOKENS = 420
_WEIGHTS = {"facts": 1, "pointers": 0.25, "counts": 2, "triage": 1.5}


def _tokens(lesson: Lesson) -> int:
    return len(lesson.layout.arrays.relations)


class TrackerLoss:
    """Earlier turns enter as the vectors that they had when encoded, so their batch comes first."""

    def __init__(self, encoder: Encoder, tracker: TrackerHead) -> None:
        self._encoder, self._tracker = encoder, tracker
        self._traces = torch.zeros(1, encoder.shape.width)

    def begin_epoch(self, traces: int) -> None:
        self._traces = torch.zeros(traces, self._encoder.shape.width)

    def __call__(self, lessons: Sequence[Lesson]) -> dict[str, Tensor]:
        lessons = sorted(lessons, key=_tokens)
        words = self._encoder(*pack([lesson.pieces for lesson in lessons])).float()
        placed, start = [], 0
        with torch.no_grad(), torch.autocast("cpu", enabled=False):
            for lesson in lessons:
                own = words[start : start + len(lesson.pieces.first)]
                for row, weights in lesson.writes.items():
                    self._traces[row] = torch.from_numpy(weights) @ own
                placed.append((start, lesson))
                start += len(own)
        parts = [
            self._part(words, part)
            for part in in_batches(placed, lambda own: _tokens(own[1]), _PART_TOKENS)
        ]
        return {
            name: weight * torch.stack([part[name] for part in parts]).sum() / len(lessons)
            for name, weight in _WEIGHTS.items()
        }

    def _part(self, vectors: Tensor, placed: list[tuple[int, Lesson]]) -> dict[str, Tensor]:
        lessons = [lesson for _, lesson in placed]
        grid, lengths = word_grid([(start, len(lesson.pieces.first)) for start, lesson in placed])
        rows, words, slots = len(lessons), grid.shape[1], max(len(x.facts) for x in lessons)
        word_features = np.zeros((rows, words, tracking.WORD_FEATURES), np.uint8)
        slot_features = np.zeros((rows, slots, tracking.SLOT_FEATURES), np.uint8)
        mentions = np.zeros((rows, slots, words), np.float32)
        relations = np.zeros((rows, words + slots, words + slots), np.uint8)
        present = np.zeros((rows, words + slots), np.float32)
        traces = np.zeros((rows, slots), np.int64)
        facts = np.full((rows, slots, tracking.ORDER.stop), UNKNOWN, np.float32)
        countable = np.zeros((rows, words), bool)
        for row, lesson in enumerate(lessons):
            given = lesson.layout.arrays
            own_slots, own_words = given.mentions.shape
            cells = np.r_[:own_words, words : words + own_slots]
            word_features[row, :own_words] = given.word_features
            slot_features[row, :own_slots] = given.slot_features
            mentions[row, :own_slots, :own_words] = given.mentions
            relations[row][np.ix_(cells, cells)], present[row, cells] = given.relations, 1
            traces[row, :own_slots] = list(map(trace_row, lesson.layout.traces))
            facts[row, :own_slots], countable[row, lesson.quantities] = lesson.facts, True
        of_slots, of_words, pointers = self._tracker(
            functional.embedding(grid, vectors),
            self._traces[traces],
            *map(torch.from_numpy, (word_features, slot_features, mentions, relations, present)),
        )
        wanted, is_quantity = torch.from_numpy(facts), torch.from_numpy(countable)
        padding = (torch.arange(words) >= lengths[:, None])[:, None, None]
        return {
            "facts": functional.binary_cross_entropy_with_logits(
                of_slots[:, :, : tracking.ORDER.stop],
                wanted.clamp(min=0),
                (wanted != UNKNOWN).float(),
                reduction="sum",
            ),
            "pointers": _pointer_loss(pointers.masked_fill(padding, _NEVER), lessons),
            "counts": _count_loss(of_slots[:, 0], of_words, is_quantity, lessons),
            "triage": _triage_loss(of_slots[:, 0], of_words, is_quantity, lessons),
        }


def _missed(scores: Tensor, right: Sequence[Sequence[int]]) -> Tensor:
    """The loss of choosing, in each row, none of its right columns."""
    marked = np.zeros(scores.shape, bool)
    for row, columns in zip(marked, right, strict=True):
        row[columns or slice(None)] = True
    chosen = scores.masked_fill(~torch.from_numpy(marked), _NEVER)
    return (scores.logsumexp(-1) - chosen.logsumexp(-1)).sum()


def _pointer_loss(pointers: Tensor, lessons: Sequence[Lesson]) -> Tensor:
    asked = [(row, *one) for row, lesson in enumerate(lessons) for one in lesson.pointers]
    if not asked:
        return pointers.new_zeros(())
    rows, slots, kinds, words = map(list, zip(*asked, strict=True))
    return _missed(pointers[rows, kinds, slots], words)


def _count_loss(
    whole: Tensor, words: Tensor, is_quantity: Tensor, lessons: Sequence[Lesson]
) -> Tensor:
    counts = whole[:, tracking.COUNT].log_softmax(-1)
    unexplained = [row for row, lesson in enumerate(lessons) if lesson.ways == []]
    loss = -counts[unexplained, 1:].logsumexp(-1).sum()
    ways = [(row, way) for row, lesson in enumerate(lessons) for way in lesson.ways or ()]
    if not ways:
        return loss
    summed = torch.zeros(len(ways), words.shape[1])
    for place, (_, way) in enumerate(ways):
        if way.words:
            summed[place, list(way.words)] = 1
    rows, kinds, unnumbered = torch.tensor([(row, *way[:2]) for row, way in ways]).T
    people = whole[:, tracking.PEOPLE].view(len(whole), -1, UNNUMBERED).log_softmax(-1)
    choices = functional.binary_cross_entropy_with_logits(
        words[:, :, tracking.COUNTED][rows, :, kinds], summed, reduction="none"
    )
    number = people[rows, kinds, unnumbered] - (choices * is_quantity[rows]).sum(1)
    likelihood = counts[rows, kinds] + number * (kinds >= Count.ADD)
    others = rows.unique()[:, None] != rows
    return loss - torch.logsumexp(likelihood + _NEVER * others, 1).sum()


def _triage_loss(
    whole: Tensor, words: Tensor, is_quantity: Tensor, lessons: Sequence[Lesson]
) -> Tensor:
    rows = len(whole)
    spoken = words[:, :, tracking.TRIAGED].view(rows, words.shape[1], len(COLOURS), -1)
    spoken = spoken + whole[:, None, None, tracking.TRIAGE_SIGN]
    spoken = spoken.masked_fill(~is_quantity[:, :, None, None], _NEVER).transpose(1, 2).flatten(2)
    scores = torch.cat([whole[:, tracking.TRIAGE].view(rows, -1, TRIAGE_PLAIN), spoken], 2)
    right = [ways for lesson in lessons for ways in lesson.triage or [[]] * len(COLOURS)]
    return _missed(scores.flatten(0, 1), right)
