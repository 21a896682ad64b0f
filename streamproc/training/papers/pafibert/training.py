"""Trains one classifier from the pretrained encoder, and applies it."""

import copy
import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from streamproc.batches import in_batches
from streamproc.model.network import Encoder
from streamproc.model.pieces import Vocabulary
from streamproc.training.fit.loop import (
    ENCODER_RATE,
    HEAD_RATE,
    Checkpoint,
    fit,
    layer_rates,
    mixed_precision,
)
from streamproc.training.papers.pafibert.batches import Batcher
from streamproc.training.papers.pafibert.networks import Baseline, Classifier, Ours, Pafibert
from streamproc.training.papers.pafibert.sentences import Sentence
from streamproc.training.papers.pafibert.settings import Training, Variant

_OUR_SMOOTHING = 0.03
_TEST_BATCH = 64


def training_for(variant: Variant, training: Training) -> Training:
    """Our model keeps its own rates, whatever is set for the paper's."""
    if variant.model == "ours":
        return replace(training, rate=ENCODER_RATE, head_rate=HEAD_RATE)
    return training


def train_and_score(
    variant: Variant,
    training: Training,
    pretrained: tuple[Encoder, Vocabulary],
    frames: Sequence[str],
    train: Sequence[Sentence],
    test: Sequence[Sentence],
    checkpoint: Checkpoint | None = None,
) -> NDArray[np.float32]:
    """A row of frame scores for each target of `test`."""
    torch.manual_seed(training.seed)
    encoder = copy.deepcopy(pretrained[0])
    batcher = Batcher(pretrained[1], encoder.shape.positions, frames, train)
    ours = variant.model == "ours"
    model: Classifier
    if ours:
        model = Ours(encoder, frames)
    elif variant.model == "baseline":
        model = Baseline(encoder, len(frames))
    else:
        features = {name: batcher.feature_values[name] for name in variant.features}
        model = Pafibert(encoder, len(frames), training.window, features)
    # Made first, so that an utterance that is too long is reported before the training.
    test_batches = [batcher(group) for group in in_batches(test, _size, _TEST_BATCH)]

    def batches(epoch: int) -> list[list[Sentence]]:
        order = random.Random(f"{training.seed} {epoch}").sample(train, len(train))
        return list(in_batches(order, _size, training.batch))

    def losses(sentences: list[Sentence]) -> dict[str, Tensor]:
        batch = batcher(sentences)
        smoothing = _OUR_SMOOTHING if ours else 0
        loss = functional.cross_entropy(model(batch), batch.frames, label_smoothing=smoothing)
        return {"loss": loss}

    rates = (
        layer_rates(encoder, training.rate, training.layers)
        if ours or training.layers
        else [(encoder, training.rate)]
    )
    fit(
        model,
        [*rates, (model.head, training.head_rate)],
        batches,
        losses,
        epochs=training.epochs,
        seed=training.seed,
        checkpoint=checkpoint,
    )
    with torch.no_grad(), mixed_precision():
        return torch.cat([model(batch) for batch in test_batches]).numpy()


def _size(sentence: Sentence) -> int:
    return len(sentence.targets)
