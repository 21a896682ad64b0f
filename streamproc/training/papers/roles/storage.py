"""The saved form of a model: a folder with a JSON description and plain arrays. No pickle."""

import hashlib
from pathlib import Path

import msgspec
import numpy as np
from safetensors import numpy as tensors

from streamproc.errors import ModelError
from streamproc.training.papers.roles import features, predicates
from streamproc.training.papers.roles.arguments import ArgumentFinder
from streamproc.training.papers.roles.classifying import (
    FLAT_OR_NONE,
    HIERARCHY,
    RoleClassifier,
)
from streamproc.training.papers.roles.detecting import Detector
from streamproc.training.papers.roles.inventory import Inventory
from streamproc.training.papers.roles.labeller import RoleLabeller
from streamproc.training.papers.roles.linear import BIAS, Linear
from streamproc.training.papers.roles.parsing import Parser
from streamproc.training.papers.roles.predicates import Lexicon, PredicateFinder

# Goes up with any change to the layout, the hashing or the value of a feature.
FORMAT = 1
_DESCRIPTION, _WEIGHTS = "roles.json", "roles.safetensors"
_PREDICATES, _FRAMES, _ARGUMENTS = "predicates", "frames", "arguments"
_STEPS = {"hierarchical": HIERARCHY, "nominal": (FLAT_OR_NONE,)}


class _Version(msgspec.Struct):
    format: int


class _Description(_Version):
    method: str
    pipeline: str
    scheme: str
    weights_sha256: str
    predicate_threshold: float
    argument_threshold: float
    reranks: bool
    templates: dict[str, list[str]]
    spellings: dict[str, str]
    inventory: Inventory
    lexicon: Lexicon


def save(labeller: RoleLabeller, folder: Path) -> None:
    finder, arguments = labeller.predicates, labeller.arguments
    models = {
        _PREDICATES: finder.detector.model,
        _FRAMES: finder.frames,
        _ARGUMENTS: arguments.detector.model,
        **arguments.classifier.steps,
    }
    arrays: dict[str, np.ndarray] = {}
    for name, model in models.items():
        for template, (keys, values) in model.weights.items():
            arrays[f"{name}/{template}/keys"] = keys
            arrays[f"{name}/{template}/weights"] = values
    weights = tensors.save(arrays)
    description = _Description(
        format=FORMAT,
        method=labeller.method,
        pipeline=labeller.parser.pipeline,
        scheme=labeller.parser.scheme,
        weights_sha256=hashlib.sha256(weights).hexdigest(),
        predicate_threshold=finder.detector.threshold,
        argument_threshold=arguments.detector.threshold,
        reranks=arguments.reranks,
        templates={name: list(model.weights) for name, model in models.items()},
        spellings=labeller.parser.spellings,
        inventory=arguments.classifier.inventory,
        lexicon=finder.lexicon,
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _WEIGHTS).write_bytes(weights)
    (folder / _DESCRIPTION).write_bytes(msgspec.json.encode(description))


def load(folder: Path | str, pipeline: str | None = None) -> RoleLabeller:
    """`pipeline` says where the spaCy pipeline is, if not where it was in training."""
    folder = Path(folder)
    stored, weights = _read(folder)
    arrays = tensors.load(weights)

    def model(name: str, columns: tuple[str, ...]) -> Linear:
        templates = stored.templates[name]
        if unknown := {c for t in templates for c in t.split("+")} - {BIAS, *columns}:
            raise KeyError(min(unknown))
        pairs = ((arrays[f"{name}/{t}/keys"], arrays[f"{name}/{t}/weights"]) for t in templates)
        return Linear(dict(zip(templates, pairs, strict=True)))

    try:
        targets = Detector(model(_PREDICATES, predicates.COLUMNS), stored.predicate_threshold)
        finder = PredicateFinder(stored.lexicon, targets, model(_FRAMES, predicates.COLUMNS))
        detector = Detector(model(_ARGUMENTS, features.COLUMNS), stored.argument_threshold)
        steps = {step: model(step, features.COLUMNS) for step in _STEPS[stored.method]}
    except KeyError as error:
        raise ModelError(f"{folder / _DESCRIPTION} is damaged, at {error}") from error
    parser = Parser(pipeline or stored.pipeline, stored.spellings)
    if parser.scheme != stored.scheme:
        raise ModelError(
            f"{folder} was trained on the parses of {stored.pipeline}, and {parser.pipeline} has "
            f"other tags or relations ({parser.scheme}, not {stored.scheme})"
        )
    arguments = ArgumentFinder(detector, RoleClassifier(stored.inventory, steps), stored.reranks)
    return RoleLabeller(stored.method, parser, finder, arguments)


def _read(folder: Path) -> tuple[_Description, bytes]:
    try:
        raw = (folder / _DESCRIPTION).read_bytes()
        if (version := msgspec.json.decode(raw, type=_Version).format) != FORMAT:
            raise ModelError(f"{folder} has format {version}; this version reads format {FORMAT}")
        stored = msgspec.json.decode(raw, type=_Description)
        weights = (folder / _WEIGHTS).read_bytes()
    except OSError as error:
        raise ModelError(
            f"{folder} is no model from `experiment hierarchical` or `experiment nominal`: "
            f"{error.filename}: {error.strerror}"
        ) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ModelError(f"{folder / _DESCRIPTION} is damaged: {error}") from error
    if hashlib.sha256(weights).hexdigest() != stored.weights_sha256:
        raise ModelError(f"{folder / _WEIGHTS} is damaged, or belongs to another model")
    return stored, weights
