"""`streamproc run`: the whole pipeline, embedded."""

import argparse
import sys
from collections.abc import Sequence

from streamproc.cli.console import warn, write_records
from streamproc.cli.sources import arrivals, progress, report
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn
from streamproc.records.state import State
from streamproc.runtime.embedded import Pipeline


def run(args: argparse.Namespace) -> int:
    pipeline = Pipeline(roster=args.roster or (), model=args.model)
    as_log = args.format == "log" or (args.format == "auto" and sys.stdout.isatty())
    if as_log:
        from streamproc.cli.log import Log

        output: JsonLines | Log = Log(with_frames=args.emit == "frames")
    else:
        output = JsonLines(with_frames=args.emit == "frames")
    rejected = 0
    with progress(args.files, stdout_is_log=as_log) as advance:
        for file, lines in arrivals(args):
            results = pipeline.process_many(line.entry for line in lines)
            for line, result in zip(lines, results, strict=True):
                if result.error:
                    rejected += 1
                    report(file, line, result.error)
                elif args.emit != "state":
                    output.turn(result.frames, result.events)
                advance(line)
    if args.emit == "state":
        for mission in pipeline.missions:
            output.state(pipeline.state(mission))
    if rejected:
        warn(f"streamproc: {rejected} line{'s were' if rejected > 1 else ' was'} rejected")
    return 1 if rejected else 0


class JsonLines:
    def __init__(self, *, with_frames: bool) -> None:
        self._with_frames = with_frames

    def turn(self, turn: ParsedTurn | None, events: Sequence[Event]) -> None:
        write_records(([turn] if turn else []) if self._with_frames else events)

    def state(self, state: State) -> None:
        write_records([state])
