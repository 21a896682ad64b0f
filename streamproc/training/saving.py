"""Writes a trained network as a model folder."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from streamproc.model.calibration import Calibration, read_calibration
from streamproc.model.folder import CALIBRATION, LEXICON, LINKER, VOCABULARY, write_manifest
from streamproc.model.lexicon import Lexicon
from streamproc.model.network import Network
from streamproc.model.parser import Model
from streamproc.model.pieces import Pieces, Vocabulary
from streamproc.training.calibrating import fit_calibration
from streamproc.training.corpus import Dialogue
from streamproc.training.export import export_graphs
from streamproc.training.framenet import FrameNet
from streamproc.training.framenet_scoring import score_framenet
from streamproc.training.links import train_linker
from streamproc.training.scoring import score


@dataclass(frozen=True)
class Parts:
    """The linker learns from `linked`. What is None is taken over from the `base` model."""

    network: Network
    vocabulary: Vocabulary
    lexicon: Lexicon | None
    linked: Sequence[Dialogue] | None
    base: Path | None
    settings: dict[str, Any]


def save_model(
    parts: Parts,
    out: Path,
    turns: Sequence[Pieces],
    dev: Sequence[Dialogue],
    framenet: FrameNet | None,
) -> None:
    """`turns` set the int8 scales. `dev` and FrameNet's dev documents calibrate the confidences."""
    (out / VOCABULARY).write_text(parts.vocabulary.to_json(), encoding="utf-8")
    for name in (LINKER, LEXICON):
        if parts.base and (parts.base / name).exists():
            shutil.copyfile(parts.base / name, out / name)
    if parts.linked:
        train_linker(parts.linked, out, parts.settings["seed"])
    if parts.lexicon:
        (out / LEXICON).write_text(parts.lexicon.to_json(), encoding="utf-8")
    export_graphs(parts.network, out, turns)

    def seal(folder: Path) -> None:
        write_manifest(folder, parts.network.labels, asdict(parts.network.shape), parts.settings)

    (out / CALIBRATION).unlink(missing_ok=True)
    seal(out)
    (out / CALIBRATION).write_text(json.dumps(_calibrations(out, parts.base, dev, framenet)))
    seal(out)
    for table in out.glob("*.json"):
        shutil.copyfile(table, out / "float" / table.name)
    export_graphs(parts.network, out / "float", None)
    seal(out / "float")


def _calibrations(
    folder: Path, base: Path | None, dev: Sequence[Dialogue], framenet: FrameNet | None
) -> dict[str, Calibration]:
    findings = dict(score(Model(folder, "cpu"), dev, joined=False, speakers=True).confidences)
    if framenet:
        scores = score_framenet(Model(folder, "cpu", "framenet"), framenet, "dev")
        findings["framenet"] = scores.confidences["frame"]
    return {
        kind: fit_calibration(findings.get(kind, ())) or read_calibration(base or folder, kind)
        for kind in ("frame", "event", "framenet")
    }
