"""The shipped model's encoder and role head on the same task: true spans in, roles out."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import torch
from torch import Tensor, nn
from torch.nn import functional

from streamproc.batches import in_batches
from streamproc.model.network import RoleHead
from streamproc.model.pieces import Pieces
from streamproc.model.spans import MAX_ROLE_WORDS
from streamproc.training.fit.loop import ENCODER_RATE, HEAD_RATE, fit, layer_rates, mixed_precision
from streamproc.training.fit.packing import pack, word_grid
from streamproc.training.fit.pretrained import load_encoder
from streamproc.training.papers.roles.corpus import Splits
from streamproc.training.papers.roles.inventory import Inventory
from streamproc.training.papers.roles.trees import Proposition, Split

# Small, because the corpora are: a larger batch leaves too few steps.
_BATCH_PIECES = 256
# A rarer roleset shares one vector with the unseen ones, which trains that vector.
_COMMON_ROLESET = 3

_Sentence = tuple[Pieces, list[Proposition]]


class NeuralRoles(nn.Module):
    def __init__(self, encoder: str, inventory: Inventory, splits: Splits, seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.splits, self.seed = splits, seed
        trees = splits.train.trees + splits.scored.trees
        texts = (" ".join(word.form for word in tree.words) for tree in trees)
        self.encoder, self.vocabulary = load_encoder(encoder, texts)
        self.frames = list(inventory.frames.values())
        if inventory.shared:
            counts = Counter(proposition.frame for proposition in splits.train.propositions)
            common = [name for name, count in counts.items() if count >= _COMMON_ROLESET]
            self.frames = [replace(inventory.shared, name=name) for name in ("", *common)]
        self.numbers = {frame.name: number for number, frame in enumerate(self.frames)}
        self.head = RoleHead(self.encoder.shape.width, self.frames)

    def learn(self, epochs: int) -> None:
        sentences = self._sentences(self.splits.train)

        def batches(epoch: int) -> list[list[_Sentence]]:
            drawn = random.Random(self.seed + epoch).sample(sentences, len(sentences))
            return list(in_batches(drawn, lambda s: len(s[0].ids), _BATCH_PIECES))

        def losses(batch: list[_Sentence]) -> dict[str, Tensor]:
            true = [
                self._roles(p).index(a.role) for _, own in batch for p in own for a in p.arguments
            ]
            return {"roles": functional.cross_entropy(self._scores(batch), torch.tensor(true))}

        rates = [*layer_rates(self.encoder, ENCODER_RATE), (self.head, HEAD_RATE)]
        fit(self, rates, batches, losses, epochs=epochs, seed=self.seed)

    def classify(self) -> list[str]:
        """A role for each argument of the scored split."""
        roles: list[str] = []
        sentences = self._sentences(self.splits.scored)
        for batch in in_batches(sentences, lambda s: len(s[0].ids), _BATCH_PIECES):
            with torch.no_grad(), mixed_precision():
                best = self._scores(batch).argmax(1).tolist()
            options = (self._roles(p) for _, own in batch for p in own for _ in p.arguments)
            roles += (own[place] for own, place in zip(options, best, strict=True))
        return roles

    def _roles(self, proposition: Proposition) -> list[str]:
        return self.frames[self.numbers.get(proposition.frame, 0)].roles

    def _sentences(self, split: Split) -> list[_Sentence]:
        filled = (proposition for proposition in split.propositions if proposition.arguments)
        return [
            (self.vocabulary.encode([word.form for word in tree.words]), list(own))
            for tree, own in groupby(filled, lambda proposition: proposition.tree)
        ]

    def _scores(self, batch: Sequence[_Sentence]) -> Tensor:
        ids, positions, first, last, mask = pack([pieces for pieces, _ in batch])
        # The tail of a sentence that is too long for the encoder shares its last position.
        positions = positions.clamp(max=self.encoder.shape.positions - 1)
        words = self.encoder(ids, positions, first, last, mask)
        width = max(len(pieces.first) for pieces, _ in batch)
        rows: list[tuple[int, int, int, int]] = []
        spans = []
        offset = 0
        for pieces, propositions in batch:
            for p in propositions:
                cell = len(rows) * width
                for start, end in (argument.words for argument in p.arguments):
                    spans.append((cell + start, cell + min(end, start + MAX_ROLE_WORDS) - 1))
                frame = self.numbers.get(p.frame, 0)
                rows.append((offset, len(pieces.first), offset + p.target, frame))
            offset += len(pieces.first)
        grid, lengths = word_grid([row[:2] for row in rows])
        targets, frames = torch.tensor([row[2:] for row in rows]).T.contiguous()
        return self.head.own_scores(words, grid, targets, frames, torch.tensor(spans).T, lengths)
