"""From label files to a model folder."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import msgspec
import torch

from streamproc.errors import InputError
from streamproc.model.folder import MANIFEST, VOCABULARY, write_manifest
from streamproc.training import tradr
from streamproc.training.corpus import read_dialogues
from streamproc.training.examples import Sampler
from streamproc.training.export import export_graphs
from streamproc.training.fit import fit
from streamproc.training.inventory import labels_for
from streamproc.training.links import train_linker
from streamproc.training.losses import Objective
from streamproc.training.pretrained import load_pretrained

log = logging.getLogger(__name__)

_CHECKPOINT = "checkpoint.safetensors"
_CALIBRATION_TURNS = 400


def train(
    paths: Sequence[Path],
    out: Path,
    *,
    tradr_folder: Path | None,
    encoder: str,
    epochs: int,
    seed: int,
) -> None:
    """Writes the int8 model to `out`, and the float model that it was made from to `out/float`.

    An interrupted run goes on from its last epoch when it is started again.
    """
    dialogues = read_dialogues(paths, "train")
    if tradr_folder:
        dialogues = tradr.add_training_labels(dialogues, tradr_folder)
    labels = labels_for(dialogues)
    utterances = [u for dialogue in dialogues for u in dialogue.utterances]
    settings = {"encoder": encoder, "epochs": epochs, "seed": seed, "utterances": len(utterances)}
    run = hashlib.sha256(msgspec.json.encode([settings, dialogues])).hexdigest()
    if (out / MANIFEST).exists() and not (out / _CHECKPOINT).exists():
        raise InputError(f"{out} already holds a model: choose another --out")
    (out / "float").mkdir(parents=True, exist_ok=True)

    log.info("training on %d utterances of %d dialogues", len(utterances), len(dialogues))
    torch.manual_seed(seed)
    network, vocabulary = load_pretrained(encoder, labels, (u.text for u in utterances))
    sampler = Sampler(dialogues, vocabulary, seed)
    objective = Objective(network, utterances)
    fit(
        network, objective, sampler, epochs=epochs, seed=seed, checkpoint=out / _CHECKPOINT, run=run
    )

    calibration = sampler.epoch(seed)[:_CALIBRATION_TURNS]
    entries = json.dumps(vocabulary.entries, ensure_ascii=False, separators=(",", ":"))
    for folder, turns in ((out / "float", None), (out, calibration)):
        export_graphs(network, folder, turns)
        train_linker(dialogues, folder, seed)
        (folder / VOCABULARY).write_text(entries, encoding="utf-8")
        write_manifest(folder, labels, asdict(network.shape), settings)
    log.info("wrote %s", out)
