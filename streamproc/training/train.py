"""From label files to a model folder."""

import hashlib
import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import Tensor

from streamproc.errors import InputError
from streamproc.model.folder import MANIFEST, VOCABULARY, read_manifest
from streamproc.model.network import Network
from streamproc.model.pieces import Vocabulary, vocabulary_from_json
from streamproc.model.weights import load_network
from streamproc.training import adapting, tradr
from streamproc.training.corpus import Dialogue, read_dialogues
from streamproc.training.examples import Example, Sampler
from streamproc.training.fit import (
    ENCODER_RATE,
    HEAD_RATE,
    Checkpoint,
    Rates,
    fit,
    in_batches,
    layer_rates,
)
from streamproc.training.framenet import FrameNet
from streamproc.training.inventory import labels_for
from streamproc.training.losses import Objective
from streamproc.training.pretrained import load_encoder
from streamproc.training.prose import Prose, ProseCourse, prose_losses
from streamproc.training.saving import Parts, save_model

log = logging.getLogger(__name__)

_CHECKPOINT = "checkpoint.safetensors"
_BATCH_PIECES = 640
_QUANTIZING_TURNS = 400
_ADAPTED_LAYERS = 3
_ADAPTING_SHARE = 0.3


@dataclass(frozen=True)
class Recipe:
    """With a `base` model, training adapts it gently, unless it is to learn anew as a `whole`."""

    encoder: str
    base: Path | None
    whole: bool
    tradr: Path | None
    framenet: Path | None
    epochs: int
    seed: int

    @property
    def adapts(self) -> bool:
        return self.base is not None and not self.whole


def train(paths: Sequence[Path], out: Path, recipe: Recipe) -> None:
    """Writes the int8 model to `out`, and the float model that it was made from to `out/float`.

    An interrupted run goes on from its last epoch when it is started again.
    """
    if recipe.base and recipe.base.resolve() in (out.resolve(), out.resolve() / "float"):
        raise InputError("--out would overwrite the model of --from: choose another folder")
    if (out / MANIFEST).exists() and not (out / _CHECKPOINT).exists():
        raise InputError(f"{out} already holds a model: choose another --out")
    own = read_dialogues(paths, "train")
    if recipe.tradr:
        own = tradr.add_training_labels(own, recipe.tradr)
    dev = _dev_dialogues(paths)
    framenet = FrameNet(recipe.framenet) if recipe.framenet else None

    torch.manual_seed(recipe.seed)
    network, vocabulary, dialogues, origin = _start(own, recipe, framenet)
    utterances = [u for dialogue in dialogues for u in dialogue.utterances]
    log.info("training on %d utterances of %d dialogues", len(utterances), len(dialogues))
    prose = ProseCourse(framenet, vocabulary, recipe.seed) if framenet else None
    settings = origin | {
        "epochs": recipe.epochs,
        "seed": recipe.seed,
        "utterances": len(utterances),
    }
    settings |= {"framenet_sentences": prose.sentences} if prose else {}
    run = hashlib.sha256(msgspec.json.encode([settings, dialogues])).hexdigest()
    (out / "float").mkdir(parents=True, exist_ok=True)

    sampler = Sampler(dialogues, vocabulary, recipe.seed)
    objective = Objective(network, utterances)
    _learn(objective, sampler, prose, recipe, Checkpoint(out / _CHECKPOINT, run))
    parts = Parts(
        network=network,
        vocabulary=vocabulary,
        lexicon=prose.lexicon if prose else None,
        base=recipe.base,
        linked=None if recipe.adapts else dialogues,
        settings=settings,
    )
    turns = [example.pieces for example in sampler.epoch(recipe.seed)[:_QUANTIZING_TURNS]]
    save_model(parts, out, turns, dev, framenet)
    log.info("wrote %s", out)


def _dev_dialogues(paths: Sequence[Path]) -> list[Dialogue]:
    files = {file.resolve() for path in paths for file in path.glob("**/dev/*.jsonl")}
    return read_dialogues(sorted(files), "dev")


def _start(
    own: list[Dialogue], recipe: Recipe, framenet: FrameNet | None
) -> tuple[Network, Vocabulary, list[Dialogue], dict[str, Any]]:
    """The network before training, all that it is to train on, and where it came from."""
    frames = framenet.frames if framenet else []
    if recipe.base is None:
        texts = (u.text for dialogue in own for u in dialogue.utterances)
        encoder, vocabulary = load_encoder(recipe.encoder, texts)
        network = Network(encoder.shape, labels_for(own, None, frames))
        network.encoder = encoder
        return network, vocabulary, own, {"encoder": Path(recipe.encoder).name}
    manifest = read_manifest(recipe.base)
    dialogues = (
        own + adapting.rehearsal(own, manifest.labels, recipe.seed) if recipe.adapts else own
    )
    labels = labels_for(dialogues, manifest.labels, frames)
    network = adapting.grown(load_network(recipe.base, manifest), labels)
    vocabulary = vocabulary_from_json((recipe.base / VOCABULARY).read_text(encoding="utf-8"))
    return network, vocabulary, dialogues, {"from": manifest.name, "whole": recipe.whole}


def _learn(
    objective: Objective,
    sampler: Sampler,
    prose: ProseCourse | None,
    recipe: Recipe,
    checkpoint: Checkpoint,
) -> None:
    network = objective.network

    def turns(epoch: int) -> list[list[Example]]:
        drawn = sampler.epoch(recipe.seed + epoch)
        return list(in_batches(drawn, lambda example: len(example.pieces.ids), _BATCH_PIECES))

    def batches(epoch: int) -> list[list[Example] | list[Prose]]:
        drawn = [*turns(epoch), *(prose.epoch(epoch, recipe.epochs) if prose else ())]
        random.Random(recipe.seed + epoch).shuffle(drawn)
        return drawn

    def losses(batch: list[Any]) -> dict[str, Tensor]:
        if network.framenet and isinstance(batch[0], Prose):
            return prose_losses(network, network.framenet, batch)
        return objective.losses(batch)

    if recipe.base and not checkpoint.epochs_done():
        objective.recall(turns(0))
    rates = _rates(network, recipe)
    fit(
        objective,
        rates,
        batches,
        losses,
        epochs=recipe.epochs,
        seed=recipe.seed,
        checkpoint=checkpoint,
    )


def _rates(network: Network, recipe: Recipe) -> Rates:
    share = _ADAPTING_SHARE if recipe.adapts else 1
    rate = ENCODER_RATE * share * min(1, 384 / network.shape.width)
    rates = layer_rates(network.encoder, rate, _ADAPTED_LAYERS if recipe.adapts else None)
    heads = [network.word_heads, network.role_head, network.context_head]
    rates += [(head, HEAD_RATE * share) for head in heads]
    return [*rates, (network.framenet, HEAD_RATE)] if network.framenet else rates
