"""An experiment's results, as text and as JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from streamproc.training.papers.roles.corpus import Splits
from streamproc.training.papers.roles.labeller import RoleLabeller
from streamproc.training.papers.roles.scoring import Tally, by_head, by_span, matches
from streamproc.training.papers.roles.trees import Split


@dataclass(frozen=True)
class Row:
    """`p` has, for each row that this one is compared with, a p-value for each score."""

    scores: dict[str, float]
    p: dict[str, dict[str, float]]


@dataclass
class Report:
    method: str
    scored_on: str
    facts: dict[str, float | str] = field(default_factory=dict)
    tables: dict[str, dict[str, Row]] = field(default_factory=dict)
    templates: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def count(self, splits: Splits) -> None:
        for name, split in {"train": splits.train, "dev": splits.dev}.items():
            self._count(name, split)
        self._count(self.scored_on, splits.scored)

    def compare(
        self,
        title: str,
        tallies: Mapping[str, Mapping[str, Tally]],
        against: Mapping[str, tuple[str, ...]],
    ) -> None:
        self.tables[title] = {
            name: Row(
                {score: round(tally.f1, 2) for score, tally in own.items()},
                {
                    other: {s: round(t.p_value(tallies[other][s]), 4) for s, t in own.items()}
                    for other in against.get(name, ())
                },
            )
            for name, own in tallies.items()
        }

    def add_saved_model(self, labeller: RoleLabeller, split: Split) -> None:
        given = labeller.arguments.find(split.propositions)
        found = labeller.propositions(split.trees)
        tallies = {
            "predicates": matches(split, found, lambda _: [None]),
            "predicates with their frame": matches(split, found, lambda p: [p.frame]),
            "roles by span, predicates given": matches(split, given, by_span),
            "roles by head, predicates given": matches(split, given, by_head),
            "roles by span, from raw text": matches(split, found, by_span),
            "roles by head, from raw text": matches(split, found, by_head),
        }
        rows = self.tables["The saved model"] = {}
        for name, tally in tallies.items():
            scores = {"precision": tally.precision, "recall": tally.recall, "F1": tally.f1}
            rows[name] = Row({score: round(value, 2) for score, value in scores.items()}, {})

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    def to_text(self) -> str:
        lines = [f"{self.method}, scored on {self.scored_on}"]
        lines += (f"  {name}: {value}" for name, value in self.facts.items())
        for title, rows in self.tables.items():
            scores = next(iter(rows.values())).scores
            lines += ["", f"{title:48}" + "".join(f"{score:>13}" for score in scores)]
            for name, row in rows.items():
                lines.append(f"  {name:46}" + "".join(f"{v:13.1f}" for v in row.scores.values()))
                for other, values in row.p.items():
                    cells = "".join(f"{value:13.4f}" for value in values.values())
                    lines.append(f"    {'p against ' + other:44}{cells}")
        for title, steps in self.templates.items():
            lines += ["", f"Templates in the order of selection, {title}"]
            lines += (f"  {step}: {', '.join(own) or 'none'}" for step, own in steps.items())
        return "\n".join(lines)

    def _count(self, name: str, split: Split) -> None:
        self.facts[f"{name} predicates"] = len(split.propositions)
        self.facts[f"{name} arguments"] = sum(len(p.arguments) for p in split.propositions)
