"""The public TRADR tables (Anikina 2023): eight act classes, and the five slots of an order."""

import csv
from pathlib import Path

from msgspec.structs import replace

from streamproc.errors import InputError
from streamproc.model.words import letters
from streamproc.records import scheme
from streamproc.records.scheme import SpeakerRole
from streamproc.records.turns import Unit
from streamproc.training.data.labelled import Dialogue, LabelledUtterance, RoleLabel

ACTS = list(scheme.TRADR_ACTS)
SLOTS = list(scheme.SLOTS)
_LEADERS: dict[str, SpeakerRole] = {"MC": "MC", "TL": "TL", "ZF": "TL", "GF": "TL"}


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    if not rows or not {"id", "tokens"} <= rows[0].keys():
        raise InputError(f"{path}: not a TRADR table, which has the columns `id` and `tokens`")
    return rows


def read_table(path: Path) -> Dialogue:
    """An `acts-*.csv` or `order-slots-*.csv` file, with no other label."""
    rows = read_rows(path)
    utterances = tuple(
        LabelledUtterance(
            id=int(row["id"]),
            text=row["tokens"],
            act=None,
            speaker=row.get("speakers"),
            tradr_act=ACTS[int(row["tags"])] if "tags" in row else None,
            slots=_slots(row) if "einheit_tags" in row else None,
        )
        for row in rows
    )
    speakers = sorted({utterance.speaker for utterance in utterances if utterance.speaker})
    units = tuple(Unit(id=name, role=_LEADERS.get(name, "OPERATOR")) for name in speakers)
    return Dialogue(path.stem, "de", units, utterances)


def _slots(row: dict[str, str]) -> tuple[RoleLabel, ...]:
    found: list[RoleLabel] = []
    for slot in SLOTS:
        end, previous = 0, "O"
        for word, tag in zip(
            row["tokens"].split(), row[f"{slot.lower()}_tags"].split(), strict=False
        ):
            start = row["tokens"].index(word, end)
            end = start + len(word)
            if tag == "I" and previous != "O":
                start = found.pop().span[0]
            if tag != "O":
                found.append(RoleLabel(slot, (start, end)))
            previous = tag
    return tuple(found)


def add_training_labels(dialogues: list[Dialogue], folder: Path) -> list[Dialogue]:
    """Gives the TRADR utterances their public act class, and appends the slot-labelled orders."""
    classes = {
        (u.id, u.text): u.tradr_act for u in read_table(folder / "acts-train.csv").utterances
    }
    labelled = [
        replace(
            dialogue,
            utterances=tuple(
                replace(u, tradr_act=classes.get((u.id, u.text))) for u in dialogue.utterances
            ),
        )
        if dialogue.name.startswith("tradr-")
        else dialogue
        for dialogue in dialogues
    ]
    # The slot tables were split apart from the act tables, so some of their rows are test text.
    held_apart = {
        letters(row["tokens"])
        for name in ("acts-dev.csv", "acts-test.csv")
        for row in read_rows(folder / name)
    }
    orders = read_table(folder / "order-slots-train.csv")
    kept = tuple(u for u in orders.utterances if letters(u.text) not in held_apart)
    return [*labelled, replace(orders, utterances=kept)]
