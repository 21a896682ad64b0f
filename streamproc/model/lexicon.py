"""Which FrameNet frames a word can evoke."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y")),
    *(("ing", ""), ("ing", "e"), ("er", ""), ("er", "e"), ("est", ""), ("est", "e")),
)
# "take the mask off"
_GAP_WORDS = 3


@dataclass(frozen=True)
class Lexicon:
    """`units` gives the frame numbers by a unit's first word and then by its further words.

    `forms` gives the lemmas that no ending leads to, such as "take" for "took".
    """

    units: dict[str, dict[str, list[int]]]
    forms: dict[str, list[str]]

    @classmethod
    def from_json(cls, stored: bytes) -> "Lexicon":
        return cls(**json.loads(stored))

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":"))

    def lemmas(self, word: str) -> set[str]:
        found = {word, *self.forms.get(word, ())}
        for ending, restored in _ENDINGS:
            if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
                found.add(stem + restored)
                if stem[-1] == stem[-2]:
                    found.add(stem[:-1])
        return found

    def frames(self, words: Sequence[str], place: int) -> list[int]:
        """The frames of the units that can begin at `words[place]`. Words are folded."""
        found: set[int] = set()
        for lemma in self.lemmas(words[place]):
            for further, frames in self.units.get(lemma, {}).items():
                needed = further.split()
                near = words[place + 1 : place + 1 + len(needed) + _GAP_WORDS] if needed else ()
                if set(needed) <= {lemma for word in near for lemma in self.lemmas(word)}:
                    found.update(frames)
        return sorted(found)
