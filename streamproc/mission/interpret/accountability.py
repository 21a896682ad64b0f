"""Command, names, who is inside, roll calls, air and benchmarks."""

from streamproc.language import english, wording
from streamproc.mission import safety
from streamproc.mission.interpret import phrases
from streamproc.mission.interpret.distress import TROUBLE
from streamproc.mission.interpret.hearing import UNKNOWN_UNIT, Hearing
from streamproc.mission.interpret.mentions import Match
from streamproc.mission.interpret.said import Wording
from streamproc.mission.ledger import Fields, Ledger
from streamproc.mission.state import MissionState
from streamproc.model.tracking import BENCHMARKS

_LIKELY = 0.5
# Doubt keeps a unit inside, and an incident going.
_INSIDE = 0.35
_OUTSIDE = 0.6
_AMONG_ALL = 0.25
_UNNAMED_OUTSIDE = 0.95
_ASKING = ("Contact", "Request", "Question")
_OVER = 0.7
_COMMAND = 0.9
_BENCHMARK = 0.6
_BOTH = 0.9
_ROLL_CALL = 0.3
_SURELY_COMPLETE = 0.7
_LARGEST_CREW = 9


def record(ledger: Ledger, heard: Hearing) -> None:
    for topic in (_command, _names, _sides, _roll_call, _air, _benchmarks):
        topic(ledger, heard)


def _command(ledger: Ledger, heard: Hearing) -> None:
    unit, belief = heard.beliefs.likeliest("command")
    is_left = unit == heard.speaker and wording.LEAVES_COMMAND.search(heard.text)
    if belief >= _COMMAND and unit not in (ledger.state.command, UNKNOWN_UNIT) and not is_left:
        confidence = heard.calibrated(belief)
        ledger.emit("command.taken", heard.speech_of(), unit=unit, confidence=confidence)


def _names(ledger: Ledger, heard: Hearing) -> None:
    for unit, belief in heard.believed("name", _LIKELY):
        words = heard.phrase(heard.beliefs.name_spans[unit])
        name = phrases.clipped(words.text)
        if name and name not in ledger.state.station(unit).given_names:
            speech, confidence = heard.speech_at(words), heard.calibrated(belief)
            ledger.emit("unit.named", speech, unit=unit, what=name, confidence=confidence)


def _come_out(state: MissionState, heard: Hearing) -> dict[str, float]:
    """The units that say they are out, or are named, or are among a leader's "all are out"."""
    if heard.leads(state) and heard.states(wording.ALL_OUT):
        troubled = {notice.unit for kind in TROUBLE for notice in state.open_notices(kind)}
        return {u: belief for u, belief in heard.believed("out", _AMONG_ALL) if u not in troubled}
    # An unknown voice's "Team 2, acknowledge" can pass for that team's own "Team 2, copy".
    if not heard.is_speaker_known and not _tells(heard, *_ASKING, "Affirmative"):
        return {}
    tells, is_crew = _tells(heard, *_ASKING), heard.is_speaker_known and not heard.leads(state)

    def is_told_of(unit: str, belief: float) -> bool:
        # A bare number in another crew's words may be anything, such as a part of its own name.
        if is_crew and set(heard.said.mentions.get(unit, {}).values()) == {Match.NUMBER}:
            return False
        return tells and (unit in heard.named or belief >= _UNNAMED_OUTSIDE)

    return {
        unit: belief
        for unit, belief in heard.believed("out", _OUTSIDE)
        if unit == heard.speaker or is_told_of(unit, belief)
    }


def _tells(heard: Hearing, *silent_acts: str) -> bool:
    """Whether the turn is more than, say, a call or a question, which state nothing."""
    return any(speech.utterance.act not in silent_acts for speech in heard.speeches)


