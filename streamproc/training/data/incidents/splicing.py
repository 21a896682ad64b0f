"""Simulates longer incidents by running two short cases into one another.

Each case then has to be read among orders and victims that are none of its business.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from streamproc.language import wording
from streamproc.training.data.incidents.situation import Incident, Step, in_sequence

_SHORT_STEPS = 8
_SPLICED = 0.6
# After one of these, or before it, the other case's labels would no longer hold.
_SWEEPING = ("evacuate", "mayday", "alarm", "triage", "command")


def spliced(incidents: Sequence[Incident], rng: random.Random) -> Iterator[Incident]:
    """Each incident once: alone, or joined to one that has the same roster."""
    for _, alike in groupby(incidents, lambda incident: incident.units):
        waiting = list(alike)
        rng.shuffle(waiting)
        while waiting:
            first = waiting.pop()
            partners = (other for other in waiting if _can_follow(first, other))
            second = next(partners, None) if _can_lead(first) and rng.random() < _SPLICED else None
            if second:
                waiting.remove(second)
            yield _joined(first, second, rng) if second else first


def _can_lead(case: Incident) -> bool:
    """Victims whom command or dispatch reports are often missing ones, whom the next may find."""
    leaders = {unit.id for unit in case.units if unit.role == "MC"}
    least, most = case.steps[-1].situation.victims
    return (
        len(case.steps) <= _SHORT_STEPS
        and not case.steps[0].labelled
        and least == most
        and "over" not in case.steps[-1].situation.benchmarks
        and not any(step.states(*_SWEEPING) for step in case.steps)
        and not any(step.states("victims") and step.speaker in leaders for step in case.steps)
    )


def _can_follow(first: Incident, second: Incident) -> bool:
    if len(second.steps) > _SHORT_STEPS:
        return False
    before, after = first.steps[-1].situation, second.steps[-1].situation
    concerned = {fact.unit for step in second.steps for fact in step.facts}
    concerned |= {step.speaker for step in second.steps}
    is_sweeping = "over" in after.benchmarks or any(s.states("evacuate") for s in second.steps)
    if is_sweeping or any(unit in concerned for unit, _ in before.orders):
        return False
    return not before.victims[1] or _only_adds(second.steps)


def _only_adds(steps: Sequence[Step]) -> bool:
    """A total, or what may be one, would be wrong with other victims before it."""
    counts = [fact.numbers for step in steps for fact in step.states("victims")]
    most_told = 3 if len(steps) <= 2 else 1
    is_plain = len(counts) < 2 and all(least == most <= most_told for least, most in counts)
    return is_plain and not any(s.states("triage") or wording.TOTAL.search(s.text) for s in steps)


def _joined(first: Incident, second: Incident, rng: random.Random) -> Incident:
    known = first.steps[-1].situation.victims[0]
    later = [
        replace(
            step,
            facts=tuple(
                fact._replace(numbers=tuple(known + count for count in fact.numbers))
                if fact.verb == "victims"
                else fact
                for fact in step.facts
            ),
        )
        for step in second.steps
    ]
    # The first case's last word may come late, if it changes nothing.
    late = len(first.steps) > 2 and not first.steps[-1].facts and known < 2 and rng.random() < 0.5
    told = [*first.steps[:-1], *later, first.steps[-1]] if late else [*first.steps, *later]
    return replace(first, steps=in_sequence(told))
