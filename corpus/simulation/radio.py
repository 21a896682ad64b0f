"""Words a simulated move from a language's phrases, and writes it as a labelled transmission.

In a phrase, `{a|b}` is a choice, `<name>` a given value or another list of phrases, and `[...]`
the words behind the count.
"""

import random
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path

from num2words import num2words

Moves = dict[Callable[[], None], float]
"""What may happen next, with its weight."""
COMMAND, DISPATCH, MEDIC = "IC", "DISP", "M"
CREWS = ("A", "B", "C")


class Radio:
    def __init__(self, language: str, rng: random.Random) -> None:
        with Path(__file__).with_name(f"{language}.toml").open("rb") as file:
            self.phrases = tomllib.load(file)
        self.language, self.rng = language, rng
        self.lines = ["# Simulated.", "only victims"]
        self.transmissions = 0
        self.victims, self.triage = (0, 0), (0, 0, 0, 0)
        self._names: dict[str, str] = {}

    def begin_incident(self) -> None:
        self.victims, self.triage = (0, 0), (0, 0, 0, 0)
        numbers = self.rng.sample(range(1, 25), 6)
        kinds = {COMMAND: "chief", DISPATCH: "dispatch", MEDIC: "medic"}
        for unit, number in zip((*kinds, *CREWS), numbers, strict=True):
            self._names[unit] = self.word(kinds.get(unit, "crew"), k=str(number))
            role = "MC" if unit in (COMMAND, DISPATCH) else "OPERATOR"
            self.lines.append(f"unit {unit} {role} {self._names[unit]}")
        self.lines.append(f"incident {self.transmissions}")

    def number(self, value: int) -> str:
        if self.rng.random() < 0.3:
            return str(value)
        spelled: str = num2words(value, lang=self.phrases["language"])
        return self.word("one") if value == 1 else spelled

    def word(self, kind: str, /, **values: str | int) -> str:
        return self._filled(self.rng.choice(self.phrases[kind]), values)

    def _filled(self, text: str, values: Mapping[str, str | int]) -> str:
        def value(found: re.Match[str]) -> str:
            given = values.get(found[1])
            if given is None:
                return self.word(found[1], **values)
            return self.number(given) if isinstance(given, int) else given

        while choice := re.search(r"\{([^{}]*)\}", text):
            text = text.replace(choice[0], self.rng.choice(choice[1].split("|")), 1)
        return re.sub(r"<(\w+)>", value, text)

    def say(
        self,
        speaker: str,
        kind: str,
        *,
        victims: tuple[int, int] | None = None,
        triage: tuple[int, ...] | None = None,
        **values: str | int,
    ) -> None:
        self.tell(speaker, self.rng.choice(self.phrases[kind]), victims, triage, values=values)

    def tell(
        self,
        speaker: str,
        phrase: str,
        victims: tuple[int, int] | None,
        triage: tuple[int, ...] | None = None,
        *,
        crew: str = CREWS[0],
        values: Mapping[str, str | int] | None = None,
    ) -> str | None:
        """Returns the words behind the count, if the phrase marks any."""
        other = self.rng.choice([unit for unit in CREWS if unit != speaker])
        names = {"me": speaker, "other": other, "crew": crew}
        names |= {"ems": MEDIC, "base": DISPATCH, "ic": COMMAND}
        values = {**(values or {}), **{name: self._names[unit] for name, unit in names.items()}}
        call = self.word("call_up", **values) if speaker in (*CREWS, MEDIC) else ""
        marked = " ".join(f"{call} {self._filled(phrase, values)}".split())
        marked = re.sub(r" (?=[,.])", "", marked)
        marked = re.sub(r"(?<=[,.]),|^, ", "", marked)
        marked = re.sub(r"(^|[.?] )\[?\w", lambda start: start[0].upper(), marked)
        quoted = re.search(r"\[(.+)\]", marked)
        facts = []
        if victims and victims != self.victims:
            words = f' "{quoted[1].strip()}"' if quoted else ""
            facts.append("victims {}-{}".format(*victims) + words)
            self.victims = victims
        if triage and triage != self.triage:
            facts.append("triage " + " ".join(map(str, triage)))
            self.triage = triage[0], triage[1], triage[2], triage[3]
        self.lines.append(f"12:00:00 main {speaker}: " + re.sub(r"[\[\]]", "", marked))
        self.lines += ["  " + "; ".join(facts)] * bool(facts)
        self.transmissions += 1
        return quoted[1] if quoted else None

    def plus(self, people: int) -> tuple[int, int]:
        return self.victims[0] + people, self.victims[1] + people

    def aside(self) -> None:
        """Traffic that sounds like victims, and counts none."""
        few = self.rng.randint(2, 6)
        speaker, kind = self.rng.choice([(COMMAND, "command_aside"), *[("A", "crew_aside")] * 3])
        speaker = self.rng.choice(CREWS) if speaker in CREWS else speaker
        self.say(speaker, kind, n=few, many=few * self.rng.randint(3, 12))
