"""The network, defined once in torch."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from streamproc.model import tracking
from streamproc.model.context import FEATURES, MEMORY_WIDTH, WINDOW
from streamproc.model.labels import OUTSIDE, FrameRoles, Labels, role_offsets
from streamproc.model.spans import MAX_ROLE_WORDS

_DROPOUT = 0.15
_MAX_DISTANCE = 12
_CORE_RANKS = 4
TRACKER_HEADS = 6
_POINTER_WIDTH = 24
# At the other weights' rate, a bias would need more steps than there are to matter.
_RELATION_GAIN = 5
NO_ROLE = -1e4


@dataclass(frozen=True)
class EncoderShape:
    pieces: int
    positions: int
    width: int
    feed_forward: int
    attention_heads: int
    layers: int
    norm_epsilon: float


class Dropout(nn.Module):
    """Draws eight decisions from each random number: torch's own takes a tenth of a step."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.threshold = round(256 * share)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        draws = values.new_empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.uint8)[: values.numel()].view(values.shape) >= self.threshold
        return values * kept.to(values.dtype).mul_(256 / (256 - self.threshold))


class Attention(nn.Module):
    """Takes each piece's query, key and value side by side."""

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads = heads

    def forward(self, qkv: Tensor, mask: Tensor | None) -> Tensor:
        rows, head_width = 1 if mask is None else mask.shape[0], qkv.shape[1] // (3 * self.heads)
        by_head = qkv.view(rows, -1, 3 * self.heads, head_width).transpose(1, 2)
        query, key, value = torch.split(by_head, self.heads, dim=1)
        # Written out, because the fused kernel's backward pass is slow on short rows on a CPU.
        scores = query @ key.transpose(2, 3) * head_width**-0.5
        mixed: Tensor = (scores if mask is None else scores + mask).softmax(-1) @ value
        return mixed.transpose(1, 2).reshape(-1, self.heads * head_width)


