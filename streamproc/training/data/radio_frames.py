"""The frames of the radio scheme. Which roles are core is FrameNet 1.7's ruling."""

import csv
from pathlib import Path

from streamproc.model.labels import FrameRoles


def radio_frames() -> list[FrameRoles]:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [FrameRoles(row["frame"], row["core"].split(), row["other"].split()) for row in rows]
