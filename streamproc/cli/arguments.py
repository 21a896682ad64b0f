"""The command line."""

import argparse
from importlib.metadata import version
from pathlib import Path

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="streamproc", description="Turns transcribed radio traffic into mission events."
    )
    root.add_argument("--version", action="version", version=f"streamproc {version('streamproc')}")
    commands = root.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        added.set_defaults(module=module)
        return added

    _run(command("run", "run", "turn transcripts into events, frames or state"))
    _train(command("train", "train", "train a model on label files"))
    _eval(command("eval", "evaluate", "score a model on label files"))
    _corpus(command("corpus", "corpus", "join the project's labels to the public text"))
    return root


def _model(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--model", type=Path, metavar="DIR", help="a model folder (default: the bundled model)"
    )


def _transcripts(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "files", nargs="+", metavar="FILE", help="JSON Lines, a turn a line; - is standard input"
    )
    command.add_argument(
        "--roster", type=Path, metavar="CSV", help="the units, with the columns unit,role,names"
    )
    command.add_argument(
        "--mission", help="the mission of turns that name none (default: the file's name)"
    )


def _run(command: argparse.ArgumentParser) -> None:
    _transcripts(command)
    command.add_argument(
        "--emit",
        choices=("events", "frames", "state"),
        default="events",
        help="what to print; state is printed at the end, once a mission (default: events)",
    )
    command.add_argument(
        "--format",
        choices=("auto", "json", "log"),
        default="auto",
        help="auto is a readable log on a terminal and JSON Lines elsewhere",
    )
    _model(command)


def _train(command: argparse.ArgumentParser) -> None:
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


def _eval(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="each is scored as one set: a label file, a folder (its dev/ subfolders, if it has "
        "any), or a TRADR acts or order-slots table",
    )
    command.add_argument(
        "--no-speakers", action="store_true", help="withhold the speakers and the roster"
    )
    command.add_argument("--json", action="store_true", help="print JSON Lines, with counts")
    _model(command)


def _corpus(command: argparse.ArgumentParser) -> None:
    command.add_argument("labels", type=Path, metavar="CORPUS", help="the repository's corpus/")
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    command.add_argument(
        "--tradr", type=Path, metavar="DIR", help="the folder with acts-train.csv and acts-dev.csv"
    )
    command.add_argument(
        "--multicat", type=Path, metavar="JSONL", help="MultiCAT's utterance table, a row a line"
    )
