"""A model folder: a manifest, a vocabulary, ONNX graphs and the small tables beside them."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from streamproc.errors import ModelError
from streamproc.model.labels import FrameRoles, Labels

BUNDLED = Path(__file__).parent / "bundled"
FORMAT = "streamproc-model"
FORMAT_VERSION = 3
MANIFEST = "manifest.json"
VOCABULARY = "vocabulary.json"
GRAPHS = WORDS, ROLES, CONTEXT = ("words.onnx", "roles.onnx", "context.onnx")
TRACKER = "tracker.onnx"
CALIBRATION = "calibration.json"
LEXICON = "lexicon.json"
FRAMENET_GRAPHS = FRAMENET_WORDS, FRAMENET_ROLES = ("framenet-words.onnx", "framenet-roles.onnx")


@dataclass(frozen=True)
class Manifest:
    name: str
    labels: Labels
    encoder: dict[str, Any]
    version: int = FORMAT_VERSION


def graphs_of(labels: Labels) -> tuple[str, ...]:
    return (*GRAPHS, *FRAMENET_GRAPHS * bool(labels.framenet), *[TRACKER] * labels.tracks)


def _files(labels: Labels, calibrated: bool) -> list[str]:
    optional = [CALIBRATION] * calibrated + [LEXICON] * bool(labels.framenet)
    return [VOCABULARY, *graphs_of(labels), *optional]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(
    folder: Path, labels: Labels, encoder: dict[str, Any], training: dict[str, Any]
) -> None:
    """Seals a folder whose other files are written. The model's name follows from their content."""
    files = {
        name: _digest(folder / name) for name in _files(labels, (folder / CALIBRATION).exists())
    }
    manifest = {
        "format": FORMAT,
        "v": FORMAT_VERSION,
        "name": "radio-" + hashlib.sha256("".join(files.values()).encode()).hexdigest()[:8],
        "files": files,
        "training": training,
        "encoder": encoder,
        "labels": asdict(labels),
    }
    (folder / MANIFEST).write_text(
        json.dumps(manifest, separators=(",", ":")) + "\n", encoding="utf-8"
    )


def read_manifest(folder: Path) -> Manifest:
    """Checks that the folder is a whole model of ours, in a format that this release reads."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise ValueError(f"its format is {manifest['format']!r}")
        if manifest["v"] > FORMAT_VERSION:
            raise ModelError(
                f"{folder} has model format {manifest['v']}, and this release reads up to "
                f"{FORMAT_VERSION}: upgrade streamproc"
            )
        frames = {
            profile: [FrameRoles(**frame) for frame in manifest["labels"].get(profile, ())]
            for profile in ("frames", "framenet")
        }
        labels = Labels(**manifest["labels"] | frames)
        for name in _files(labels, CALIBRATION in manifest["files"]):
            if _digest(folder / name) != manifest["files"][name]:
                raise ModelError(f"{folder / name} is damaged: its checksum is not the manifest's")
        return Manifest(manifest["name"], labels, manifest["encoder"], manifest["v"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = f"{MANIFEST} has no {error}" if isinstance(error, KeyError) else error
        raise ModelError(
            f"{folder} is not a streamproc model folder, as `streamproc train` writes it: {cause}"
        ) from error
