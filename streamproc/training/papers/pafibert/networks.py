"""The three frame classifiers. Each gives every target of a batch a score for every frame."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from streamproc.model.labels import FrameRoles, Labels
from streamproc.model.network import Dropout, Encoder, WordHeads
from streamproc.training.papers.pafibert.batches import Batch

_PIECE_FEATURE_WIDTHS = {"pos": 4, "subword": 1}
_TARGET_FEATURE_WIDTHS = {"role": 4, "act": 8}


class Classifier(nn.Module):
    """`head` holds every weight that is not the encoder's."""

    def __init__(self, encoder: Encoder, head: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    def top_layer(self, batch: Batch) -> Tensor:
        ids, positions, _, _, mask = batch.packed
        return self.encoder.layer_outputs(ids, positions, mask)[-1]


def _tanh_classifier(inputs: int, hidden: int, frames: int) -> nn.Sequential:
    first, second = nn.Linear(inputs, hidden), nn.Linear(hidden, frames)
    for layer in (first, second):
        nn.init.xavier_uniform_(layer.weight)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(first, nn.Tanh(), second)


class Baseline(Classifier):
    """BERT's sentence classifier. It is not told the target, so a sentence gets one frame."""

    def __init__(self, encoder: Encoder, frames: int) -> None:
        width = encoder.shape.width
        head = nn.Sequential(Dropout(0.1), _tanh_classifier(width, width, frames))
        super().__init__(encoder, head)

    def forward(self, batch: Batch) -> Tensor:
        scores: Tensor = self.head(self.top_layer(batch)[batch.sentences[:, 0]])
        return scores.float()


class WindowAttention(nn.Module):
    """PAFIBERT's head: the target's vector attends to the pieces around it, and joins the result.

    `features` gives the number of values of each feature that is used.
    """

    def __init__(self, width: int, frames: int, window: int, features: Mapping[str, int]) -> None:
        super().__init__()
        self.window = window
        on_pieces = {n: w for n, w in _PIECE_FEATURE_WIDTHS.items() if n in features}
        on_target = {n: w for n, w in _TARGET_FEATURE_WIDTHS.items() if n in features}
        self.piece_tables, self.target_tables = (
            nn.ModuleDict({name: nn.Embedding(features[name], w) for name, w in widths.items()})
            for widths in (on_pieces, on_target)
        )
        self.dropout = Dropout(0.1)
        width += sum(on_pieces.values())
        self.classify = _tanh_classifier(2 * width + sum(on_target.values()), width, frames)

    def forward(self, pieces: Tensor, batch: Batch) -> Tensor:
        extra = [table(batch.piece_features[name]) for name, table in self.piece_tables.items()]
        pieces = self.dropout(torch.cat([pieces.float(), *extra], -1))
        places = torch.arange(len(pieces))
        first, last = batch.targets.T[:, :, None]
        begins, ends = batch.sentences.T[:, :, None]
        low, high = begins.maximum(first - self.window), ends.minimum(last + self.window)
        # The products are unscaled, as in the paper, and so too large for bfloat16's few digits.
        with torch.autocast(pieces.device.type, enabled=False):
            target = ((first <= places) & (places <= last)).float() @ pieces
            alignment = (target @ pieces.T).masked_fill(
                (places < low) | (places > high), -torch.inf
            )
            context = alignment.softmax(-1) @ pieces
        extra = [table(batch.target_features[name]) for name, table in self.target_tables.items()]
        scores: Tensor = self.classify(torch.cat([context, target, *extra], -1))
        return scores.float()


class Pafibert(Classifier):
    def __init__(
        self, encoder: Encoder, frames: int, window: int, features: Mapping[str, int]
    ) -> None:
        super().__init__(encoder, WindowAttention(encoder.shape.width, frames, window, features))

    def forward(self, batch: Batch) -> Tensor:
        scores: Tensor = self.head(self.top_layer(batch), batch)
        return scores


class Ours(Classifier):
    """The frame classifier of streamproc's own network, without its other tasks."""

    def __init__(self, encoder: Encoder, frames: Sequence[str]) -> None:
        inventory = [FrameRoles(frame, [], []) for frame in frames]
        labels = Labels(
            acts=[], tradr_acts=[], events=[], spanned_events=[], slots=[], frames=inventory
        )
        super().__init__(encoder, WordHeads(encoder.shape.width, labels))

    def forward(self, batch: Batch) -> Tensor:
        scores: Tensor = self.head(self.encoder(*batch.packed)[batch.words])[4]
        return scores
