"""Scores the review on corpus/plans: `python benchmarks/plans.py [--errors] [SET...]`.

A row is right if it has the key's verdict and one of the key's transmissions.
"""

import csv
import sys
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


def reviewed(plan, model):
    (incident,) = read_incidents(
        [CORPUS / "incidents" / "dev" / f"{plan.name.partition('.')[0]}.incident"]
    )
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
    history = History(
        "default", [Roster(units=incident.units), *(r.frames for r in results)], events
    )
    return Review(history, Reviewer(lambda: model, None, read_plan(plan).rows)).plan


def keys(plan):
    _, *lines = plan.read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter=";" if ";" in lines[0] else ",")
    return [(row["Key verdict"], row["Key transmissions"].split()) for row in rows]


def score(folder, model, show_errors):
    counts = Counter()
    for plan in sorted(folder.glob("*.csv")):
        for found, (verdict, turns) in zip(reviewed(plan, model), keys(plan), strict=True):
            turn = found.evidence.id if found.evidence else None
            is_right = found.verdict == verdict and turn in (turns or [None])
            counts["rows"] += 1
            counts["right"] += is_right
            counts["unsure"] += found.verdict == "unsure"
            counts["wrongly met"] += found.verdict == "met" != verdict
            counts["met by another transmission"] += (
                found.verdict == verdict == "met" and not is_right
            )
            if show_errors and not is_right:
                print(
                    plan.stem,
                    found.row.number,
                    found.row.action,
                    verdict,
                    turns,
                    found.verdict,
                    turn,
                )
    rows = counts.pop("rows")
    shares = ", ".join(f"{name} {count} ({count / rows:.1%})" for name, count in counts.items())
    print(f"{folder.name}: {rows} rows; {shares}")


if __name__ == "__main__":
    model = Model()
    print(model.name)
    names = [name for name in sys.argv[1:] if name != "--errors"]
    for folder in sorted((CORPUS / "plans").iterdir()):
        if folder.name in names or not names:
            score(folder, model, "--errors" in sys.argv)
