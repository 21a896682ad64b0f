"""`streamproc run --emit labels`."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from streamproc.cli.console import warn
from streamproc.cli.file_names import file_names
from streamproc.cli.sources import roster_of
from streamproc.errors import InputError
from streamproc.records.turns import Control, Roster, Turn
from streamproc.runtime.embedded import Result
from streamproc.training.data.drafts import Draft


def emit_labels(args: argparse.Namespace, steps: Iterable[tuple[Turn | Control, Result]]) -> None:
    if args.follow or args.format == "log":
        raise InputError("--emit labels sorts a whole file, and takes no --follow or --format log")
    roster = roster_of(args) or ()
    drafts: dict[str, Draft] = {}
    for entry, result in steps:
        if entry.mission not in drafts:
            drafts[entry.mission] = Draft(entry.mission, args.lang or "en", roster)
        if result.frames:
            drafts[entry.mission].add_turn(result.frames, result.events)
        elif isinstance(entry, Roster) and not result.error:
            drafts[entry.mission].add_units(entry.units)
    drafts = {mission: draft for mission, draft in drafts.items() if draft}
    if not drafts:
        raise InputError("there is no utterance to label")
    if args.out:
        _write(drafts, args.out)
    elif len(drafts) > 1:
        raise InputError(
            f"there are {len(drafts)} missions, and a label file holds one: give --out DIR"
        )
    else:
        sys.stdout.buffer.write(drafts.popitem()[1].to_jsonl())
        sys.stdout.buffer.flush()


def _write(drafts: dict[str, Draft], folder: Path) -> None:
    names = file_names(drafts, suffix=".jsonl")
    files = {folder / names[mission]: draft for mission, draft in drafts.items()}
    if taken := next(filter(Path.exists, files), None):
        raise InputError(f"{taken} exists, and may hold corrections: move it, or change --out")
    folder.mkdir(parents=True, exist_ok=True)
    for file, draft in files.items():
        with file.open("xb") as stream:
            stream.write(draft.to_jsonl())
        warn(f"streamproc: wrote {len(draft)} utterances to {file}")
