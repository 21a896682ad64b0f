"""Opens the transcripts named on the command line, and reports what is wrong in them."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from streamproc.cli.console import warn
from streamproc.errors import InputError
from streamproc.records.turns import DEFAULT_MISSION, Control, Turn, Unit
from streamproc.transcripts.flags import options_from
from streamproc.transcripts.reading import read_transcript
from streamproc.transcripts.roster import read_roster

_LONG_FILE_BYTES = 50_000


def roster_of(args: argparse.Namespace) -> tuple[Unit, ...] | None:
    return read_roster(args.roster, options_from(vars(args), ()).encoding) if args.roster else None


class Sources:
    """Iterates over batches of entries, each with its line. `stdin` names that stream in ids."""

    def __init__(
        self, args: argparse.Namespace, *, stdout_is_log: bool, stdin: str = "stdin"
    ) -> None:
        self._args = args
        self._stdin = stdin
        self._options = options_from(vars(args), args.column, follow=args.follow)
        if args.follow and (len(args.files) != 1 or args.files == ["-"]):
            raise InputError("--follow takes one file")
        # A missing file fails here, before any output.
        self._sizes = {file: Path(file).stat().st_size for file in args.files if file != "-"}
        # Raw JSON on the same terminal would tear the bar.
        self._has_room = sys.stderr.isatty() and (stdout_is_log or not sys.stdout.isatty())
        self.file = ""
        self.faults = 0

    @property
    def is_live(self) -> bool:
        return self.file == "-" or self._options.follow

    def report(self, line: int, message: object, *, is_fault: bool = True) -> None:
        self.faults += is_fault
        warn(f"{'stdin' if self.file == '-' else self.file}, line {line}: {message}")

    def __iter__(self) -> Iterator[list[tuple[int, Turn | Control]]]:
        with self._progress() as advance:
            for file in self._args.files:
                self.file = file
                try:
                    yield from self._read(advance)
                except InputError as error:
                    raise InputError(
                        f"{'stdin' if self.file == '-' else self.file}: {error}"
                    ) from error

    def _read(self, advance: Callable[[int], None]) -> Iterator[list[tuple[int, Turn | Control]]]:
        piped, options, done = self.file == "-", self._options, 0
        # A file name that is not UTF-8 could not be written into a record.
        path = Path(self._stdin if piped else os.fsencode(self.file).decode(errors="replace"))
        mission = self._args.mission or (DEFAULT_MISSION if piped else path.stem)
        if piped:
            options = replace(options, input_format=options.input_format or "jsonl")
        with nullcontext(sys.stdin.buffer) if piped else Path(self.file).open("rb") as stream:
            for batch in read_transcript(cast(BufferedIOBase, stream), path.name, mission, options):
                for remark in batch.remarks:
                    self.report(remark.line, remark.message, is_fault=remark.is_fault)
                yield batch.entries
                advance(batch.position - done)
                done = batch.position

    @contextmanager
    def _progress(self) -> Iterator[Callable[[int], None]]:
        total, endless = sum(self._sizes.values()), "-" in self._args.files or self._options.follow
        if total < _LONG_FILE_BYTES or endless or not self._has_room:
            yield lambda _: None
            return
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
            task = bar.add_task("Reading", total=total)
            yield lambda size: bar.advance(task, size)