def _sides(ledger: Ledger, heard: Hearing) -> None:
    outs = _come_out(ledger.state, heard)
    ins = dict(heard.believed("in", _INSIDE))
    # Whoever places a mayday that is called for another unit most likely places that unit.
    for event in ledger.events:
        if event.type == "mayday" and event.unit and event.where and not event.same_as:
            belief = max(heard.beliefs.of(unit, "in") for unit in (event.unit, heard.speaker))
            ins |= {event.unit: belief} if belief >= _INSIDE else {}
    for unit, belief in (ins | outs).items():
        was_inside = ledger.state.station(unit).inside
        is_inside = heard.beliefs.of(unit, "in") >= outs.get(unit, 0)
        is_awaited = any(unit in (n.not_out or ()) for n in ledger.state.open_notices("evacuation"))
        is_news = not was_inside if is_inside else was_inside is not False or is_awaited
        # The tracker is not taught what to say of a unit that is already where the words put it.
        if was_inside and unit in outs:
            is_inside, is_news = False, True
        if is_news and heard.speaks_for(ledger.state, unit):
            speech = heard.speech_of("position")
            kind = "unit.inside" if is_inside else "unit.outside"
            where = phrases.place(speech) if unit == heard.speaker else None
            fields = Fields(unit=unit, where=where, confidence=heard.calibrated(belief))
            safety.follow(ledger, ledger.emit(kind, speech, **fields), speech)


def _roll_call(ledger: Ledger, heard: Hearing) -> None:
    short, complete = (dict(heard.believed(fact, _ROLL_CALL)) for fact in ("par_short", "par_ok"))
    for unit, belief in complete.items() if len(complete) == 1 else ():
        if belief < _SURELY_COMPLETE and _counts_differ(heard.said, unit):
            short.setdefault(unit, belief)
    for unit, belief in (complete | short).items():
        speech, confidence = heard.speech_of("status.ready"), heard.calibrated(belief)
        is_told = belief >= _SURELY_COMPLETE or _tells(heard, *_ASKING)
        if unit in short or (is_told and heard.speaks_for(ledger.state, unit)):
            kind = "par.short" if unit in short else "par.ok"
            event = ledger.emit(kind, speech, unit=unit, confidence=confidence)
            safety.follow(ledger, event, speech)
    if not (short or complete) and wording.TO_ALL.search(heard.text):
        for speech in heard.speeches:
            asks = speech.utterance.act in ("Request", "Question")
            if asks and wording.ROLL_CALL.search(speech.text):
                ledger.emit("par.requested", speech, what=phrases.content(speech))
                return


def _counts_differ(said: Wording, unit: str) -> bool:
    """Such as a crew's strength and those present. The tracker cannot compare numbers."""
    counts = [
        count
        for word, count in said.quantities.items()
        if said.folded[word] not in english.MISHEARD and word not in said.mentions.get(unit, ())
    ]
    return len(counts) == 2 and counts[0] != counts[1] and max(counts) <= _LARGEST_CREW


def _air(ledger: Ledger, heard: Hearing) -> None:
    for unit, belief in heard.believed("air", _LIKELY):
        if (air := heard.beliefs.air.get(unit)) is None:
            continue
        speech, confidence = heard.speech_of("status.problem"), heard.calibrated(belief)
        event = ledger.emit("air.reported", speech, unit=unit, count=air, confidence=confidence)
        safety.follow(ledger, event, speech, is_percent=bool(wording.PERCENT.search(heard.text)))


def _benchmarks(ledger: Ledger, heard: Hearing) -> None:
    beliefs = heard.beliefs.turn
    if not _tells(heard, "Disconfirm"):
        return
    for name in BENCHMARKS:
        belief = beliefs[name]
        # The words for the second search are much like those for the first.
        is_other = name == "primary_clear" and belief < _BOTH * beliefs["secondary_clear"]
        is_believed = belief >= (_OVER if name == "over" else _BENCHMARK) and not is_other
        if is_believed and all(known.what != name for known in ledger.state.benchmarks):
            speech, confidence = heard.speech_of(), heard.calibrated(belief)
            ledger.emit("benchmark", speech, unit=heard.speaker, what=name, confidence=confidence)