class EncoderLayer(nn.Module):
    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.qkv = nn.Linear(shape.width, 3 * shape.width)
        self.attention = Attention(shape.attention_heads)
        self.attended = nn.Linear(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.widen = nn.Linear(shape.width, shape.feed_forward)
        self.narrow = nn.Linear(shape.feed_forward, shape.width)
        self.output_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.dropout = Dropout(0.1)

    def forward(self, pieces: Tensor, mask: Tensor | None) -> Tensor:
        mixed = self.attention(self.qkv(pieces), mask)
        pieces = self.attention_norm(pieces + self.dropout(self.attended(mixed)))
        widened = functional.gelu(self.widen(pieces))
        output: Tensor = self.output_norm(pieces + self.dropout(self.narrow(widened)))
        return output


class Encoder(nn.Module):
    """A BERT encoder over a flat run of pieces, so that training can pack turns without padding."""

    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Embedding(shape.pieces, shape.width)
        self.positions = nn.Embedding(shape.positions, shape.width)
        self.norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.layers = nn.ModuleList(EncoderLayer(shape) for _ in range(shape.layers))
        self.dropout = Dropout(0.1)

    def layer_outputs(self, ids: Tensor, positions: Tensor, mask: Tensor | None) -> list[Tensor]:
        """Each layer's vector for each piece. `mask` is added to packed rows' attention scores."""
        pieces = self.dropout(self.norm(self.pieces(ids) + self.positions(positions)))
        outputs = []
        for layer in self.layers:
            pieces = layer(pieces, mask)
            outputs.append(pieces)
        return outputs

    def forward(
        self,
        ids: Tensor,
        positions: Tensor,
        first: Tensor,
        last: Tensor,
        mask: Tensor | None = None,
    ) -> Tensor:
        """A vector for each word."""
        outputs = self.layer_outputs(ids, positions, mask)
        # A sentence encoder's top layer blurs its words; the layers below keep their syntax.
        pieces = outputs[-1] + outputs[(2 * len(outputs) - 1) // 3]
        # The last piece is the head of a German compound.
        words: Tensor = pieces.index_select(0, first) + pieces.index_select(0, last)
        return functional.layer_norm(words, self.norm.normalized_shape)


def _perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.GELU(), Dropout(_DROPOUT), nn.Linear(hidden, outputs)
    )


class WordHeads(nn.Module):
    """Labels for single words: utterance boundaries, span tags, targets, negation and frames."""

    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.layers = labels.tag_layers[-1].stop
        self.boundary = _perceptron(2 * width, 96, 1)
        self.tags = _perceptron(width, 256, 3 * self.layers)
        self.frames = _perceptron(width, 384, 2 + len(labels.frames))
        with torch.no_grad():
            # Nearly every word is outside nearly every span.
            self.tags.get_parameter("3.bias")[OUTSIDE::3] = 5.0

    def boundaries(self, words: Tensor) -> Tensor:
        scores: Tensor = self.boundary(torch.cat([torch.cat([words[:1], words[:-1]]), words], -1))
        return scores[:, 0].float()

    def forward(self, words: Tensor) -> tuple[Tensor, ...]:
        tags = self.tags(words).float().reshape(-1, self.layers, 3).log_softmax(-1)
        frames = self.frames(words).float()
        targets, negations = frames[:, 0], frames[:, 1]
        return self.boundaries(words), tags, targets, negations, frames[:, 2:].log_softmax(-1)


def role_names(frames: Sequence[FrameRoles]) -> dict[str, int]:
    """The row of each role name in `RoleHead.name`."""
    names = sorted({role for frame in frames for role in frame.roles})
    return {name: row for row, name in enumerate(names)}


class RoleHead(nn.Module):
    """Scores spans as roles, after reading the utterance once for each target."""

    def __init__(
        self, width: int, frames: Sequence[FrameRoles], hidden: int = 192, span_width: int = 160
    ) -> None:
        super().__init__()
        self.word = nn.Linear(width, hidden)
        self.target = nn.Linear(width, hidden)
        self.frame = nn.Embedding(len(frames), hidden)
        self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, hidden)
        self.reader = nn.GRU(hidden, hidden, batch_first=True, bidirectional=True)
        self.ends = nn.Linear(3 * hidden, 3 * span_width)
        self.length = nn.Embedding(MAX_ROLE_WORDS, span_width)
        self.dropout = Dropout(0.25)
        # A role's vector is the sum of its name's and its rank's, so that a rare subject role
        # such as Healer learns from every other subject.
        names = role_names(frames)
        self.name = nn.Embedding(len(names), span_width)
        self.rank = nn.Embedding(_CORE_RANKS + 1, span_width)
        self.any_role = nn.Linear(span_width, 1)
        pairs = [
            (names[role], min(place, _CORE_RANKS - 1) if role in frame.core else _CORE_RANKS)
            for frame in frames
            for place, role in enumerate(frame.roles)
        ]
        alike = {pair: number for number, pair in enumerate(pairs)}
        self.pairs = nn.Buffer(torch.tensor(pairs).T, persistent=False)
        self.alike = nn.Buffer(torch.tensor([alike[pair] for pair in pairs]), persistent=False)
        self.offsets = nn.Buffer(torch.tensor(role_offsets(frames)), persistent=False)
        for table in (self.frame, self.distance, self.length):
            nn.init.normal_(table.weight, std=0.3)
        for table in (self.name, self.rank):
            nn.init.normal_(table.weight, std=0.03)
        nn.init.constant_(self.any_role.bias, -5.0)

    def forward(
        self,
        words: Tensor,
        grid: Tensor,
        targets: Tensor,
        frames: Tensor,
        spans: Tensor,
        pairs: Tensor,
        lengths: Tensor | None = None,
    ) -> Tensor:
        """Scores each span for each (frame, role) pair in `pairs`.

        `grid` has a row of word numbers for each target. `spans` holds the first and last cell of
        each span in the flattened grid. `lengths` is needed only where rows are padded.
        """
        distance = (grid - targets[:, None]).clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE
        query = self.target(words.index_select(0, targets)) + self.frame(frames)
        cells = functional.embedding(grid, self.word(words)) + query[:, None]
        cells = self.dropout(functional.gelu(cells + self.distance(distance)))
        with torch.autocast(words.device.type, enabled=False):
            read = self._read(cells, lengths)
        ends = self.ends(torch.cat([self.dropout(read), cells], -1).flatten(0, 1)).float()
        as_first, as_last, inside = ends.split(self.length.embedding_dim, dim=-1)
        sums = inside.reshape(grid.shape[0], grid.shape[1], -1).cumsum(1).flatten(0, 1)
        first, last = spans[0], spans[1]
        total = sums.index_select(0, last) - (sums - inside).index_select(0, first)
        span = as_first.index_select(0, first) + as_last.index_select(0, last)
        span = (span + total / (last - first + 1)[:, None] + self.length(last - first)).relu()
        roles = self.name(self.pairs[0][pairs]) + self.rank(self.pairs[1][pairs])
        scores: Tensor = (span @ roles.T).float() + self.any_role(span).float()
        return scores

    def own_scores(
        self,
        words: Tensor,
        grid: Tensor,
        targets: Tensor,
        frames: Tensor,
        spans: Tensor,
        lengths: Tensor,
    ) -> Tensor:
        """Scores each span for the roles of its own target's frame, padded with `NO_ROLE`."""
        begins, ends = self.offsets[frames, None], self.offsets[frames + 1, None]
        own = begins + torch.arange(int((ends - begins).max()), device=words.device)
        pairs, columns = torch.unique(self.alike[own.minimum(ends - 1)], return_inverse=True)
        owners = spans[0] // grid.shape[1]
        scores = self.forward(words, grid, targets, frames, spans, pairs, lengths)
        return scores.gather(1, columns[owners]).masked_fill((own >= ends)[owners], NO_ROLE)

    def _read(self, cells: Tensor, lengths: Tensor | None) -> Tensor:
        if lengths is None:
            read: Tensor = self.reader(cells)[0]
            return read
        packed = nn.utils.rnn.pack_padded_sequence(cells, lengths, True, enforce_sorted=False)
        return nn.utils.rnn.pad_packed_sequence(self.reader(packed)[0], batch_first=True)[0]


