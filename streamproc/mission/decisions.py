"""Decides which events an utterance states, from its cues and the matters that are open."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from streamproc.language import wording
from streamproc.mission import linking, phrases
from streamproc.mission.speech import Speech
from streamproc.mission.state import Matter, MissionState, family
from streamproc.records.frames import Cue, Words
from streamproc.records.scheme import BROADCAST, KINDS, REPLIES

_THRESHOLD = 0.4
# A missed mayday costs more than a false one; an invented victim more than a late one.
_THRESHOLDS = {"mayday": 0.25, "evacuation": 0.3, "finding.victim": 0.5}
# So does a false all-clear.
_THRESHOLDS |= {f"clear.{kind}": 0.7 for kind in KINDS}
# A reply's log odds are the cue's, moved by how well the best matter fits.
_FIT_WEIGHT = 0.6
_FIT_BIAS = 0.6
_UNLINKED_REPORT = 0.9
_CONDITION_WORDS = 5
_REPORTS = ("task.progress", "task.done", "task.failed")
_EXCLUSIVE = [
    {"task.accepted", "task.declined", "task.cancelled"},
    {"task.progress", "task.done", "task.failed", "task.declined", "task.cancelled"},
]
_REPORTING_FRAMES = {
    *("Presence", "Existence", "Locating", "Perception_experience", "Becoming_aware"),
}


@dataclass(frozen=True, slots=True)
class Decision:
    type: str
    confidence: float
    subject: Words | None = None
    matter: Matter | None = None


def decide(state: MissionState, speech: Speech, linker: linking.Linker) -> list[Decision]:
    decisions = _replies(state, speech, linker)
    for cue in speech.utterance.cues:
        if cue.type not in REPLIES and cue.confidence >= _threshold(speech, cue):
            decisions += _statements(speech, cue)
    if speech.has_doubled_mayday and all(d.type != "mayday" for d in decisions):
        decisions.insert(0, Decision("mayday", 1.0))
    return [replace(d, confidence=round(linker.calibration(d.confidence), 3)) for d in decisions]


def _threshold(speech: Speech, cue: Cue) -> float:
    to_all = speech.utterance.act == "Request" and speech.utterance.addressee == BROADCAST
    if cue.type == "evacuation" and to_all and speech.is_repeated_withdrawal:
        return 0
    return _THRESHOLDS.get(cue.type, _THRESHOLD)


def _statements(speech: Speech, cue: Cue) -> Iterator[Decision]:
    if not cue.spans:
        yield Decision(cue.type, cue.confidence)
    for subject in phrases.subjects(speech, cue.spans):
        if _is_asserted(speech, cue, subject):
            yield Decision(cue.type, cue.confidence, subject)


def _is_asserted(speech: Speech, cue: Cue, subject: Words) -> bool:
    """A question, a read-back, a condition or a denial reports nothing, however it scores."""
    stance, _, kind = cue.type.partition(".")
    if stance not in ("finding", "clear"):
        return True
    if speech.utterance.act in ("Question", "Affirmative") and cue.confidence < 0.9:
        return False
    clause = re.split(r"[,.;!?]", speech.turn.text[speech.utterance.start : subject.start])[-1]
    if wording.CONDITION.search(" ".join(clause.split()[-_CONDITION_WORDS:])):
        return False
    if cue.type == "clear.victim" and wording.UNFINISHED.search(speech.text):
        return False
    contrary = speech.cues.get(f"{'clear' if stance == 'finding' else 'finding'}.{kind}")
    stronger = contrary.spans if contrary and contrary.confidence > cue.confidence else ()
    if any(phrases.overlaps(subject, words) for words in stronger):
        return False
    reporting = [f for f in phrases.frames_about(speech, subject) if f.frame in _REPORTING_FRAMES]
    return stance == "clear" or not reporting or not all(frame.negated for frame in reporting)


def _replies(state: MissionState, speech: Speech, linker: linking.Linker) -> list[Decision]:
    cues = [cue for cue in speech.utterance.cues if cue.type in REPLIES]
    found: list[Decision] = []
    for name in dict.fromkeys(family(cue.type) for cue in cues):
        matters = linking.candidates(state, name, speech)
        scores = linker.scores(state, speech, matters)
        for cue in cues:
            if family(cue.type) == name:
                fits = scores[:, REPLIES.index(cue.type)].tolist()
                found += _linked(speech, cue, list(zip(fits, matters, strict=True)))
    kept: list[Decision] = []
    for decision in sorted(found, key=lambda decision: -decision.confidence):
        rivals = {other.type for other in kept if other.matter is decision.matter}
        if not any(decision.type in group and rivals & group for group in _EXCLUSIVE):
            kept.append(decision)
    return sorted(kept, key=lambda decision: REPLIES.index(decision.type))


def _linked(speech: Speech, cue: Cue, fits: list[tuple[float, Matter]]) -> Iterator[Decision]:
    fits.sort(key=lambda fit: -fit[0])
    confidence = 0.0
    if fits:
        odds = math.log((cue.confidence + 1e-3) / (1.001 - cue.confidence))
        confidence = 1 / (1 + math.exp(-max(odds + _FIT_WEIGHT * fits[0][0] + _FIT_BIAS, -30)))
    if confidence < _THRESHOLD:
        # The order may have been given face to face, or before the recording began.
        if cue.type in _REPORTS and cue.confidence >= _UNLINKED_REPORT:
            yield Decision(cue.type, cue.confidence)
        return
    answered: set[int] = set()
    for fit, matter in fits:
        # One reply can answer several matters, but only one unit's share of the same order.
        if (not answered or fit > 0) and matter.opened not in answered:
            answered.add(matter.opened)
            yield Decision(cue.type, round(confidence, 3), matter=matter)
