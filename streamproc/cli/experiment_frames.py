"""`streamproc experiment pafibert`."""

import argparse
from pathlib import Path

from streamproc.cli.extras import training_extra
from streamproc.cli.values import above_zero, positive, seed
from streamproc.errors import InputError
from streamproc.training.papers.pafibert.settings import (
    ENGLISH_ENCODER,
    FEATURES,
    LEXICONS,
    MODELS,
    OTHER_ENCODER,
    PAFIBERT,
    SAMPLINGS,
    Settings,
    Training,
    Variant,
)

_DEFAULT = " (default: %(default)s)"


def add_commands(methods: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    command = methods.add_parser(
        "pafibert",
        help="frames in team dialogue (Skachkova and Kruijff-Korbayová 2021)",
        description="Cross-validates frame classifiers on given targets, and prints a table.",
    )
    command.set_defaults(module="experiment_frames")
    command.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="label files, or folders of them"
    )
    command.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="finished folds are kept here, and are not trained again",
    )
    command.add_argument("--json", action="store_true", help="print JSON, with each fold's figures")
    command.add_argument(
        "--spacy",
        metavar="PIPELINE",
        help="a spaCy pipeline's name or folder, for `pos` and for the filter's lemmas",
    )
    _rows(command)
    _protocol(command)
    _training(command)
    _framenet(command)


def _rows(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group(
        "rows", "Each of these can be given several times."
    ).add_argument
    add(
        "--model",
        action="append",
        choices=MODELS,
        help="`framenet` is PAFIBERT trained on FrameNet alone (default: all that can run)",
    )
    add(
        "--features",
        action="append",
        default=[],
        type=_features,
        metavar="LIST",
        help=f"PAFIBERT with some of {','.join(FEATURES)}",
    )
    add(
        "--sampling",
        action="append",
        default=[],
        choices=SAMPLINGS,
        help="PAFIBERT with further examples from FrameNet",
    )
    add(
        "--filter",
        action="append",
        default=[],
        choices=LEXICONS,
        help="PAFIBERT held to the lexicon of the training folds, or to that and FrameNet's",
    )


def _protocol(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("protocol").add_argument
    add("--folds", type=positive, default=Settings.folds, metavar="N", help="at least 2" + _DEFAULT)
    add(
        "--variant-folds",
        type=positive,
        metavar="N",
        help="run features and sampling on the first N folds only",
    )
    add(
        "--min-examples",
        type=positive,
        default=Settings.min_examples,
        metavar="N",
        help="rarer frames are dropped" + _DEFAULT,
    )
    add("--seed", type=seed, default=Training.seed, help="for folds and training" + _DEFAULT)


def _training(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("training", "`ours` keeps its own rates.").add_argument
    add(
        "--encoder",
        help=f"a hub name or a folder (default: {ENGLISH_ENCODER} for English, "
        f"else {OTHER_ENCODER})",
    )
    add("--epochs", type=positive, default=Training.epochs, help="passes over a fold" + _DEFAULT)
    add("--rate", type=above_zero, default=Training.rate, help="the encoder's" + _DEFAULT)
    add("--head-rate", type=above_zero, metavar="RATE", help="the head's (default: --rate)")
    add(
        "--layers",
        type=positive,
        metavar="N",
        help="train only the top N layers, the lower ones more slowly (default: every weight)",
    )
    add("--batch", type=positive, default=Training.batch, help="targets in a step" + _DEFAULT)
    add(
        "--window",
        type=positive,
        default=Training.window,
        help="the pieces attended to on each side of the target" + _DEFAULT,
    )


def _framenet(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("FrameNet").add_argument
    add("--framenet", type=Path, metavar="DIR", help="NLTK's framenet_v17 folder")
    add("--share", type=_share, default=Settings.share, help="for blind sampling" + _DEFAULT)
    add(
        "--crop",
        type=positive,
        default=Settings.crop,
        metavar="N",
        help="the words kept on each side of a FrameNet target" + _DEFAULT,
    )
    add(
        "--per-frame",
        type=positive,
        metavar="N",
        help="the most examples of a frame for the `framenet` model (default: all)",
    )


def _features(text: str) -> tuple[str, ...]:
    names = {name.strip().lower() for name in text.split(",")}
    if not names <= set(FEATURES):
        raise argparse.ArgumentTypeError(f"the features are {','.join(FEATURES)}")
    return tuple(name for name in FEATURES if name in names)


def _share(text: str) -> float:
    if (share := above_zero(text)) > 1:
        raise argparse.ArgumentTypeError(f"{text!r} is more than 1")
    return share


def _settings(args: argparse.Namespace) -> Settings:
    models = args.model or [model for model in MODELS if args.framenet or model != "framenet"]
    variants = [Variant(model) for model in models]
    if args.features or args.sampling or args.filter:
        variants.append(PAFIBERT)
    variants += [Variant("pafibert", features=features) for features in args.features]
    variants += [Variant("pafibert", sampling=sampling) for sampling in args.sampling]
    if args.folds < 2:
        raise InputError("cross-validation needs at least 2 --folds")
    if not args.spacy and any("pos" in variant.features for variant in variants):
        raise InputError("the feature `pos` needs --spacy, such as --spacy en_core_web_sm")
    if not args.framenet and ("framenet" in args.filter or any(v.reads_framenet for v in variants)):
        raise InputError("sampling, and the `framenet` model and filter, need --framenet DIR")
    training = Training(
        epochs=args.epochs,
        rate=args.rate,
        head_rate=args.head_rate or args.rate,
        layers=args.layers,
        batch=args.batch,
        window=args.window,
        seed=args.seed,
    )
    return Settings(
        variants=tuple(dict.fromkeys(variants)),
        training=training,
        encoder=args.encoder,
        lexicons=tuple(dict.fromkeys(args.filter)),
        folds=args.folds,
        variant_folds=args.variant_folds,
        min_examples=args.min_examples,
        spacy=args.spacy,
        framenet=args.framenet,
        share=args.share,
        crop=args.crop,
        per_frame=args.per_frame,
    )


def run(args: argparse.Namespace) -> int:
    settings = _settings(args)
    with training_extra():
        from streamproc.training.papers.pafibert.protocol import Experiment
    report = Experiment(args.paths, args.out, settings).run()
    print(report.to_json() if args.json else report.to_table())
    return 0
