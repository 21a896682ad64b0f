"""Runs the network on a batch of examples and sums the losses of its heads."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from streamproc.model.context import MEMORY_WIDTH, WINDOW, addressee_options, context_features
from streamproc.model.labels import BEGIN, CALLSIGN_KINDS, INSIDE, OUTSIDE
from streamproc.model.network import Network
from streamproc.records.scheme import BROADCAST
from streamproc.training.data.examples import Example, Part
from streamproc.training.data.labelled import LabelledUtterance
from streamproc.training.fit.loop import mixed_precision
from streamproc.training.fit.packing import pack, word_grid
from streamproc.training.fit.role_loss import RoleRow, role_loss

_UNLABELLED = -100

Placed = list[tuple[int, Part]]
"""Each utterance of a batch, with the number of its first word."""


def _binary(scores: Tensor, gold: Tensor) -> Tensor:
    known = gold != _UNLABELLED
    return functional.binary_cross_entropy_with_logits(
        scores[known], gold[known].float(), reduction="sum"
    )


class Objective(nn.Module):
    """The training loss.

    Earlier utterances enter as the vectors that they had when last encoded, so a batch can be
    any mix of turns and no turn is encoded twice in an epoch.
    """

    def __init__(self, network: Network, utterances: Sequence[LabelledUtterance]) -> None:
        super().__init__()
        self.network = network
        self._labels = network.labels
        self._frames = {frame.name: number for number, frame in enumerate(self._labels.frames)}
        # The extra last row stays zero, and pads the window.
        self.memories = nn.Buffer(torch.zeros(len(utterances) + 1, MEMORY_WIDTH))
        self._tradr_acts = self._tradr_act_shares(utterances)

    def recall(self, batches: Iterable[Sequence[Example]]) -> None:
        """Fills the memories, so that a trained context head does not begin on blanks."""
        self.eval()
        with torch.no_grad(), mixed_precision():
            for examples in batches:
                if spoken := [example for example in examples if example.parts[0].labelled.act]:
                    self._remember(*self._encode(spoken)[:3])

    def _encode(self, examples: Sequence[Example]) -> tuple[Tensor, Placed, Placed, list[int]]:
        words = self.network.encoder(*pack([example.pieces for example in examples]))
        placed: Placed = []
        uncut: Placed = []
        turn_starts, start = [], 0
        for example in examples:
            turn_starts.append(start)
            if example.uncut:
                uncut.append((start, example.uncut))
            for part in example.parts:
                placed.append((start, part))
                start += len(part.words)
        return words, placed, uncut, turn_starts

    def losses(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        words, placed, uncut, turn_starts = self._encode(examples)
        losses = self._word_losses(words, placed, turn_starts)
        losses["roles"] = role_loss(
            self.network.role_head, words, list(self._role_rows(placed)), nested=False
        )
        losses["acts"] = self._utterance_loss(
            words, [p for p in placed if p[1].labelled.act], uncut
        )
        return {name: loss / len(placed) for name, loss in losses.items()}

    def _word_losses(self, words: Tensor, placed: Placed, starts: list[int]) -> dict[str, Tensor]:
        boundary, target, negated, frame = np.full((4, len(words)), _UNLABELLED)
        signs, events, slots = self._labels.tag_layers
        tags = np.full((len(words), slots.stop), _UNLABELLED)
        for start, part in placed:
            u, cells = part.labelled, slice(start, start + len(part.words))
            if u.has_frame_labels:
                target[cells] = 0
            if u.act:
                boundary[cells], tags[cells, : events.stop] = 0, OUTSIDE
                boundary[start] = 1
            if u.slots is not None:
                tags[cells, slots] = OUTSIDE
            spans = [(signs.start + CALLSIGN_KINDS.index(s.kind), s.span) for s in u.callsigns]
            spans += [
                (slots.start + self._labels.slots.index(s.role), s.span) for s in u.slots or ()
            ]
            spans += [
                (events.start + self._labels.spanned_events.index(event.type), event.span)
                for event in u.events
                if event.span
            ]
            for layer, span in spans:
                first, last = part.word_span(span)
                tags[start + first : start + last + 1, layer] = INSIDE
                tags[start + first, layer] = BEGIN
            for label in u.frames:
                word = start + part.word_span(label.target)[0]
                target[word], negated[word], frame[word] = (
                    1,
                    label.negated,
                    self._frames[label.frame],
                )
        boundary[starts] = _UNLABELLED
        boundaries, span_tags, targets, negations, frames = self.network.word_heads(words)
        gold_tags = torch.from_numpy(tags).flatten()
        return {
            "boundaries": _binary(boundaries, torch.from_numpy(boundary)),
            "spans": 0.4 * functional.nll_loss(span_tags.flatten(0, 1), gold_tags, reduction="sum"),
            "targets": _binary(targets, torch.from_numpy(target))
            + _binary(negations, torch.from_numpy(negated)),
            "frames": functional.cross_entropy(
                frames, torch.from_numpy(frame), reduction="sum", label_smoothing=0.03
            ),
        }

    def _role_rows(self, placed: Placed) -> Iterator[RoleRow]:
        for start, part in placed:
            for label in part.labelled.frames:
                frame = self._frames[label.frame]
                if len(part.words) > 1 and (names := self._labels.frames[frame].roles):
                    roles = [(names.index(r.role), part.word_span(r.span)) for r in label.roles]
                    target = part.word_span(label.target)[0]
                    yield RoleRow(start, len(part.words), target, frame, roles)

    def _remember(self, words: Tensor, placed: Placed, uncut: Placed) -> Tensor:
        grid, lengths = word_grid([(start, len(part.words)) for start, part in placed + uncut])
        weights = (torch.arange(grid.shape[1]) < lengths[:, None]) / lengths[:, None]
        memory = self.network.context_head.remember(words, grid, weights)
        self.memories[[part.said.key for _, part in placed]] = memory[: len(placed)].detach()
        return memory

    def _utterance_loss(self, words: Tensor, placed: Placed, uncut: Placed) -> Tensor:
        if not placed:
            return words.new_zeros(())
        head, labels = self.network.context_head, self._labels
        parts = [part for _, part in placed + uncut]
        memory = self._remember(words, placed, uncut)
        keys = [([-1] * WINDOW + [said.key for said in part.earlier])[-WINDOW:] for part in parts]
        features = np.stack([context_features(part.earlier, part.said) for part in parts])
        earlier = self.memories[torch.tensor(keys)]
        in_context, addressees = head(memory, earlier, torch.from_numpy(features))

        gold = [part.labelled for part in parts]
        act = torch.tensor([labels.acts.index(u.act or "") for u in gold])
        tradr_act = torch.stack([self._tradr_act_target(u) for u in gold])
        present = torch.tensor(
            [[any(e.type == t for e in u.events) for t in labels.events] for u in gold]
        )
        acts, tradr_acts, events = labels.utterance_outputs

        def loss(scores: Tensor) -> Tensor:
            return (
                functional.cross_entropy(
                    scores[:, acts], act, reduction="sum", label_smoothing=0.03
                )
                - (scores[:, tradr_acts].log_softmax(-1) * tradr_act).sum()
                + _binary(scores[:, events], present.long())
            )

        right = torch.tensor([_right_addressees(part) for part in parts])
        missed: Tensor = addressees.logsumexp(-1) - addressees.masked_fill(~right, -1e4).logsumexp(
            -1
        )
        return loss(in_context) + 0.25 * loss(head.alone(memory).float()) + 0.4 * missed.sum()

    def _tradr_act_target(self, utterance: LabelledUtterance) -> Tensor:
        if utterance.tradr_act:
            return torch.tensor([float(a == utterance.tradr_act) for a in self._labels.tradr_acts])
        # Other text has no public class; its own labels imply one, weakly.
        unknown = torch.zeros(len(self._labels.tradr_acts))
        return 0.2 * self._tradr_acts.get(_signature(utterance), unknown)

    def _tradr_act_shares(self, utterances: Iterable[LabelledUtterance]) -> dict[str, Tensor]:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for utterance in utterances:
            if utterance.tradr_act:
                counts[_signature(utterance)][utterance.tradr_act] += 1
        return {
            signature: torch.tensor([seen[act] / seen.total() for act in self._labels.tradr_acts])
            for signature, seen in counts.items()
        }


def _right_addressees(part: Part) -> list[bool]:
    options, u = addressee_options(part.earlier), part.labelled
    if u.addressee != BROADCAST and any(sign.kind == "to" for sign in u.callsigns):
        # The call sign settles it, so any answer will do.
        return [True] * len(options)
    right = [option is not None and option == u.addressee for option in options]
    return [not any(right), *right[1:]]


def _signature(utterance: LabelledUtterance) -> str:
    replies = {event.type for event in utterance.events} & {"call.answered", "task.accepted"}
    return f"{utterance.act} {sorted(replies)}"
