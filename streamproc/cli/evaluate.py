"""`streamproc eval`."""

import argparse
import json
from dataclasses import asdict

from streamproc.model.parser import Model
from streamproc.training import tradr
from streamproc.training.corpus import read_sets
from streamproc.training.scoring import Scores, score


def run(args: argparse.Namespace) -> int:
    labelled = [path for path in args.paths if path.suffix != ".csv"]
    read = dict(zip(labelled, read_sets(labelled, "dev"), strict=True))
    sets = {path: read.get(path) or [tradr.read_table(path)] for path in args.paths}
    model = Model(args.model, args.device)
    for path, dialogues in sets.items():
        scores = {
            turns: score(
                model,
                dialogues,
                joined=turns == "joined",
                speakers=not args.no_speakers,
                bare=args.bare,
            )
            for turns in ("single", "joined")
        }
        if args.json:
            for turns, scored in scores.items():
                figures = {name: round(figure, 2) for name, figure in scored.figures().items()}
                counts = {name: asdict(counts) for name, counts in scored.counts.items()}
                head = {"set": str(path), "model": model.name, "turns": turns}
                errors = {name: round(e, 4) for name, e in scored.calibration_errors().items()}
                body = {"scores": figures, "counts": counts, "calibration_error": errors}
                print(json.dumps(head | body))
        else:
            size = sum(len(dialogue.utterances) for dialogue in dialogues)
            print(f"{path}: {size} utterances, model {model.name}")
            _print_table(scores["single"], scores["joined"])
    return 0


def _print_table(single: Scores, joined: Scores) -> None:
    print(f"{'':26}{'single':>7}{'joined':>8}   right/found/labelled (single)")
    alone = single.figures()
    for name, figure in joined.figures().items():
        measure = "accuracy" if name in ("act", "addressee", "tradr_act") else "F1"
        first = f"{alone[name]:7.1f}" if name in alone else f"{'-':>7}"
        counts = single.counts[name]
        tally = f"   {counts.right}/{counts.found}/{counts.gold}" if counts.gold else ""
        print(f"  {name + ' ' + measure:24}{first}{figure:8.1f}{tally}")
    for name, error in single.calibration_errors().items():
        print(f"  {name + ' calibration error':24}{error:7.3f}")
