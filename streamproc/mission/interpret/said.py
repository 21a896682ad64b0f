"""A turn's words, with the names, numbers and people in them."""

from collections.abc import Iterable, Mapping, Sequence

from streamproc.language.numbers import Token, quantities, read_tokens
from streamproc.mission.interpret.casualties import casualty_flags
from streamproc.mission.interpret.mentions import Match, Mentions, name_index, named_units
from streamproc.mission.interpret.scene import Scene
from streamproc.mission.interpret.traits import traits_of
from streamproc.model.words import fold

MAX_WORDS = 128


class Wording:
    def __init__(
        self, words: Sequence[str], scene: Scene, signs: Mapping[str, Iterable[int]] | None = None
    ) -> None:
        """`signs` gives the words of units that are known only by a call sign."""
        self.folded = [fold(word) for word in words]
        tokens = read_tokens(self.folded)
        names = tuple((p.unit, p.names, p.given_names) for p in scene.parties.values())
        self.mentions: Mentions = name_index(names).find(tokens, scene.command)
        taken = {w for own in self.mentions.values() for w, m in own.items() if m >= Match.LOOSE}
        for unit, places in (signs or {}).items():
            if free := set(places) - taken:
                self.mentions.setdefault(unit, {}).update(dict.fromkeys(free, Match.EXACT))
                taken |= free
        unnamed = [Token(",", t.first, t.last) if t.last in taken else t for t in tokens]
        self.quantities = dict(quantities(unnamed, self.folded))
        self.casualty_flags = list(casualty_flags(tokens, self.quantities))
        self.traits = traits_of(self.folded)
        self.stems = {
            token.last: token.text[:5]
            for token in tokens
            if token.last not in taken and (len(token.text) > 3 or token.text.isdecimal())
        }
        self.all_stems = frozenset(self.stems.values())
        self.numbers = frozenset(filter(str.isdecimal, self.all_stems))
        self.named = named_units(self.mentions, Match.NUMBER)

    def stems_in(self, start: int, end: int) -> frozenset[str]:
        return frozenset(stem for word, stem in self.stems.items() if start <= word < end)
