"""From label files and incident files to a model folder."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import torch

from streamproc.errors import InputError
from streamproc.model.folder import MANIFEST, VOCABULARY, read_manifest
from streamproc.model.labels import FrameRoles
from streamproc.model.network import Network
from streamproc.model.pieces import Vocabulary, vocabulary_from_json
from streamproc.model.weights import load_network
from streamproc.training.data import tradr
from streamproc.training.data.corpus import read_dialogues
from streamproc.training.data.framenet import FrameNet
from streamproc.training.data.incidents.reading import (
    incident_files,
    read_incidents,
    with_label_files,
)
from streamproc.training.data.incidents.situation import Incident
from streamproc.training.data.inventory import labels_for
from streamproc.training.data.label_files import label_files
from streamproc.training.data.labelled import Dialogue
from streamproc.training.fit import adapting, curriculum
from streamproc.training.fit.loop import Checkpoint
from streamproc.training.fit.pretrained import load_encoder
from streamproc.training.fit.prose import ProseCourse
from streamproc.training.fit.saving import Parts, save_model

log = logging.getLogger(__name__)
_CHECKPOINT = "checkpoint.safetensors"
_QUANTIZING_TURNS = 400
_SETTLING_EPOCHS = 2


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


@dataclass(frozen=True)
class _Start:
    """The network before training, all that it is to train on, and where it came from."""

    network: Network
    vocabulary: Vocabulary
    dialogues: list[Dialogue]
    incidents: list[Incident]
    pace: curriculum.Pace
    origin: dict[str, Any]


def train(paths: Sequence[Path], out: Path, recipe: Recipe) -> None:
    """Writes the int8 model to `out`, and the float model that it was made from to `out/float`.

    An interrupted run goes on from its last epoch when it is started again.
    """
    if recipe.base and recipe.base.resolve() in (out.resolve(), out.resolve() / "float"):
        raise InputError("--out would overwrite the model of --from: choose another folder")
    if (out / MANIFEST).exists():
        raise InputError(f"{out} already holds a model: choose another --out")
    own = read_dialogues(with_label_files(paths, "train"), "train")
    incidents = read_incidents(file for path in paths for file in incident_files(path, "train"))
    if recipe.tradr:
        own = tradr.add_training_labels(own, recipe.tradr)
    dev = _dev_dialogues(paths)
    framenet = FrameNet(recipe.framenet) if recipe.framenet else None
    torch.manual_seed(recipe.seed)
    start = _start(own, incidents, recipe, framenet.frames if framenet else [])
    prose = ProseCourse(framenet, start.vocabulary, recipe.seed) if framenet else None
    settings = start.origin | {
        "epochs": recipe.epochs,
        "seed": recipe.seed,
        "utterances": sum(len(dialogue.utterances) for dialogue in start.dialogues),
        "transmissions": sum(len(incident.steps) for incident in start.incidents),
    }
    log.info("training on %(utterances)d utterances and %(transmissions)d transmissions", settings)
    settings |= {"framenet_sentences": prose.sentences} if prose else {}
    told = [(step.text, step.facts) for incident in start.incidents for step in incident.steps]
    run = hashlib.sha256(msgspec.json.encode([settings, start.dialogues, told])).hexdigest()
    out.mkdir(parents=True, exist_ok=True)
    material = start.dialogues, start.incidents, prose
    course = curriculum.Curriculum(
        start.network, start.vocabulary, material, start.pace, recipe.seed
    )
    course.teach(recipe.epochs, Checkpoint(out / _CHECKPOINT, run), is_trained=bool(recipe.base))
    if start.pace is curriculum.TRACKING:
        curriculum.Curriculum(
            start.network, start.vocabulary, material, curriculum.SETTLING, recipe.seed
        ).teach(_SETTLING_EPOCHS, None, is_trained=True)
    lexicon = prose.lexicon if prose else None
    parts = Parts(start.network, start.vocabulary, lexicon, recipe.base, settings)
    turns = [example.pieces for example in course.sampler.epoch(recipe.seed)[:_QUANTIZING_TURNS]]
    save_model(parts, out, turns, dev, framenet)
    (out / _CHECKPOINT).unlink()
    log.info("wrote %s", out)


def _dev_dialogues(paths: Sequence[Path]) -> list[Dialogue]:
    files = {file.resolve() for path in paths for file in label_files(path, "**/dev")}
    return read_dialogues(sorted(files), "dev")


def _start(
    dialogues: list[Dialogue], incidents: list[Incident], recipe: Recipe, frames: list[FrameRoles]
) -> _Start:
    if not dialogues and (recipe.whole or not recipe.base):
        raise InputError("incident files alone can only adapt a model: use --from, and no --whole")
    if recipe.base is None:
        texts = [u.text for dialogue in dialogues for u in dialogue.utterances]
        texts += [step.text for incident in incidents for step in incident.steps]
        encoder, vocabulary = load_encoder(recipe.encoder, texts)
        labels = replace(labels_for(dialogues, None, frames), tracks=bool(incidents))
        network = Network(encoder.shape, labels)
        network.encoder = encoder
        origin = {"encoder": Path(recipe.encoder).name}
        return _Start(network, vocabulary, dialogues, incidents, curriculum.FULL, origin)
    manifest = read_manifest(recipe.base)
    known = manifest.labels
    # A tracker that did not learn along with the encoder would no longer understand it.
    tracks = bool(incidents) or (known.tracks and not recipe.whole)
    pace = curriculum.TRACKING if incidents else curriculum.FULL
    if not recipe.whole:
        pace = curriculum.TRACKING if tracks and not known.tracks else curriculum.ADAPTING
        dialogues = dialogues + adapting.rehearsal(dialogues, known, recipe.seed)
        if tracks:
            incidents += adapting.rehearsed_incidents(
                incidents, recipe.seed, every=not known.tracks
            )
    labels = replace(labels_for(dialogues, known, frames), tracks=tracks)
    network = adapting.grown(load_network(recipe.base, manifest), labels)
    vocabulary = vocabulary_from_json((recipe.base / VOCABULARY).read_text(encoding="utf-8"))
    whence = {"from": manifest.name, "whole": recipe.whole}
    return _Start(network, vocabulary, dialogues, incidents, pace, whence)
