"""Teaches the `framenet` profile, from FrameNet's full texts and exemplars."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
import wordfreq
from torch import Tensor
from torch.nn import functional

from streamproc.batches import in_batches
from streamproc.model.lexicon import Lexicon
from streamproc.model.network import FrameNetHeads, Network
from streamproc.model.pieces import Pieces, Vocabulary
from streamproc.model.words import Span, fold, split_words, touched_words
from streamproc.training.data.examples import MAX_TURN_PIECES
from streamproc.training.data.framenet import FrameNet, LexicalUnit, Sentence
from streamproc.training.fit.packing import pack
from streamproc.training.fit.role_loss import RoleRow, role_loss

_BATCH_PIECES = 560
# Exemplars are a skewed sample, so the last epochs go without them.
_EXEMPLAR_EPOCHS = 0.7
_MARGIN_WORDS = 5
_REMARK = re.compile(r"[(\[].*?[)\]]|_|\.\w+$")


@dataclass(frozen=True, slots=True)
class Prose:
    """A sentence. `listed` is each row's frames in the lexicon; `whole` if all targets are rows."""

    pieces: Pieces
    rows: list[RoleRow]
    listed: list[list[int]]
    whole: bool


def _unit_words(name: str) -> list[str]:
    text = _REMARK.sub(" ", name)
    return [fold(text[start:end]) for start, end in split_words(text)] or [name]


def _exemplars_wanted(unit: LexicalUnit) -> int:
    """More for a common word, which text holds more often and in more senses."""
    zipf = wordfreq.zipf_frequency(" ".join(_unit_words(unit.name)), "en")
    return round(1 + 1.8 * min(max(zipf - 2, 0), 2.8) ** 2)


class ProseCourse:
    def __init__(self, framenet: FrameNet, vocabulary: Vocabulary, seed: int) -> None:
        self._frames, self._vocabulary, self._seed = framenet.frames, vocabulary, seed
        self._numbers = {frame.name: number for number, frame in enumerate(self._frames)}
        full_text, exemplars = framenet.full_text("train"), framenet.exemplars(_exemplars_wanted)
        self.lexicon = self._lexicon(framenet.units, [*full_text, *exemplars])
        rng = random.Random(seed)
        rng.shuffle(exemplars)
        self._full_text = [self._prose(sentence, None) for sentence in full_text]
        self._exemplars = [self._prose(sentence, rng) for sentence in exemplars]
        self.sentences = len(full_text) + len(exemplars)

    def _lexicon(self, units: Iterable[LexicalUnit], sentences: Iterable[Sentence]) -> Lexicon:
        lexicon = Lexicon({}, {})
        for unit in units:
            first, *further = _unit_words(unit.name)
            frames = lexicon.units.setdefault(first, {}).setdefault(" ".join(further), [])
            frames[:] = sorted({*frames, self._numbers[unit.frame]})
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            for annotation in sentence.annotations:
                form = _unit_words(sentence.text[slice(*annotation.target[0])])[0]
                if (lemma := _unit_words(annotation.unit)[0]) not in lexicon.lemmas(form):
                    forms[form][lemma] += 1
        for form, lemmas in sorted(forms.items()):
            # A form seen once that is unlike its lemma is a slip in the annotation.
            if kept := [lemma for lemma, n in lemmas.items() if n > 1 or lemma[0] == form[0]]:
                lexicon.forms[form] = kept
        return lexicon

    def _prose(self, sentence: Sentence, cropping: random.Random | None) -> Prose:
        """An exemplar is cropped to its labelled words and a margin, which halves its cost."""
        spans = split_words(sentence.text)
        if cropping:
            labelled = [
                s for a in sentence.annotations for s in (*a.target, *(r[1] for r in a.roles))
            ]
            first, last = touched_words(spans, (min(labelled)[0], max(end for _, end in labelled)))
            before, after = (cropping.randint(1, _MARGIN_WORDS) for _ in range(2))
            spans = spans[max(0, first - before) : last + 1 + after]
        words = [fold(sentence.text[start:end]) for start, end in spans]
        rows, listed = [], []
        for annotation in sentence.annotations:
            target = touched_words(spans, annotation.target[0])[0]
            frame = self._numbers[annotation.frame]
            roles: list[tuple[int, Span]] = [
                (self._frames[frame].roles.index(role), touched_words(spans, span))
                for role, span in annotation.roles
            ]
            rows.append(RoleRow(0, len(words), target, frame, roles))
            listed.append([frame, *self.lexicon.frames(words, target)])
        return Prose(self._vocabulary.encode(words), rows, listed, not cropping)

    def epoch(self, epoch: int, epochs: int) -> list[list[Prose]]:
        """All of the full text, and this epoch's share of the exemplars."""
        shares = max(1, round(_EXEMPLAR_EPOCHS * epochs))
        exemplars = self._exemplars[epoch::shares] if epoch < shares else []
        rng = random.Random(self._seed + epoch)
        drawn = [p for p in self._full_text + exemplars if len(p.pieces.ids) <= MAX_TURN_PIECES]
        # Sentences of like length waste no padding.
        drawn.sort(key=lambda prose: len(prose.pieces.ids) * rng.uniform(1, 1.25))
        return list(in_batches(drawn, lambda prose: len(prose.pieces.ids), _BATCH_PIECES))


def prose_losses(
    network: Network, heads: FrameNetHeads, batch: Sequence[Prose]
) -> dict[str, Tensor]:
    words = network.encoder(*pack([prose.pieces for prose in batch]))
    rows: list[RoleRow] = []
    whole: list[bool] = []
    starts = []
    for prose in batch:
        starts.append(len(whole))
        rows += [row._replace(start=len(whole)) for row in prose.rows]
        whole += [prose.whole] * len(prose.pieces.first)
    targets = torch.tensor([row.start + row.target for row in rows])
    frames = torch.tensor([row.frame for row in rows])
    scores = heads.frames(words[targets]).float()
    listed = torch.zeros_like(scores, dtype=torch.bool)
    for row, own in zip(listed, (own for prose in batch for own in prose.listed), strict=True):
        row[own] = True
    is_target = torch.zeros(len(words)).index_fill(0, targets, 1)
    known = torch.tensor(whole, dtype=torch.float)
    # Prose is one utterance a sentence, so that no cut parts a role from its target.
    cuts = network.word_heads.boundaries(words).index_fill(0, torch.tensor(starts), -1e4)
    losses = {
        "prose targets": functional.binary_cross_entropy_with_logits(
            heads.target(words)[:, 0].float(), is_target, known, reduction="sum"
        )
        * 0.5
        + 0.2 * (functional.softplus(cuts) * known).sum(),
        "prose frames": functional.cross_entropy(
            scores.masked_fill(~listed, -1e4), frames, reduction="sum"
        )
        + 0.3 * functional.cross_entropy(scores, frames, reduction="sum"),
        "prose roles": role_loss(heads.role_head, words, rows, nested=True),
    }
    # About the size of a radio batch's losses, which are per utterance.
    return {name: loss * 8 / len(words) for name, loss in losses.items()}
