"""Scores the review on corpus/plans.

A row is right if it has the key's verdict and one of the key's transmissions.
"""

import argparse
import csv
import pickle
from collections import Counter
from datetime import date, datetime
from pathlib import Path

from streamproc import Model, Pipeline
from streamproc.exports.history import History
from streamproc.records.turns import Roster
from streamproc.review.plan_reader import read_plan
from streamproc.review.review import Review, Reviewer
from streamproc.training.data.incidents.reading import read_incidents

CORPUS = Path(__file__).resolve().parent.parent / "corpus"


def played(name, model):
    (incident,) = read_incidents(list(CORPUS.glob(f"incidents/*/{name}.incident")))
    turns = [
        {
            "id": str(step.clock),
            "time": datetime.combine(date(2027, 1, 2), step.clock),
            "speaker": step.speaker,
            "channel": step.channel,
            "text": step.text,
        }
        for step in incident.steps
    ]
    results = list(Pipeline(roster=incident.units, model=model).process_many(turns))
    events = [event for result in results for event in result.events]
    return [Roster(units=incident.units), *(result.frames for result in results)], events


def history_of(plan, model, cache):
    name = plan.name.partition(".")[0]
    if not cache:
        return History("default", *played(name, model))
    kept = cache / model.name / f"{name}.pickle"
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(played(name, model)))
    return History("default", *pickle.loads(kept.read_bytes()))


def keys(plan):
    _, *lines = plan.read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter=";" if ";" in lines[0] else ",")
    return [(row["Key verdict"], row["Key transmissions"].split()) for row in rows]


def tally(matches, plan, show_errors=False):
    counts = Counter()
    for found, (verdict, turns) in zip(matches, keys(plan), strict=True):
        turn = found.evidence.id if found.evidence else None
        is_right = found.verdict == verdict and turn in (turns or [None])
        counts["rows"] += 1
        counts["right"] += is_right
        counts["unsure"] += found.verdict == "unsure"
        counts["wrongly met"] += found.verdict == "met" != verdict
        counts["met by another transmission"] += found.verdict == verdict == "met" and not is_right
        if show_errors and not is_right:
            print(
                plan.stem, found.row.number, found.row.action, verdict, turns, found.verdict, turn
            )
    return counts


def shares(counts):
    rows = counts.pop("rows")
    return f"{rows} rows; " + ", ".join(
        f"{name} {n} ({n / rows:.1%})" for name, n in counts.items()
    )


def plans_in(name):
    return sorted((CORPUS / "plans" / name).glob("*.csv"))


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--cache", type=Path, help="keep the incidents' events in this folder")
    parser.add_argument("--errors", action="store_true", help="list the rows that are wrong")
    return parser


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("sets", nargs="*", default=["tune", "check", "heldout"])
    args, model = parser.parse_args(), Model()
    print(model.name)
    for name in args.sets:
        counts = Counter()
        for plan in plans_in(name):
            reviewer = Reviewer(lambda: model, None, read_plan(plan).rows)
            review = Review(history_of(plan, model, args.cache), reviewer)
            counts.update(tally(review.plan, plan, args.errors))
        print(f"{name}: {shares(counts)}")
