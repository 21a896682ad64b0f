"""Maydays, evacuations and real emergencies, from their start to their end."""

from collections.abc import Sequence

from streamproc.language import wording
from streamproc.mission import phrases
from streamproc.mission.decisions import Decision
from streamproc.mission.ledger import Ledger, item_fields
from streamproc.mission.speech import Speech
from streamproc.mission.state import Notice
from streamproc.records.events import Event, event_id
from streamproc.records.frames import ParsedTurn
from streamproc.records.scheme import BROADCAST

POSSIBLE = "alert.possible_mayday"
REAL = "alert.real_emergency"
_POSSIBLE_CUE = 0.08
_EARLY_CUE = 0.5
_MAX_LISTED_UNITS = 100


def open_ones(ledger: Ledger, kind: str) -> list[Notice]:
    return [n for n in ledger.state.emergencies if n.type == kind and not n.ended_by]


def record(ledger: Ledger, speech: Speech, decisions: Sequence[Decision]) -> None:
    stated = {decision.type: decision.confidence for decision in decisions}
    over = _declares_over(speech) and not speech.has_doubled_mayday
    if wording.REAL_EMERGENCY.search(speech.text) and all(e.type != REAL for e in ledger.events):
        apply(ledger, ledger.emit(REAL, unit=speech.turn.speaker, **_words(speech)))
    if "mayday" in stated and not (over and open_ones(ledger, "mayday")):
        _mayday(ledger, speech, stated["mayday"])
    else:
        _doubt(ledger, speech, over)
        _follow_maydays(ledger, speech, over)
    _follow_evacuations(ledger, speech, "mayday" in stated)
    if "evacuation" in stated:
        _evacuation(ledger, speech, stated["evacuation"])


def apply(ledger: Ledger, event: Event) -> None:
    """Opens what the event raises, or adds its news to the open one that it repeats."""
    for known in open_ones(ledger, event.type):
        if known.id == event.same_as:
            news = {"what": known.what or event.what, "where": event.where or known.where}
            ledger.update("emergencies", known, **news)
            return
    notice = Notice(
        **item_fields(event),
        type=event.type,
        since=ledger.now,
        answered=False if event.type == "mayday" else None,
        unreported=event.units,
        not_out=event.units,
    )
    ledger.add("alerts" if event.type == POSSIBLE else "emergencies", notice)
    for alert in ledger.state.alerts if event.type == "mayday" else ():
        if alert.type == POSSIBLE and (alert.unit == event.unit or alert.turn == event.turn):
            ledger.clear_alert(alert)


def end(ledger: Ledger, notice: Notice) -> None:
    kind = f"{notice.type}.closed" if notice.type != REAL else "alert.cleared"
    ledger.update("emergencies", notice, ended_by=ledger.follow_up(kind, notice).id)


def warn_early(ledger: Ledger, partial: ParsedTurn) -> None:
    """A mayday does not wait for the recogniser to finish. Each turn warns once."""
    maydays = open_ones(ledger, "mayday")
    if _warned(ledger, partial.turn) or any(n.unit and n.unit == partial.speaker for n in maydays):
        return
    for speech in (Speech(partial, utterance) for utterance in partial.utterances):
        cue = speech.cues.get("mayday")
        spoken = speech.has_doubled_mayday or (wording.MAYDAY.search(speech.text) and not maydays)
        if spoken or (cue and cue.confidence >= _EARLY_CUE):
            ledger.speech = speech
            # The final turn's events must not get this id.
            name = event_id(partial.mission, "partial", partial.turn, partial.number)
            confidence = cue.confidence if cue else 0
            apply(
                ledger,
                ledger.emit(
                    POSSIBLE, id=name, unit=partial.speaker, confidence=confidence, **_words(speech)
                ),
            )
            return


def withdraw_early_warning(ledger: Ledger, turn: ParsedTurn) -> None:
    """The recogniser took its word back."""
    doubts = (
        c
        for u in turn.utterances
        for c in u.cues
        if c.type == "mayday" and c.confidence >= _POSSIBLE_CUE
    )
    for alert in _warned(ledger, turn.turn):
        if not wording.MAYDAY.search(turn.text) and not any(doubts):
            ledger.clear_alert(alert)


def _warned(ledger: Ledger, turn: str) -> list[Notice]:
    return [alert for alert in ledger.state.alerts if (alert.type, alert.turn) == (POSSIBLE, turn)]


def units_at_risk(ledger: Ledger, speaker: str | None) -> tuple[str, ...]:
    """Everyone but the one who gave the order, and command and dispatch."""
    roles = {unit: s.role for unit, s in ledger.state.stations.items()} | ledger.state.roster
    return tuple(sorted(u for u, role in roles.items() if role != "MC" and u != speaker))[
        :_MAX_LISTED_UNITS
    ]


def _words(speech: Speech) -> dict[str, str | None]:
    return {"what": phrases.content(speech), "where": phrases.place(speech)}


def _mayday(ledger: Ledger, speech: Speech, confidence: float) -> None:
    unit = speech.turn.speaker
    station = ledger.state.stations.get(unit or "")
    # With no speaker, only the same transmission is known to be the same mayday.
    same = (
        n.id
        for n in open_ones(ledger, "mayday")
        if n.unit == unit and (unit or n.turn == speech.turn.turn)
    )
    event = ledger.emit(
        "mayday",
        unit=unit,
        confidence=confidence,
        same_as=next(same, None),
        what=_problem(speech),
        where=_place(speech) or (station.position if station else None),
    )
    apply(ledger, event)


