"""`streamproc experiment`: the methods of the three papers."""

import argparse

from streamproc.cli import experiment_frames, experiment_roles


def add_commands(command: argparse.ArgumentParser) -> None:
    methods = command.add_subparsers(metavar="METHOD", required=True)
    experiment_frames.add_commands(methods)
    experiment_roles.add_commands(methods)
