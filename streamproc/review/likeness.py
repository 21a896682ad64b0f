"""How much of an expected action a transmission speaks of, by stems, topics, frames and vectors."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from streamproc.language import plans
from streamproc.mission.interpret.details import details_of, substitution
from streamproc.model.decoding import Scores
from streamproc.model.parser import Model, Text
from streamproc.review.terms import Bag, Term, letter_runs, placed_terms, terms_of
from streamproc.review.topics import COMMON, KIN, LEVELS, PARTIES, TRACKED
from streamproc.review.traffic import Transmission

# What a term earns for each kind of likeness.
_SAME_STEM, _SAME_TOPIC, _SAME_LETTERS, _AKIN = 1.0, 0.9, 0.6, 0.45
# The share of that which it keeps: in the words replied to, and as a tracked topic with no event.
_IN_PROMPT, _MENTIONED = 0.9, 0.6
# An unlisted word that was not heard is most often the planner's own way of putting it.
_COMMON_WEIGHT, _UNHEARD_WEIGHT = 0.5, 0.4
_MAX_TERMS = 40
_MAX_ENCODED_LETTERS = 160


class Encoded(NamedTuple):
    """The vectors of a text's content words, each of length 1, and the frames that it evokes."""

    vectors: Scores
    frames: frozenset[str]


class Encoder:
    """Remembers its texts, since a live review asks for the same ones again and again."""

    def __init__(self, model: Callable[[], Model]) -> None:
        self._model = model
        self.encode = lru_cache(maxsize=2048)(self._encode)

    def _encode(self, text: str, with_frames: bool) -> Encoded:
        model = self._model()
        passages = model.read([Text(text[:_MAX_ENCODED_LETTERS])])[0]
        starts = {start for start, term in placed_terms(text) if not term.is_filler}
        vectors = [
            vector / np.linalg.norm(vector)
            for passage in passages
            for (start, _), vector in zip(passage.words, passage.vectors, strict=True)
            if start in starts
        ]
        found = model.radio.find(passages) if with_frames and passages else []
        return Encoded(np.array(vectors), frozenset(f.name for frames in found for f in frames))


class Expectation:
    """The words of an expected action, less those that only name who acts or who is told."""

    def __init__(self, action: str, who: str, encoder: Encoder) -> None:
        self._action, self._encoder = action, encoder
        terms, own = terms_of(action), {term.stem for term in terms_of(who)}
        self.manners = {manner for term in terms for manner in term.manners}
        told = [t for place, t in enumerate(terms) if self._is_told(t, terms[:place][-2:])]
        content = [t for t in terms if not t.is_filler and len(t.stem) > 1]
        others = [t for t in content if t.stem not in own and t not in told]
        self.terms = list({term.stem: term for term in others or content}.values())[:_MAX_TERMS]
        self.topics = frozenset(topic for term in self.terms for topic in term.subjects)
        self.tells_dispatch = bool(plans.TO_DISPATCH.search(action))
        self._roots = frozenset(term.root for term in self.terms)
        # Terms of one topic say one thing, and count once.
        self._points: dict[frozenset[str] | str, list[Term]] = defaultdict(list)
        for term in self.terms:
            self._points[term.subjects or term.stem].append(term)

    def _is_told(self, term: Term, before: list[Term]) -> bool:
        """ "Reports to command" tells command; "gives a size-up and takes command" takes it."""
        is_station = term.subjects == {"command"} or term.stem in plans.DISPATCH
        follows = any(t.manners or t.stem in plans.TOWARDS for t in before)
        return is_station and follows and bool(self.manners)

    def overlap(self, heard: Transmission) -> int:
        """A quick count of the stems and topics that the two have in common."""
        return len(self.topics & heard.topics) + len(self._roots & heard.roots)

    def is_unspoken(self, heard: Transmission) -> bool:
        """Whether the action has a subject of its own, of which nothing was said."""
        subjects = self.topics - COMMON
        return bool(subjects) and subjects.isdisjoint(heard.topics)

    def lacks_party(self, heard: Transmission) -> bool:
        """To call for anything else is not to call for the police."""
        parties = self.topics & PARTIES
        return bool(parties) and parties.isdisjoint(heard.topics)

    def shares_frame(self, heard: Transmission) -> bool:
        return not self._encoder.encode(self._action, True).frames.isdisjoint(heard.frames)

    def contradicts(self, heard: Transmission) -> bool:
        """The third floor is not the second, nor is a withdrawal of crews one of residents."""
        said = heard.words.topics | heard.prompt_words.topics
        levels, own = said & LEVELS, self.topics & LEVELS
        civilians = self.topics & {"victim", "exposure"}
        details = details_of(self._action)
        return bool(
            (levels and own and levels.isdisjoint(own))
            or ("evacuation" in heard.types and civilians and said.isdisjoint(civilians))
            or (
                details and substitution(details, details_of(heard.text) + details_of(heard.prompt))
            )
        )

    def coverage(self, heard: Transmission, *, alone: bool = False) -> float:
        """From 0 to 1. `alone` leaves out what it replies to."""

        def credit(term: Term) -> float:
            replied = 0 if alone else _IN_PROMPT * _credit(term, heard.prompt_words)
            return _by_events(term, max(_credit(term, heard.words), replied), heard)

        earned = total = 0.0
        for key, terms in self._points.items():
            credits = list(map(credit, terms))
            share = (max(credits) + sum(credits) / len(credits)) / 2
            weight = _weight(key, share)
            earned, total = earned + weight * share, total + weight
        return earned / total if total else 0

    def nearness(self, heard: Transmission) -> float:
        """How far the nearest two word vectors stand out from the rest, whatever their scale."""
        action = self._encoder.encode(self._action, True).vectors
        said = self._encoder.encode(f"{heard.text} {heard.prompt}", False).vectors
        if not (len(action) and len(said)):
            return 0
        cosines = action @ said.T
        return float(cosines.max() - cosines.mean())


def _credit(term: Term, bag: Bag) -> float:
    if term.root in bag.roots:
        return _SAME_STEM
    if not bag.topics.isdisjoint(term.subjects):
        return _SAME_TOPIC
    if not term.subjects and any(run in bag.letters for run in letter_runs(term.stem)):
        return _SAME_LETTERS
    return _AKIN if any(bag.topics & KIN.get(topic, set()) for topic in term.subjects) else 0.0


def _by_events(term: Term, credit: float, heard: Transmission) -> float:
    if not term.subjects.isdisjoint(heard.event_topics):
        return max(credit, _SAME_TOPIC)
    return credit * _MENTIONED if term.subjects and term.subjects <= TRACKED else credit


def _weight(key: object, credit: float) -> float:
    if isinstance(key, frozenset):
        return _COMMON_WEIGHT if key <= COMMON else 1.0
    return _UNHEARD_WEIGHT + (1 - _UNHEARD_WEIGHT) * credit
