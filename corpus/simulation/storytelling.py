"""Interleaves written stories, each about one party, and lets a listener join them at any line.

So the same words report someone new in one incident, and someone known in the next.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from radio import COMMAND, CREWS, DISPATCH, MEDIC, Moves, Radio

from streamproc.language import wording

_STANDS_ALONE = ("missing", "found")
_LEANS_ON_THE_LAST = "more"
_SKIPPED, _FROM_THE_START = 0.2, 0.55
# Male, female and child.
_TELLING_TRAITS = 3


class Line(NamedTuple):
    speaker: str
    kind: str
    people: frozenset[str]
    text: str


class Story(NamedTuple):
    """`people` says of each letter whether it is a man, a woman, a child or just a person."""

    people: dict[str, str]
    lines: list[Line]


@cache
def read_stories(language: str) -> dict[str, list[Story]]:
    """By their setting. README.md gives the format."""
    stories: dict[str, list[Story]] = {}
    for file in sorted(Path(__file__).with_name("stories").glob(f"{language}-*.txt")):
        for written in file.read_text(encoding="utf-8").split("\n= ")[1:]:
            header, *lines = filter(None, written.splitlines())
            setting, *people = header.split()
            story = Story(dict(person.split(":") for person in people), [])
            for labels, _, text in (line.partition(": ") for line in lines):
                speaker, kind, *letters = labels.split()
                story.lines.append(Line(speaker, kind, frozenset("".join(letters)), text))
            stories.setdefault(setting, []).append(story)
    return stories


@dataclass(eq=False)
class Telling:
    """What is left of a story. Those of its people who are `sought` are also `known`."""

    people: dict[str, str]
    lines: list[Line]
    speakers: dict[str, str]
    known: set[str] = field(default_factory=set)
    sought: set[str] = field(default_factory=set)


class Stories:
    def __init__(self, radio: Radio) -> None:
        self._radio, self._rng = radio, radio.rng
        stories = read_stories(radio.language)
        (self._stories,) = self._rng.choices(
            list(stories.values()), list(map(len, stories.values()))
        )
        self._tellings: list[Telling] = []

    def moves(self) -> Moves:
        going = sum(bool(telling.lines) for telling in self._tellings)
        found = sum(len(telling.known - telling.sought) for telling in self._tellings)
        return {
            self._begin: 3 / (1 + going) if self._tellings else 100,
            self._go_on: 5 * bool(going),
            self._sum_up: 0.6 * (found > 1),
            self._radio.aside: 0.3,
        }

    def _kinds(self, *, sought: bool) -> set[str]:
        return {t.people[p] for t in self._tellings for p in (t.sought if sought else t.known)}

    def _begin(self) -> None:
        for story in self._rng.sample(self._stories, 20):
            starts = [n for n, line in enumerate(story.lines) if line.kind in _STANDS_ALONE]
            is_told = any(telling.people is story.people for telling in self._tellings)
            if not starts or is_told:
                continue
            start = starts[0] if self._rng.random() < _FROM_THE_START else self._rng.choice(starts)
            if self._is_plainly_new(story, story.lines[start]):
                crews = dict(zip("AB", self._rng.sample(CREWS, 2), strict=True))
                speakers = {"D": DISPATCH, "C": COMMAND, "M": MEDIC} | crews
                self._tellings.append(Telling(story.people, story.lines[start:], speakers))
                self._tell(self._tellings[-1])
                return

    def _is_plainly_new(self, story: Story, line: Line) -> bool:
        """A crew's find is new unless it may be someone sought. Others may be passing on news."""
        sums_up = wording.TOTAL.search(line.text) or (line.speaker, line.kind) == ("C", "found")
        if self._radio.victims[1] and sums_up:
            return False
        is_seen = line.kind == "found" and line.speaker in "AB"
        is_call = line.kind == "missing" and line.speaker == "D"
        rivals = self._kinds(sought=is_seen or is_call)
        own = {story.people[person] for person in line.people}
        is_described = any(trait.search(line.text) for trait in wording.TRAITS[:_TELLING_TRAITS])
        return not rivals or (is_described and "person" not in own | rivals and not own & rivals)

    def _go_on(self) -> None:
        going = [telling for telling in self._tellings if telling.lines]
        telling = self._rng.choices(going, range(1, len(going) + 1))[0]
        if telling.lines[0].kind != "gone" and self._rng.random() < _SKIPPED:
            del telling.lines[0]
        else:
            self._tell(telling)

    def _tell(self, telling: Telling) -> None:
        line, radio = telling.lines.pop(0), self._radio
        others = radio.victims[0] - len(telling.known)
        is_false_total = others and line.kind == "found" and wording.TOTAL.search(line.text)
        if is_false_total or (line.kind in ("back", "gone") and not line.people <= telling.known):
            return
        new = line.people - telling.known
        telling.known = telling.known - line.people if line.kind == "gone" else telling.known | new
        if line.kind == "missing" or (line.kind == _LEANS_ON_THE_LAST and line.speaker in "DC"):
            telling.sought |= new
        elif line.kind != "back" or line.speaker in "AM":
            telling.sought -= line.people
        total, speaker = others + len(telling.known), telling.speakers[line.speaker]
        said = radio.tell(speaker, line.text, victims=(total, total), crew=telling.speakers["A"])
        if telling.lines and telling.lines[0].kind == _LEANS_ON_THE_LAST:
            self._tell(telling)
        elif (
            said and line.kind in _STANDS_ALONE and speaker != COMMAND and self._rng.random() < 0.15
        ):
            radio.say(COMMAND, "echo", words=said)

    def _sum_up(self) -> None:
        found = Counter(t.people[p] for t in self._tellings for p in sorted(t.known - t.sought))
        entries = [
            self._radio.word(f"{kind}_listed" if count == 1 else f"{kind}_counted", n=count)
            for kind, count in found.items()
        ]
        self._rng.shuffle(entries)
        listed = ", ".join(entries[:-1]) + self._radio.word("last_joint") * (len(entries) > 1)
        is_all = not self._kinds(sought=True) and self._rng.random() < 0.5
        kind = "summary_with_total" if is_all else "summary"
        self._radio.say(COMMAND, kind, list=listed + entries[-1], n=found.total())
