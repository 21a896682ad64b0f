"""`streamproc train`."""

import argparse
from pathlib import Path

from streamproc.cli.extras import training_extra
from streamproc.cli.values import positive

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def add_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="label files, or folders; of a folder with train/ subfolders only those are read",
    )
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder")
    command.add_argument(
        "--tradr",
        type=Path,
        metavar="DIR",
        help="the public TRADR tables, for the eight German act classes and the order slots",
    )
    command.add_argument("--encoder", default=DEFAULT_ENCODER, help="a hub name or a folder")
    command.add_argument("--epochs", type=positive, default=18, help="default: %(default)s")
    command.add_argument("--seed", type=int, default=0, help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    with training_extra():
        from streamproc.training.train import train
    train(
        args.paths,
        args.out,
        tradr_folder=args.tradr,
        encoder=args.encoder,
        epochs=args.epochs,
        seed=args.seed,
    )
    return 0