def _rest_of_turn(speech: Speech) -> list[Speech]:
    """The call often stands alone, and the trouble and the place follow it."""
    later = (u for u in speech.turn.utterances if u.start >= speech.utterance.start)
    return [Speech(speech.turn, utterance) for utterance in later]


def _problem(speech: Speech) -> str | None:
    said = (phrases.content(part, also_framing=wording.MAYDAY) for part in _rest_of_turn(speech))
    return phrases.clipped(", ".join(filter(None, said)))


def _place(speech: Speech) -> str | None:
    return next(filter(None, map(phrases.place, _rest_of_turn(speech))), None)


def _declares_over(speech: Speech) -> bool:
    text = speech.text
    if "?" in text or not (found := wording.DECLARED_OVER.search(text)):
        return False
    # The bare set phrase is a question only if the event's cue agrees with the act.
    asks = speech.cues.get("question")
    if speech.utterance.act == "Question" and (found.start() or (asks and asks.confidence > 0.4)):
        return False
    clause_start = max(text.rfind(mark, 0, found.start()) for mark in ".!") + 1
    clause_end = min(
        (i for mark in ",.!" if (i := text.find(mark, found.end())) >= 0), default=len(text)
    )
    return not wording.UNSETTLED.search(text[clause_start:clause_end])


def _doubt(ledger: Ledger, speech: Speech, over: bool) -> None:
    """The word without a mayday behind it, or a mayday without the word that nearly counted."""
    cue = speech.cues.get("mayday")
    maydays = [notice for notice in ledger.state.emergencies if notice.type == "mayday"]
    unresolved = open_ones(ledger, "mayday")
    # The read-back of "the mayday is over" is no new doubt.
    spoken = wording.MAYDAY.search(speech.text) and not unresolved and not (over and maydays)
    speaker = speech.turn.speaker
    nearly = cue and cue.confidence >= _POSSIBLE_CUE and not over
    if (spoken or (nearly and all(n.unit != speaker for n in unresolved))) and not _warned(
        ledger, speech.turn.turn
    ):
        confidence = cue.confidence if cue else 0
        apply(ledger, ledger.emit(POSSIBLE, unit=speaker, confidence=confidence, **_words(speech)))


def _follow_maydays(ledger: Ledger, speech: Speech, over: bool) -> None:
    speaker, maydays = speech.turn.speaker, open_ones(ledger, "mayday")
    mentions = bool(wording.MAYDAY.search(speech.text))
    for mayday in maydays:
        if mayday.turn == speech.turn.turn:
            continue
        if speaker and speaker == mayday.unit:
            if not over and (place := "position" in speech.cues and phrases.place(speech)):
                ledger.update("emergencies", mayday, where=place)
        elif not mayday.answered:
            to_them = mayday.unit is not None and mayday.unit in speech.addressees
            if to_them or (mentions and len(maydays) == 1):
                answer = ledger.follow_up("mayday.answered", mayday)
                ledger.update("emergencies", mayday, answered=True, answered_by=answer.id)
    if over:
        parties = {speaker, *speech.addressees}
        theirs = [mayday for mayday in maydays if mayday.unit and mayday.unit in parties]
        # A read-back, or a declaration that fits several, closes none: they may not all be over.
        ended = any(
            notice.type == "mayday" and notice.ended_by for notice in ledger.state.emergencies
        )
        meant = theirs or ([] if ended and speech.utterance.act == "Affirmative" else maydays)
        if len(meant) == 1:
            end(ledger, meant[0])
        for alert in ledger.state.alerts:
            if alert.type == POSSIBLE and alert.turn != speech.turn.turn and alert.unit in parties:
                ledger.clear_alert(alert)


def _evacuation(ledger: Ledger, speech: Speech, confidence: float) -> None:
    repeated = next(iter(open_ones(ledger, "evacuation")), None)
    event = ledger.emit(
        "evacuation",
        unit=BROADCAST,
        confidence=confidence,
        same_as=repeated and repeated.id,
        units=repeated.unreported if repeated else units_at_risk(ledger, speech.turn.speaker),
        **_words(speech),
    )
    apply(ledger, event)


def _follow_evacuations(ledger: Ledger, speech: Speech, in_trouble: bool) -> None:
    speaker, text = speech.turn.speaker, speech.text
    for evacuation in open_ones(ledger, "evacuation"):
        if speaker not in (evacuation.not_out or ()):
            continue
        doubtful = wording.UNSETTLED.search(text) or wording.ON_THE_WAY_OUT.search(text)
        states = speech.utterance.act in ("Inform", "Confirm", "Affirmative") and not in_trouble
        is_out = states and wording.OUT_OF_DANGER.search(text) and not doubtful
        left = ledger.update(
            "emergencies",
            evacuation,
            unreported=tuple(unit for unit in evacuation.unreported or () if unit != speaker),
            not_out=tuple(u for u in evacuation.not_out or () if u != speaker or not is_out),
        )
        if not left.not_out:
            end(ledger, left)