class ContextHead(nn.Module):
    """Acts, events and the addressee, from an utterance and the vectors of earlier ones."""

    def __init__(self, width: int, labels: Labels, hidden: int = 128) -> None:
        super().__init__()
        outputs = labels.utterance_outputs[-1].stop
        self.salient = nn.Linear(width, 256)
        self.memory = nn.Linear(width + 256, MEMORY_WIDTH)
        self.alone = nn.Linear(MEMORY_WIDTH, outputs)
        self.past = nn.Linear(MEMORY_WIDTH, hidden)
        self.relation = nn.Linear(FEATURES, hidden, bias=False)
        self.present = nn.Linear(MEMORY_WIDTH, hidden, bias=False)
        self.reader = nn.GRU(hidden, hidden, batch_first=True)
        self.decide = _perceptron(MEMORY_WIDTH + 3 * hidden, 256, outputs + 2)
        self.recency = nn.Parameter(torch.randn(WINDOW, hidden) * 0.5)
        self.point = _perceptron(2 * hidden, 64, 2)
        self.dropout = Dropout(0.25)
        nn.init.normal_(self.relation.weight, std=0.7)
        with torch.no_grad():
            for bias in (self.alone.bias, self.decide.get_parameter("3.bias")):
                bias[labels.utterance_outputs[-1]] = -4.0

    def remember(self, words: Tensor, grid: Tensor, weights: Tensor) -> Tensor:
        """A vector for each row of `grid`. Rows are padded with their last word, at weight 0."""
        mean = (functional.embedding(grid, words) * weights[:, :, None]).sum(1)
        peak = functional.embedding(grid, self.salient(words).float()).amax(1)
        memory = self.memory(self.dropout(torch.cat([mean, peak], -1))).float()
        return functional.layer_norm(memory, (MEMORY_WIDTH,))

    def forward(self, memory: Tensor, earlier: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """The scores of `Labels.utterance_outputs`, and those of `addressee_options`."""
        relations = self.relation(features).float()
        now = self.present(memory) + relations[:, -1]
        steps = functional.gelu(self.past(self.dropout(earlier)) + relations[:, :-1] + now[:, None])
        with torch.autocast(memory.device.type, enabled=False):
            summary = self.reader(steps)[1][0]
        inputs = torch.cat([memory, summary, steps[:, -1], relations[:, -1]], -1)
        scores = self.decide(self.dropout(inputs)).float()
        pointers = self.point(torch.cat([steps, summary[:, None] + self.recency], -1)).float()
        return scores[:, :-2], torch.cat([scores[:, -2:], pointers.flatten(1)], -1)


class FrameNetHeads(nn.Module):
    """The `framenet` profile. It shares the encoder alone: its conventions are not radio's."""

    def __init__(self, width: int, frames: Sequence[FrameRoles]) -> None:
        super().__init__()
        self.target = _perceptron(width, 256, 1)
        self.frames = _perceptron(width, 512, len(frames))
        self.role_head = RoleHead(width, frames, span_width=192)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        return self.target(words)[:, 0].float(), self.frames(words).float()


class TrackerLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.attention = Attention(TRACKER_HEADS)
        self.attended = nn.Linear(width, width)
        self.relation = nn.Embedding(tracking.RELATIONS, TRACKER_HEADS)
        self.output_norm = nn.LayerNorm(width)
        self.widen = nn.Linear(width, 2 * width)
        self.narrow = nn.Linear(2 * width, width)
        self.dropout = Dropout(0.1)
        nn.init.normal_(self.relation.weight, std=0.3)

    def forward(self, tokens: Tensor, relations: Tensor, mask: Tensor | None) -> Tensor:
        bias = (_RELATION_GAIN * self.relation.weight).index_select(0, relations.flatten())
        bias = bias.view(*relations.shape, TRACKER_HEADS).permute(0, 3, 1, 2)
        mixed = self.attention(
            self.qkv(self.attention_norm(tokens)), bias if mask is None else bias + mask
        )
        tokens = tokens + self.dropout(self.attended(mixed))
        widened = functional.gelu(self.widen(self.output_norm(tokens)))
        output: Tensor = tokens + self.dropout(self.narrow(widened))
        return output


class TrackerHead(nn.Module):
    """Reads a turn together with the state, as `model/tracking.py` describes.

    Attention is biased by how two tokens are related, as in RAT-SQL (Wang et al. 2020), so a unit
    finds its name in the words whatever that name is.
    """

    def __init__(self, width: int, hidden: int = 192, layers: int = 3) -> None:
        super().__init__()
        self.word = nn.Linear(width, hidden)
        self.word_features = nn.Linear(tracking.WORD_FEATURES, hidden)
        self.slot_features = nn.Linear(tracking.SLOT_FEATURES, hidden)
        self.slot = nn.Linear(3 * hidden, hidden)
        self.layers = nn.ModuleList(TrackerLayer(hidden) for _ in range(layers))
        self.norm = nn.LayerNorm(hidden)
        self.slot_outputs = nn.Linear(hidden, tracking.SLOT_OUTPUTS)
        self.word_outputs = nn.Linear(hidden, tracking.WORD_OUTPUTS)
        self.query = nn.Linear(hidden, len(tracking.POINTERS) * _POINTER_WIDTH)
        self.key = nn.Linear(hidden, len(tracking.POINTERS) * _POINTER_WIDTH)
        self.dropout = Dropout(_DROPOUT)
        for features in (self.word_features, self.slot_features):
            nn.init.normal_(features.weight, std=0.25)
        with torch.no_grad():
            self.slot_outputs.bias[: tracking.ORDER.stop] = -4.0
            self.slot_outputs.bias[tracking.COUNT.start] = 4.0
            self.slot_outputs.bias[tracking.TRIAGE][:: tracking.TRIAGE_PLAIN] = 6.0

    def forward(
        self,
        vectors: Tensor,
        traces: Tensor,
        word_features: Tensor,
        slot_features: Tensor,
        mentions: Tensor,
        relations: Tensor,
        present: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The outputs of the slots and of the words, and each slot's pointers to the words.

        All have a row for each turn. `present` marks the tokens that are not padding.
        """
        turns, count = vectors.shape[0], vectors.shape[1]
        words = self.word(self.dropout(vectors))
        weights = torch.ones_like(words[:, :, :1]) if present is None else present[:, :count, None]
        mean = (words * weights).sum(1, keepdim=True) / weights.sum(1, keepdim=True)
        past = functional.linear(self.dropout(traces), self.word.weight)
        word_features, slot_features = word_features.float(), slot_features.float()
        slots = self.slot(torch.cat([past, past * mean, mentions @ words], -1))
        slots = slots + self.slot_features(slot_features) + mean * slot_features[:, :, :1]
        tokens = torch.cat([words + self.word_features(word_features), slots], 1).flatten(0, 1)
        mask = None if present is None else (present[:, None, None] - 1) * 1e4
        relations = relations.long()
        for layer in self.layers:
            tokens = layer(tokens.float(), relations, mask)
        tokens = self.norm(tokens).view(turns, -1, self.word.out_features)
        words, slots = tokens[:, :count], tokens[:, count:]
        shape = turns, -1, len(tracking.POINTERS), _POINTER_WIDTH
        queries = self.query(slots).view(shape).transpose(1, 2)
        pointers = queries @ self.key(words).view(shape).permute(0, 2, 3, 1) * _POINTER_WIDTH**-0.5
        return self.slot_outputs(slots).float(), self.word_outputs(words).float(), pointers.float()


class Network(nn.Module):
    def __init__(self, shape: EncoderShape, labels: Labels) -> None:
        super().__init__()
        self.shape = shape
        self.labels = labels
        self.encoder = Encoder(shape)
        self.word_heads = WordHeads(shape.width, labels)
        self.role_head = RoleHead(shape.width, labels.frames)
        self.context_head = ContextHead(shape.width, labels)
        self.tracker = TrackerHead(shape.width) if labels.tracks else None
        self.framenet = FrameNetHeads(shape.width, labels.framenet) if labels.framenet else None
