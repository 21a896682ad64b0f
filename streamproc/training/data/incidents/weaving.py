"""Weaves traffic that is labelled for victims alone into incidents that have none.

Otherwise the tracker would meet most victims with no order open, and nothing else going on.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from streamproc.training.data.incidents.situation import ONLY_VICTIMS, Incident, Step, in_sequence
from streamproc.training.data.incidents.variants import language_of

_WOVEN = 0.6
# A guest's lines come in runs, as some lean on the one before.
_RUN_STEPS = 3


def woven(incidents: Sequence[Incident], rng: random.Random) -> Iterator[Incident]:
    """Each incident once: alone, or within another of its language."""
    guests: dict[str, list[Incident]] = {}
    hosts = []
    for incident in rng.sample(incidents, len(incidents)):
        if all(step.labelled == ONLY_VICTIMS for step in incident.steps):
            guests.setdefault(language_of(incident), []).append(incident)
        else:
            hosts.append(incident)
    for host in hosts:
        waiting = guests.get(language_of(host)) if _has_room(host) else None
        if waiting and rng.random() < _WOVEN and _names(host).isdisjoint(_names(waiting[-1])):
            yield _with_guest(host, waiting.pop(), rng)
        else:
            yield host
    yield from (guest for waiting in guests.values() for guest in waiting)


def _has_room(host: Incident) -> bool:
    """During an emergency, a person who is found would be taken for the responder."""
    ruled_out = "victims", "triage", "mayday", "alarm"
    return not any(step.labelled or step.states(*ruled_out) for step in host.steps)


def _names(incident: Incident) -> set[str]:
    return {name.lower() for unit in incident.units for name in unit.names}


def _with_guest(host: Incident, guest: Incident, rng: random.Random) -> Incident:
    units = tuple(structs.replace(unit, id=f"guest {unit.id}") for unit in guest.units)
    runs: list[list[Step]] = []
    for step in guest.steps:
        if not runs or rng.random() < 1 / _RUN_STEPS:
            runs.append([])
        runs[-1].append(replace(step, speaker=f"guest {step.speaker}"))
    # Not before an acknowledgement, which may name no one.
    gaps = [place for place, step in enumerate(host.steps) if not step.states("ack")]
    places = sorted(rng.choices([*gaps, len(host.steps)], k=len(runs)), reverse=True)
    told = list(host.steps)
    for place, run in zip(places, reversed(runs), strict=True):
        told[place:place] = [replace(step, channel=host.steps[0].channel) for step in run]
    return Incident(host.name, host.units + units, in_sequence(told))
