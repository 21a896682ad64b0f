"""Resolves spoken names to units: by the roster first, then by what call-ups have shown."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

import msgspec

from streamproc.dialogue.garbled import clear_match
from streamproc.language import wording
from streamproc.language.numbers import plain_tokens, with_digits
from streamproc.model.words import fold
from streamproc.records.scheme import BROADCAST, SpeakerRole
from streamproc.records.turns import Unit

MAX_LEARNED_NAMES = 500
_MAX_NAME_LENGTH = 80
_MAX_VOTES = 3
# Keeps the label "2" apart from the spoken "two".
_VOICE = "@"
_TITLES: dict[SpeakerRole, re.Pattern[str]] = {
    "MC": wording.COMMAND_TITLE,
    "TL": wording.LEADER_TITLE,
}


@lru_cache(maxsize=4096)
def name_parts(name: str) -> tuple[str, ...]:
    """The words and numbers of a name, however its numbers are spelled."""
    tokens = plain_tokens(fold(name).removesuffix("'s"))
    return tuple(
        with_digits(
            tokens[1:] if len(tokens) > 1 and tokens[0] in wording.DEFINITE_ARTICLES else tokens
        )
    )


def name_key(name: str) -> str:
    """The same for "4519", "45-19" and "forty-five nineteen"."""
    return "".join(name_parts(name))


def _is_everyone(name: str) -> bool:
    return not wording.EVERYONE.isdisjoint(name_parts(name))


class LearnedName(msgspec.Struct, frozen=True):
    """`votes` is 0 while the name only stands for itself, because no speaker has owned it."""

    unit: str
    votes: int = 0


class RosterIndex:
    def __init__(self, units: tuple[Unit, ...]) -> None:
        self.roles = {unit.id: unit.role for unit in units}
        self.radios = {radio: unit.id for unit in units for radio in unit.radios or ()}
        self._owners: dict[object, set[str]] = defaultdict(set)
        self.names = [(name_parts(name), unit.id) for unit in units for name in unit.names]
        for unit in units:
            for name in (unit.id, *unit.names):
                parts = name_parts(name)
                number = "".join(filter(str.isdecimal, parts))
                kind = "".join(filter(wording.UNIT_KINDS.__contains__, parts))
                for key in (parts, "".join(parts), ("#", number), ("*", kind or None)):
                    self._owners[key].add(unit.id)

    def owners(self, name: str) -> set[str]:
        """The units that go by this name. Grouping tells 1/11 from 11/1 where both exist."""
        parts = name_parts(name)
        return (
            self._owners.get(parts) or self._owners.get("".join(parts), set()) if parts else set()
        )

    def shortened(self, name: str) -> set[str]:
        """The units that a bare number or kind may be short for: "go for five", "rescue's out"."""
        key = name_key(name)
        if key.isdecimal():
            return self._owners.get(("#", key), set())
        return self._owners.get(("*", key)) or self._owners.get(("*", key.removesuffix("s")), set())


roster_index = lru_cache(maxsize=256)(RosterIndex)


class Directory:
    """Who is who during one turn. `learned` is its own copy, with what the turn has taught it."""

    def __init__(self, roster: tuple[Unit, ...], learned: Mapping[str, LearnedName]) -> None:
        self._roster = roster_index(roster)
        self.learned = dict(learned)
        self.renamed: dict[str, str] = {}

    def listed(self, name: str) -> str | None:
        """The one unit of the roster that has this name."""
        return _only({name} if name in self._roster.roles else self._roster.owners(name))

    def radio_owner(self, radio: str | None) -> str | None:
        """A radio's id is no spoken name: "twelve" on the air does not mean radio 12."""
        return self._roster.radios.get(radio or "")

    @property
    def has_roster(self) -> bool:
        return bool(self._roster.roles)

    def listed_role(self, unit: str | None) -> SpeakerRole | None:
        return self._roster.roles.get(unit) if unit else None

    def role(self, unit: str | None) -> SpeakerRole | None:
        """The roster's role, else the one that the unit's title implies."""
        if unit is None or unit in self._roster.roles:
            return self.listed_role(unit)
        names = [name_key(unit)]
        names += [key for key, name in self.learned.items() if name.unit == unit]
        titled = (role for role, title in _TITLES.items() if any(map(title.search, names)))
        return next(titled, "OPERATOR")

    def speaker(self, label: str) -> str:
        """The unit behind a turn's `speaker`. Whoever speaks can be called by that label."""
        if unit := self.listed(label):
            return unit
        self.learn(label, label)
        return label

    def voice(self, label: str) -> str:
        """The unit that a diariser's label or a radio id has turned out to be, else the label."""
        known = self.learned.get(_VOICE + label) or LearnedName(label)
        self._keep(_VOICE + label, known)
        return known.unit

    def exactly(self, name: str) -> str | None:
        """The unit that has this very name, by the roster or the traffic so far."""
        if unit := self.listed(name):
            return unit
        if _is_everyone(name):
            return BROADCAST
        learned = self.learned.get(name_key(name))
        return learned.unit if learned else None

    def known(self, name: str) -> str | None:
        """The unit meant by a spoken name, if the roster or the traffic so far says."""
        return self.exactly(name) or self.heard_as(name)

    def heard_as(self, name: str) -> str | None:
        """The unit of the roster whose name this is, shortened or misheard."""
        parts = tuple(part for part in name_parts(name) if part not in wording.HESITATIONS)
        return _only(self._roster.shortened(name)) or clear_match(parts, self._roster.names)

    def resolve(self, name: str) -> str:
        """An unknown name stands for itself, as first spelled."""
        if unit := self.known(name):
            return unit
        name = name[:_MAX_NAME_LENGTH].removesuffix("'s")
        self._keep(name_key(name), LearnedName(name))
        return name

    def is_identified(self, unit: str) -> bool:
        """Whether `unit` is more than a name that has been heard."""
        return self.learned.get(name_key(unit)) != LearnedName(unit) or unit in self._roster.roles

    def learn(self, name: str, unit: str, *, is_voice: bool = False) -> None:
        """Counts a vote that `name` means `unit`, so that one misheard call-up undoes nothing."""
        key = _VOICE + name if is_voice else name_key(name)
        if self._roster.owners(name) or _is_everyone(name):
            return
        known = self.learned.get(key, LearnedName(unit))
        if known.unit == unit:
            self._keep(key, LearnedName(unit, min(known.votes + 1, _MAX_VOTES)))
        elif known.votes > 1:
            self._keep(key, LearnedName(known.unit, known.votes - 1))
        else:
            if not known.votes:
                self.renamed[known.unit] = unit
            self._keep(key, LearnedName(unit, 1))

    def _keep(self, key: str, name: LearnedName) -> None:
        if 0 < len(key) <= _MAX_NAME_LENGTH:
            self.learned.pop(key, None)
            self.learned[key] = name
            if len(self.learned) > MAX_LEARNED_NAMES:
                del self.learned[next(iter(self.learned))]


def _only(units: set[str]) -> str | None:
    return next(iter(units)) if len(units) == 1 else None
