"""`streamproc run`: the whole pipeline, embedded."""

import argparse
import sys
from collections.abc import Iterator, Sequence

from streamproc.cli.console import warn, write_records
from streamproc.cli.sources import arrivals, progress, report
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn
from streamproc.records.state import State
from streamproc.runtime.embedded import Pipeline, Result


def new_pipeline(args: argparse.Namespace) -> Pipeline:
    return Pipeline(roster=args.roster or (), model=args.model, alerts=dict(args.alert))


def results(
    args: argparse.Namespace, pipeline: Pipeline, *, stdout_is_log: bool
) -> Iterator[Result]:
    """The result of each line of the files. Rejected lines are reported here."""
    with progress(args.files, stdout_is_log=stdout_is_log) as advance:
        for file, lines in arrivals(args):
            processed = pipeline.process_many(line.entry for line in lines)
            for line, result in zip(lines, processed, strict=True):
                if result.error:
                    report(file, line, result.error)
                yield result
                advance(line)


def run(args: argparse.Namespace) -> int:
    pipeline = new_pipeline(args)
    as_log = args.format == "log" or (args.format == "auto" and sys.stdout.isatty())
    if as_log:
        from streamproc.cli.log import Log

        output: JsonLines | Log = Log(with_frames=args.emit == "frames")
    else:
        output = JsonLines(with_frames=args.emit == "frames")
    rejected = 0
    for result in results(args, pipeline, stdout_is_log=as_log):
        rejected += result.error is not None
        if args.emit != "state":
            output.turn(result.frames, result.events)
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
