"""Opens the transcripts named on the command line."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from streamproc.cli.console import warn
from streamproc.errors import RecordError
from streamproc.records.turns import DEFAULT_MISSION
from streamproc.transcripts.jsonl import Line, read_jsonl

_LONG_FILE_BYTES = 50_000


def arrivals(args: argparse.Namespace, stdin: str = "stdin") -> Iterator[tuple[str, list[Line]]]:
    """The lines that have arrived, each batch with its file. `stdin` names that one in ids."""
    for file in args.files:
        piped = file == "-"
        # A file name that is not UTF-8 could not be written into a record.
        path = Path(stdin if piped else os.fsencode(file).decode(errors="replace"))
        mission = args.mission or (DEFAULT_MISSION if piped else path.stem)
        with nullcontext(sys.stdin.buffer) if piped else Path(file).open("rb") as stream:
            for lines in read_jsonl(cast(BufferedIOBase, stream), name=path.name, mission=mission):
                yield file, lines


def report(file: str, line: Line, error: RecordError) -> None:
    warn(f"{'stdin' if file == '-' else file}, line {line.number}: {error}")


@contextmanager
def progress(files: list[str], *, stdout_is_log: bool) -> Iterator[Callable[[Line], None]]:
    """Shows a bar on a terminal while long files are read. A missing file fails here, at once."""
    total = sum(Path(file).stat().st_size for file in files if file != "-")
    # Raw JSON on the same terminal would tear the bar.
    torn = sys.stdout.isatty() and not stdout_is_log
    if total < _LONG_FILE_BYTES or "-" in files or torn or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("Reading", total=total)
        yield lambda line: bar.advance(task, line.size)
