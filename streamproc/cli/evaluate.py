"""`streamproc eval`."""

import argparse
import json
from dataclasses import asdict
from functools import partial

from streamproc.cli.console import printable
from streamproc.cli.score_report import report, situation_table, tables
from streamproc.errors import InputError
from streamproc.model.parser import Model
from streamproc.training.data import tradr
from streamproc.training.data.corpus import read_sets
from streamproc.training.data.framenet import FrameNet, Split
from streamproc.training.data.incidents.reading import (
    incident_files,
    read_incidents,
    with_label_files,
)
from streamproc.training.data.incidents.situation import Incident
from streamproc.training.data.word_classes import WordClasses
from streamproc.training.scoring.framenet import score_framenet
from streamproc.training.scoring.situation import score_situations
from streamproc.training.scoring.utterances import score


def run(args: argparse.Namespace) -> int:
    if args.tagger and not args.by_pos:
        raise InputError("--tagger goes with --by-pos")
    if any((path / "luIndex.xml").exists() for path in args.paths):
        return _run_on_framenet(args)
    if args.split:
        raise InputError("--split goes with FrameNet's folder")
    files = [file for path in args.paths for file in incident_files(path, "dev")]
    if args.errors and not files:
        raise InputError("--errors goes with incident files")
    incidents, paths = read_incidents(files), with_label_files(args.paths, "dev")
    labelled = [path for path in paths if path.suffix != ".csv"]
    read = dict(zip(labelled, read_sets(labelled, "dev"), strict=True))
    sets = {path: read.get(path) or [tradr.read_table(path)] for path in paths}
    model = Model(args.model, args.device)
    other = None
    if args.against:
        other = Model(None if args.against == "bundled" else args.against, args.device)
    if incidents:
        _report_situations(args, incidents, [model, other] if other else [model])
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


def _report_situations(
    args: argparse.Namespace, incidents: list[Incident], models: list[Model]
) -> None:
    for model in models:
        scores = score_situations(model, incidents, speakers=not args.no_speakers, bare=args.bare)
        mistakes = scores.mistakes if args.errors else []
        if args.json:
            body = {
                "scores": {name: round(figure, 2) for name, figure in scores.figures().items()},
                "counts": {name: asdict(counts) for name, counts in scores.counts.items()},
            }
            head = {"set": "incidents", "model": model.name}
            print(json.dumps(head | body | ({"errors": mistakes} if args.errors else {})))
            continue
        size = sum(len(incident.steps) for incident in incidents)
        print(f"{len(incidents)} incidents, {size} transmissions, model {model.name}")
        print(*map(printable, [*situation_table(scores), *mistakes]), sep="\n")


def _run_on_framenet(args: argparse.Namespace) -> int:
    if len(args.paths) > 1 or args.against or args.by_label or args.by_pos or args.bare:
        raise InputError("FrameNet is scored alone, and takes only --split, --model and --json")
    model = Model(args.model, args.device, "framenet")
    split: Split = args.split or "dev"
    scores = score_framenet(model, FrameNet(args.paths[0]), split)
    head = {"set": f"{args.paths[0]}:{split}", "model": model.name}
    body = report(scores, None, by_label=False, by_pos=False)
    if args.json:
        print(json.dumps(head | body))
        return 0
    print(f"{head['set']}, model {model.name}")
    for name, counts in scores.counts.items():
        measure = "accuracy" if name.startswith("frame_given") else "F1"
        tally = f"{counts.right}/{counts.found}/{counts.gold}"
        print(f"  {name + ' ' + measure:30}{counts.f1:7.1f}   {tally}")
    for name, error in scores.calibration_errors().items():
        print(f"  {name + ' calibration error':30}{error:7.3f}")
    return 0
