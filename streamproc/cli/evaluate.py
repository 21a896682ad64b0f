"""`streamproc eval`."""

import argparse
import json
from functools import partial

from streamproc.cli.console import printable
from streamproc.cli.score_report import report, tables
from streamproc.errors import InputError
from streamproc.model.parser import Model
from streamproc.training import tradr
from streamproc.training.corpus import read_sets
from streamproc.training.scoring import score
from streamproc.training.word_classes import WordClasses


def run(args: argparse.Namespace) -> int:
    if args.tagger and not args.by_pos:
        raise InputError("--tagger goes with --by-pos")
    labelled = [path for path in args.paths if path.suffix != ".csv"]
    read = dict(zip(labelled, read_sets(labelled, "dev"), strict=True))
    sets = {path: read.get(path) or [tradr.read_table(path)] for path in args.paths}
    model = Model(args.model, args.device)
    other = None
    if args.against:
        other = Model(None if args.against == "bundled" else args.against, args.device)
    word_classes = None
    if args.by_pos:
        languages = {dialogue.lang for dialogues in sets.values() for dialogue in dialogues}
        word_classes = WordClasses(sorted(languages), dict(args.tagger))
    for path, dialogues in sets.items():
        reports = []
        for turns in ("single", "joined"):
            scored = partial(
                score, joined=turns == "joined", speakers=not args.no_speakers, bare=args.bare
            )
            head = {"set": str(path), "model": model.name, "turns": turns}
            body = report(
                scored(model, dialogues, word_classes=word_classes),
                scored(other, dialogues) if other else None,
                by_label=args.by_label,
                by_pos=args.by_pos,
            )
            reports.append(head | ({"against_model": other.name} if other else {}) | body)
        if args.json:
            print(*map(json.dumps, reports), sep="\n")
        else:
            size = sum(len(dialogue.utterances) for dialogue in dialogues)
            print(f"{path}: {size} utterances, model {model.name}")
            print(*map(printable, tables(*reports)), sep="\n")
    return 0
