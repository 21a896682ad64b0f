"""`streamproc train`."""

import argparse
from pathlib import Path

from streamproc.cli.extras import training_extra
from streamproc.cli.values import positive
from streamproc.errors import InputError

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_EPOCHS = 18
_ADAPTING_EPOCHS = 6


def add_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="label or *.incident files, or folders (their train/ subfolders, if they have any)",
    )
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder")
    command.add_argument(
        "--tradr",
        type=Path,
        metavar="DIR",
        help="the public TRADR tables, for the eight German act classes and the order slots",
    )
    command.add_argument(
        "--framenet", type=Path, metavar="DIR", help="FrameNet 1.7, for the framenet profile"
    )
    start = command.add_mutually_exclusive_group()
    start.add_argument("--encoder", default=DEFAULT_ENCODER, help="a hub name or a folder")
    start.add_argument(
        "--from",
        dest="base",
        nargs="?",
        const="bundled",
        metavar="MODEL",
        help="adapt a model folder, or the model `bundled`, to these files",
    )
    command.add_argument(
        "--whole",
        action="store_true",
        help="with --from: train at the full rate, on these files alone",
    )
    command.add_argument(
        "--epochs", type=positive, help=f"default: {_EPOCHS}, or {_ADAPTING_EPOCHS} to adapt"
    )
    command.add_argument("--seed", type=int, default=0, help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    if args.whole and not args.base:
        raise InputError("--whole goes with --from")
    with training_extra():
        from streamproc.model.folder import BUNDLED
        from streamproc.training.fit.train import Recipe, train
    recipe = Recipe(
        encoder=args.encoder,
        base=args.base and (BUNDLED if args.base == "bundled" else Path(args.base)),
        whole=args.whole,
        tradr=args.tradr,
        framenet=args.framenet,
        epochs=args.epochs or (_ADAPTING_EPOCHS if args.base and not args.whole else _EPOCHS),
        seed=args.seed,
    )
    train(args.paths, args.out, recipe)
    return 0
