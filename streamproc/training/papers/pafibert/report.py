"""An experiment's results, as a table and as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, stdev
from typing import Any

from streamproc.training.papers.pafibert.settings import Settings

_HEADINGS = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "iba": "IBA",
    "iba_weighted": "weighted IBA",
    "iba_gain": "IBA gain",
    "iba_weighted_gain": "weighted gain",
}


@dataclass(frozen=True)
class FoldResult:
    """`radio` and `framenet` count each frame's training examples; `targets` those scored."""

    targets: int
    figures: dict[str, float]
    radio: dict[str, int]
    framenet: dict[str, int]


@dataclass(frozen=True)
class Row:
    name: str
    folds: list[FoldResult]

    def summary(self) -> dict[str, tuple[float, float | None]]:
        """Each figure's mean and standard deviation over the folds."""
        series = {name: [f.figures[name] for f in self.folds] for name in self.folds[0].figures}
        return {name: (fmean(s), stdev(s) if len(s) > 1 else None) for name, s in series.items()}


@dataclass(frozen=True)
class Report:
    settings: Settings
    data: dict[str, int]
    rows: list[Row]

    def to_json(self) -> str:
        rows: list[dict[str, Any]] = []
        for row in self.rows:
            summary = row.summary().items()
            means = {name: mean for name, (mean, _) in summary}
            deviations = {name: deviation for name, (_, deviation) in summary}
            rows.append({"name": row.name, "mean": means, "deviation": deviations} | asdict(row))
        whole = {"settings": asdict(self.settings), "data": self.data, "rows": rows}
        return json.dumps(whole, default=str)

    def to_table(self) -> str:
        cells = [["model", "folds", "targets", *_HEADINGS.values()]]
        for row in self.rows:
            summary = row.summary()
            counts = len(row.folds), sum(fold.targets for fold in row.folds)
            figures = (_cell(name, *summary[name]) if name in summary else "" for name in _HEADINGS)
            cells.append([row.name, *map(str, counts), *figures])
        head = (
            "{targets} targets of {frames} frames in {utterances} utterances; dropped: "
            "{duplicates} duplicate utterances, {rare_targets} targets of rare frames"
        )
        foot = "Mean ±standard deviation over folds. A gain is over pafibert, on the same targets."
        return "\n".join([head.format_map(self.data), *_aligned(cells), foot])


def _cell(name: str, mean: float, deviation: float | None) -> str:
    figure = f"{mean:+.1f}" if name.endswith("gain") else f"{mean:.1f}"
    return figure if deviation is None else f"{figure} ±{deviation:.1f}"


def _aligned(cells: Sequence[Sequence[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, figures, widths)]).rstrip()
        for name, *figures in cells
    ]
