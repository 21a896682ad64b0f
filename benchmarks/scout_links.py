"""How often a reply in SCOUT is linked to the order that people linked it to.

SCOUT (US Army Research Laboratory, CC0) is in no training set. Give the folder of its TSV files.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from streamproc import Model, Pipeline, Unit

SPEAKERS = {"CMD": "commander", "DM->CMD": "robot"}
ROSTER = [Unit(id="commander", role="TL"), Unit(id="robot")]


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        # The headings of the antecedent and relation columns are swapped.
        return {
            row["id"]: row | {"antecedent": row["rel"], "relation": row["ant"] or ""}
            for row in csv.DictReader(file, delimiter="\t")
        }


def answered_rows(row, rows):
    """The commander's rows that a row answers, through the navigator's floor if need be."""
    is_acknowledgement, seen = False, set()
    while row and row["stream"] != "CMD" and row["id"] not in seen:
        seen.add(row["id"])
        is_acknowledgement |= row["relation"].startswith("ack")
        # Only a relayed acknowledgement is one.
        if not is_acknowledgement and row["relation"] != "translation-l":
            return set()
        row = rows.get(row["antecedent"].rstrip("*"))
    found = set()
    # An order may run over several rows.
    while is_acknowledgement and row and row["stream"] == "CMD" and row["id"] not in found:
        found.add(row["id"])
        row = rows.get(row["antecedent"].rstrip("*")) if row["relation"] == "continue" else None
    return found


def main():
    model, counts = Model(), Counter()
    for path in sorted(Path(sys.argv[1]).glob("*.tsv")):
        rows = read_rows(path)
        spoken = [row for row in rows.values() if row["stream"] in SPEAKERS]
        turns = [
            {"id": r["id"], "speaker": SPEAKERS[r["stream"]], "text": r["text"]} for r in spoken
        ]
        results = Pipeline(model=model, roster=ROSTER).process_many(turns)
        for row, result in zip(spoken, results, strict=True):
            if row["stream"] != "CMD" and (orders := answered_rows(row, rows)):
                links = {e.ref_turn for e in result.events if e.type.startswith("task.") and e.ref}
                counts.update(labelled=1, linked=bool(links), right=bool(links & orders))
    labelled, linked, right = (counts[name] for name in ("labelled", "linked", "right"))
    print(f"{labelled} replies; {linked} linked to a task, {right} of them to the right order")
    print(f"right: {right / labelled:.1%} of all, {right / linked:.1%} of those linked")


if __name__ == "__main__":
    main()
