"""What `streamproc eval` says of one set, as JSON and as tables."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from streamproc.training.scoring.situation import SituationScores
from streamproc.training.scoring.statistics import mcnemar
from streamproc.training.scoring.utterances import Counts, Scores

Report = dict[str, Any]

_KINDS = ("frame", "role", "act", "event")
_CONFUSIONS = 5
_ACCURACIES = ("act", "addressee", "tradr_act")


def report(scores: Scores, other: Scores | None, *, by_label: bool, by_pos: bool) -> Report:
    figures = scores.figures()
    kinds = [kind for kind in _KINDS if kind in figures]
    body: Report = {
        "scores": {name: round(figure, 2) for name, figure in figures.items()},
        "counts": {name: asdict(counts) for name, counts in scores.counts.items()},
        "calibration_error": {n: round(e, 4) for n, e in scores.calibration_errors().items()},
        "confusions": {
            kind: [
                {"labelled": labelled, "found": found, "count": count}
                for (labelled, found), count in scores.confusions[kind].most_common(_CONFUSIONS)
            ]
            for kind in kinds
        },
    }
    if by_label:
        body["by_label"] = {kind: _rows(scores.by_label[kind]) for kind in kinds}
    if by_pos:
        body["by_pos"] = {
            pos: {kind: _row(scores.by_pos[pos][kind]) for kind in ("frame", "role")}
            for pos in ("noun", "verb")
        }
    if other:
        body["against"] = {
            kind: {"score": round(other.counts[kind].f1, 2)}
            | asdict(mcnemar(scores.mistakes[kind], other.mistakes[kind]))
            for kind in kinds
        }
    return body


def _rows(labels: Mapping[str, Counts]) -> dict[str, dict[str, float]]:
    commonest = sorted(labels, key=lambda label: (-labels[label].gold, label))
    return {label: _row(labels[label]) for label in commonest}


def _row(counts: Counts) -> dict[str, float]:
    figures = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return {name: round(figure, 2) for name, figure in figures.items()} | asdict(counts)


def tables(single: Report, joined: Report) -> Iterator[str]:
    """All but the first are of single turns."""
    yield from _scores(single, joined)
    if "by_pos" in single:
        classes = single["by_pos"].items()
        rows = {f"{pos} {kind}": row for pos, kinds in classes for kind, row in kinds.items()}
        yield from _labels("by the target's part of speech", rows)
    for kind, rows in single.get("by_label", {}).items():
        yield from _labels(f"by {kind}", rows)
    if any(single["confusions"].values()):
        yield from ("", "  commonest confusions (labelled -> found)")
    for kind, pairs in single["confusions"].items():
        yield from (f"  {p['count']:5}  {kind:6}{p['labelled']} -> {p['found']}" for p in pairs)
    if "against" in single:
        yield from _comparison(single)


def situation_table(scores: SituationScores) -> Iterator[str]:
    yield f"{'':28}right/found/labelled"
    for name, counts in sorted(scores.counts.items()):
        if counts.found or counts.gold:
            yield f"  {name:16}{counts.f1:7.1f}   {counts.right}/{counts.found}/{counts.gold}"
    yield f"  {'false_outs':16}{scores.false_outs:5}"


def _scores(single: Report, joined: Report) -> Iterator[str]:
    def cells(part: str, name: str, digits: int) -> str:
        values = (scored[part].get(name) for scored in (single, joined))
        first, second = ("-" if value is None else f"{value:.{digits}f}" for value in values)
        return f"{first:>7}{second:>8}"

    yield f"{'':26}{'single':>7}{'joined':>8}   right/found/labelled (single)"
    for name in joined["scores"]:
        measure = "accuracy" if name in _ACCURACIES else "F1"
        counts = single["counts"].get(name, {})
        tally = "   {right}/{found}/{gold}".format(**counts) if counts.get("gold") else ""
        yield f"  {name + ' ' + measure:24}{cells('scores', name, 1)}{tally}"
    for name in single["calibration_error"]:
        yield f"  {name + ' calibration error':24}{cells('calibration_error', name, 3)}"


def _labels(title: str, rows: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    width = max(map(len, (title, *rows)))
    yield from ("", f"  {title:{width}}  precision  recall     F1  labelled")
    for name, row in rows.items():
        yield f"  {name:{width}}" + "{precision:11.1f}{recall:8.1f}{f1:7.1f}{gold:10}".format(**row)


def _comparison(scored: Report) -> Iterator[str]:
    yield from ("", f"  against {scored['against_model']} (McNemar's exact test)")
    yield f"  {'':8}this   other  only this right  only other right         p"
    for name, row in scored["against"].items():
        cells = "{score:8.1f}{only_model_right:17}{only_other_right:18}{p:10.2g}".format(**row)
        yield f"  {name:6}{scored['scores'][name]:6.1f}{cells}"
