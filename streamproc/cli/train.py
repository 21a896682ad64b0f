"""`streamproc train`."""

import argparse
import logging

from streamproc.errors import StreamprocError


def run(args: argparse.Namespace) -> int:
    try:
        from streamproc.training.train import train
    except ModuleNotFoundError as error:
        raise StreamprocError(
            f"training needs {error.name}: install the `train` extra, with pip install '.[train]'"
        ) from error
    logging.basicConfig(format="%(message)s")
    logging.getLogger("streamproc").setLevel(logging.INFO)
    train(
        args.paths,
        args.out,
        tradr_folder=args.tradr,
        encoder=args.encoder,
        epochs=args.epochs,
        seed=args.seed,
    )
    return 0
