"""Writes a trained network as a model folder."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from streamproc.model.calibration import Calibration, read_calibration
from streamproc.model.folder import CALIBRATION, LEXICON, MANIFEST, VOCABULARY, write_manifest
from streamproc.model.lexicon import Lexicon
from streamproc.model.network import Network
from streamproc.model.parser import Model
from streamproc.model.pieces import Pieces, Vocabulary
from streamproc.training.data.framenet import FrameNet
from streamproc.training.data.labelled import Dialogue
from streamproc.training.fit.calibrating import fit_calibration
from streamproc.training.fit.export import export_graphs
from streamproc.training.scoring.framenet import score_framenet
from streamproc.training.scoring.utterances import score


@dataclass(frozen=True)
class Parts:
    """A `lexicon` that is None is taken over from the `base` model."""

    network: Network
    vocabulary: Vocabulary
    lexicon: Lexicon | None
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
    # Made aside, so that an interrupted run never leaves what looks like a finished model.
    with TemporaryDirectory(dir=out) as aside:
        folder = Path(aside)
        (folder / VOCABULARY).write_text(parts.vocabulary.to_json(), encoding="utf-8")
        if parts.lexicon:
            (folder / LEXICON).write_text(parts.lexicon.to_json(), encoding="utf-8")
        elif parts.base and (parts.base / LEXICON).exists():
            shutil.copyfile(parts.base / LEXICON, folder / LEXICON)
        export_graphs(parts.network, folder, turns)
        _seal(parts, folder)
        calibrations = _calibrations(folder, parts.base, dev, framenet)
        (folder / CALIBRATION).write_text(json.dumps(calibrations))
        _seal(parts, folder)
        (out / "float").mkdir(exist_ok=True)
        for table in folder.glob("*.json"):
            shutil.copyfile(table, out / "float" / table.name)
        export_graphs(parts.network, out / "float", None)
        _seal(parts, out / "float")
        for file in sorted(folder.iterdir(), key=lambda file: file.name == MANIFEST):
            file.replace(out / file.name)


def _seal(parts: Parts, folder: Path) -> None:
    write_manifest(folder, parts.network.labels, asdict(parts.network.shape), parts.settings)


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
