"""Reads incident files, whose format docs/incidents.md gives."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import time
from pathlib import Path

from streamproc.errors import InputError
from streamproc.model.labels import SPEAKER_ROLES
from streamproc.model.tracking import BENCHMARKS, COLOURS
from streamproc.model.words import spoken_words, touched_words
from streamproc.records.base import from_dict
from streamproc.records.turns import MAX_TEXT_LENGTH, Unit
from streamproc.training.data.incidents.situation import (
    ONLY_VICTIMS,
    Fact,
    Incident,
    Situation,
    Step,
)
from streamproc.training.data.label_files import label_files

SUFFIX = ".incident"
_LISTED_FAULTS = 40
_TRANSMISSION = re.compile(r"(\d?\d:\d\d(?::\d\d)?)\s+(\S+)\s+(\S+):\s+(.+)")
_FACTS = re.compile(r'(?:[^;"]|"[^"]*(?:"|$))+')


def incident_files(path: Path, split: str) -> list[Path]:
    """Of a folder with subfolders named `split`, only their files."""
    if not path.is_dir():
        return [path] * (path.suffix.lower() == SUFFIX)
    return sorted(path.glob(f"**/{split}/*{SUFFIX}")) or sorted(path.glob(f"*{SUFFIX}"))


def with_label_files(paths: Iterable[Path], split: str) -> list[Path]:
    """All but those that hold incidents and nothing else."""
    return [p for p in paths if not incident_files(p, split) or label_files(p, "**")]


def read_incidents(files: Iterable[Path]) -> list[Incident]:
    """One `InputError` lists the faults of all files, a line each."""
    read = [_File(path) for path in files]
    if faults := [fault for file in read for fault in file.faults]:
        head = f"the incident files have {len(faults)} fault{'s' * (len(faults) > 1)}"
        raise InputError("\n".join([head, *faults[:_LISTED_FAULTS]]))
    return [incident for file in read for incident in file.incidents if incident.steps]


class _File:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._units: dict[str, Unit] = {}
        self._labelled: frozenset[str] | None = None
        self.incidents: list[Incident] = []
        self.faults: list[str] = []
        try:
            lines = path.read_text(encoding="utf-8-sig").split("\n")
        except UnicodeDecodeError:
            self.faults.append(f"{path}: not UTF-8 text: save the file as UTF-8")
            return
        for number, line in enumerate(lines, 1):
            try:
                if line.strip() and not line.lstrip().startswith("#"):
                    self._read(line.rstrip(), f"{path.name}:{number}")
            except ValueError as error:
                self.faults.append(f"{path}, line {number}: {error}")
        if not self.faults and not any(incident.steps for incident in self.incidents):
            self.faults.append(f"{path}: it holds no transmission")

    def _read(self, line: str, place: str) -> None:
        keyword, *rest = line.split(maxsplit=3)
        if line[0].isspace():
            self._state(line)
        elif keyword.lower() == "unit":
            if len(rest) < 3 or rest[1].upper() not in SPEAKER_ROLES:
                raise ValueError(f"write `unit ID ROLE NAMES`, with {' or '.join(SPEAKER_ROLES)}")
            names = [name.strip() for name in rest[2].split("|") if name.strip()]
            fields = {"id": rest[0], "role": rest[1].upper(), "names": names}
            self._units[rest[0]] = from_dict(fields, Unit)
        elif line.lower().split() == ["only", "victims"]:
            self._labelled = ONLY_VICTIMS
        elif keyword.lower() == "incident" and rest:
            name = f"{self._path.stem}.{rest[0]}"
            self.incidents.append(Incident(name, tuple(self._units.values()), []))
        elif heard := _TRANSMISSION.fullmatch(line):
            self._hear(place, *heard.groups())
        else:
            raise ValueError("not a unit, an incident, `TIME CHANNEL SPEAKER: TEXT` or a fact")

    def _hear(self, place: str, clock: str, channel: str, speaker: str, text: str) -> None:
        if not self.incidents:
            raise ValueError("begin with a line `incident NAME`")
        if len(text) > MAX_TEXT_LENGTH:
            raise ValueError(f"the text has more than {MAX_TEXT_LENGTH:,} characters")
        steps = self.incidents[-1].steps
        words = [text[start:end] for start, end in spoken_words(text)]
        situation = steps[-1].situation if steps else Situation()
        at = time(*map(int, clock.split(":")))  # type: ignore[arg-type]
        steps.append(Step(text, words, speaker, (), situation, channel, at, place, self._labelled))
        self._listed(speaker)

    def _state(self, line: str) -> None:
        if not (self.incidents and (steps := self.incidents[-1].steps)):
            raise ValueError("a fact needs a transmission above it")
        for written in filter(str.strip, _FACTS.findall(line)):
            stated, _, quoted = written.strip().removesuffix('"').partition('"')
            step, span = steps[-1], None
            if quoted and step.words:
                if (start := step.text.find(quoted)) < 0:
                    raise ValueError(f"{quoted!r} is not in the transmission")
                whole = re.search(rf"(?<!\w){re.escape(quoted)}(?!\w)", step.text)
                start = whole.start() if whole else start
                span = touched_words(spoken_words(step.text), (start, start + len(quoted)))
            for fact in self._facts(stated.split()):
                situation = steps[-1].situation.after(fact, len(steps) - 1)
                facts = (*steps[-1].facts, fact._replace(span=span))
                steps[-1] = replace(step, facts=facts, situation=situation)

    def _facts(self, parts: list[str]) -> Iterator[Fact]:
        verb = "".join(parts[:1]).lower()
        match verb, parts[1:]:
            case "order" | "ack" | "end", [unit, name]:
                yield Fact(verb, self._listed(unit), name)
            case "par", [unit, "ok" | "short" as result]:
                yield Fact(verb, self._listed(unit), result)
            case "mayday" | "mayday-over" | "command" | "name", [unit]:
                yield Fact(verb, self._listed(unit))
            case "in" | "out", [_, *_] as units:
                yield from (Fact(verb, self._listed(unit)) for unit in units)
            case "air", [unit, number] if number.isdecimal():
                yield Fact(verb, self._listed(unit), numbers=(int(number),))
            case "victims", [count] if bounds := re.fullmatch(r"(\d+)(?:-(\d+))?", count):
                yield Fact(verb, numbers=tuple(sorted(map(int, bounds.groups(bounds[1])))))
            case "triage", counts if sum(map(str.isdecimal, counts)) == len(counts) == len(COLOURS):
                yield Fact(verb, numbers=tuple(map(int, counts)))
            case "benchmark", [name] if name in BENCHMARKS:
                yield Fact(verb, name=name)
            case "alarm" | "evacuate" | "evacuation-over", []:
                yield Fact(verb)
            case _:
                raise ValueError(f"cannot read the fact {' '.join(parts)!r}")

    def _listed(self, unit: str) -> str:
        if all(listed.id != unit for listed in self.incidents[-1].units):
            raise ValueError(f"{unit} has no `unit` line above this incident")
        return unit
