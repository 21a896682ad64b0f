"""`streamproc corpus`."""

import argparse

from streamproc.training.data.join import join_corpus


def run(args: argparse.Namespace) -> int:
    written = join_corpus(args.labels, args.out, tradr_folder=args.tradr, multicat=args.multicat)
    for source, dialogues in written.items():
        print(f"{source}: {dialogues} dialogues" if dialogues else f"{source}: needs --{source}")
    return 0
