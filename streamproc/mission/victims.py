"""Adds up the victims of a mission's findings."""

from collections.abc import Sequence

from streamproc.records.state import Finding, Victims


def count_victims(findings: Sequence[Finding], earlier: Victims) -> Victims:
    victims = [finding for finding in findings if finding.kind == "victim"]
    # Reports that may be of the same people count, at the least, as the largest of them.
    group_of: dict[str | None, str] = {}
    largest: dict[str, int] = {}
    for finding in victims:
        group = group_of[finding.id] = group_of.get(finding.possibly_same_as, finding.id)
        largest[group] = max(largest.get(group, 0), _count(finding))
    return Victims(
        at_least=earlier.at_least + sum(largest.values()),
        at_most=earlier.at_most + sum(map(_count, victims)),
        uncounted=earlier.uncounted + sum(finding.count is None for finding in victims),
    )


def _count(finding: Finding) -> int:
    return 1 if finding.count is None else finding.count
