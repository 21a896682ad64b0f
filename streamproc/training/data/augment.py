"""Rewrites labelled utterances as other speakers and recognisers might have delivered them.

Letter case needs no augmenting: the vocabulary ignores it.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace
from num2words import num2words

from streamproc.language import english, german
from streamproc.model.words import Span, split_words
from streamproc.training.data.labelled import Dialogue, LabelledUtterance

Edit = tuple[int, int, str]

_FILLERS = {"en": english.HESITATIONS, "de": german.HESITATIONS}
_PUNCTUATION = re.compile(r"[,.;:!?…]+(?!\w)")
_NUMBER = re.compile(r"\b\d{1,4}\b")


def edited(utterance: LabelledUtterance, edits: Iterable[Edit]) -> LabelledUtterance:
    """Applies the edits, last first, skipping any that would cut or empty a labelled span."""
    limit = len(utterance.text)
    for start, end, new in sorted(edits, reverse=True):
        harmful = any(
            start < a < end or start < b < end or ((a, b) == (start, end) and not new)
            for a, b in utterance.spans()
        )
        if end <= limit and not harmful and (new or end - start < len(utterance.text.strip())):
            utterance, limit = _spliced(utterance, start, end, new), start
    return utterance


def _spliced(u: LabelledUtterance, start: int, end: int, new: str) -> LabelledUtterance:
    growth = len(new) - (end - start)

    def moved(span: Span) -> Span:
        return span[0] + growth * (span[0] >= end), span[1] + growth * (span[1] > start)

    return replace(
        u,
        text=u.text[:start] + new + u.text[end:],
        callsigns=tuple(replace(sign, span=moved(sign.span)) for sign in u.callsigns),
        events=tuple(replace(e, span=moved(e.span)) if e.span else e for e in u.events),
        slots=u.slots and tuple(replace(slot, span=moved(slot.span)) for slot in u.slots),
        frames=tuple(
            replace(
                frame,
                target=moved(frame.target),
                roles=tuple(replace(role, span=moved(role.span)) for role in frame.roles),
            )
            for frame in u.frames
        ),
    )


def _phrases(u: LabelledUtterance) -> Iterator[tuple[tuple[str, ...], Span]]:
    """The spans that hold no other label, each with a key under which phrases can stand in."""
    uses: dict[Span, list[str]] = defaultdict(list)
    for frame in u.frames:
        for role in frame.roles:
            uses[role.span].append(f"{frame.frame}.{role.role}")
    for event in u.events:
        if event.span in uses:
            uses[event.span].append(event.type)
    targets = {frame.target for frame in u.frames}
    for span, names in uses.items():
        words = u.text[span[0] : span[1]].lower().split()
        inner = any(s != span and span[0] <= s[0] and s[1] <= span[1] for s in u.spans())
        # Pronouns and negations decide the act and the polarity, so they stay where they are.
        if len(words) > 1 and not inner and span not in targets:
            yield (str(any(frame.negated for frame in u.frames)), *sorted(names)), span


class Augmenter:
    def __init__(self, dialogues: Iterable[Dialogue], rng: random.Random) -> None:
        self._rng = rng
        self._callsigns: dict[str, list[str]] = defaultdict(list)
        self._phrases: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for dialogue in dialogues:
            self._callsigns[dialogue.lang] += [n for unit in dialogue.units for n in unit.names]
            for u in dialogue.utterances:
                for key, (start, end) in _phrases(u):
                    self._phrases[dialogue.lang, *key].append(u.text[start:end])

    def __call__(self, u: LabelledUtterance, lang: str, *, bare: bool) -> LabelledUtterance:
        """A variant of `u`; with `bare`, one without punctuation."""
        u = edited(u, [*self._other_callsigns(u, lang), *self._other_phrases(u, lang)])
        u = edited(u, self._other_numbers(u.text, lang))
        u = edited(u, self._noise(u, lang))
        if bare:
            return edited(u, [(*mark.span(), "") for mark in _PUNCTUATION.finditer(u.text)])
        if u.text[-1].isalnum() and self._rng.random() < 0.15:
            return replace(u, text=u.text + ("?" if u.act == "Question" else "."))
        return u

    def _other_callsigns(self, u: LabelledUtterance, lang: str) -> Iterator[Edit]:
        for sign in u.callsigns:
            if u.addressee != "ALL" and self._callsigns[lang] and self._rng.random() < 0.35:
                yield *sign.span, self._rng.choice(self._callsigns[lang])

    def _other_phrases(self, u: LabelledUtterance, lang: str) -> Iterator[Edit]:
        for key, span in _phrases(u):
            if self._rng.random() < 0.25 and (phrases := self._phrases.get((lang, *key))):
                yield *span, self._rng.choice(phrases)

    def _other_numbers(self, text: str, lang: str) -> Iterator[Edit]:
        for match in _NUMBER.finditer(text):
            digits = "".join(self._rng.choice("1234567890") for _ in match[0]).lstrip("0") or "2"
            if (draw := self._rng.random()) < 0.15:
                yield *match.span(), digits
            elif draw < 0.35 and lang in _FILLERS:
                groups = self._rng.choice([[digits[:-2], digits[-2:]], list(digits)])
                yield *match.span(), " ".join(num2words(g, lang=lang) for g in groups if g)

    def _noise(self, u: LabelledUtterance, lang: str) -> Iterator[Edit]:
        for start, end in split_words(u.text):
            word, draw = u.text[start:end], self._rng.random()
            if draw < 0.008 and u.text[start - 1 : start] in ("", " "):
                yield start, start, self._rng.choice(_FILLERS.get(lang, _FILLERS["en"])) + " "
            elif draw > 0.98:
                yield start, end, garbled(word, self._rng)


def garbled(word: str, rng: random.Random) -> str:
    """With one letter lost or changed. A short word would become another."""
    if len(word) <= 4 or not word.isalpha():
        return word
    cut = rng.randrange(1, len(word))
    return word[:cut] + rng.choice(["", *"aeinst"]) + word[cut + 1 :]
