"""Orders, own actions, and the reports that move them on."""

from streamproc.language import wording
from streamproc.mission.interpret import cuts, phrases
from streamproc.mission.interpret.beliefs import Facts
from streamproc.mission.interpret.ending import end_what_is_over
from streamproc.mission.interpret.hearing import UNKNOWN_UNIT, Hearing, may_be_unit
from streamproc.mission.interpret.mentions import Match
from streamproc.mission.interpret.parts import parts_of, slot
from streamproc.mission.interpret.speech import Speech
from streamproc.mission.ledger import Fields, Ledger
from streamproc.mission.state import Task
from streamproc.records.frames import Words
from streamproc.records.scheme import BROADCAST

_LIKELY = 0.5
_ORDERED = 0.55
_STATED = 0.4
_WHOSE = 0.3
_ASKED_OF_ALL = 0.1
_LEAST = 0.05
_AMONG_NAMED = 0.97
_REPEATED = 0.6
_ENDED = 0.7
_ENDED_UNNAMED = 0.9
# The order may have been given face to face, or before the recording began.
_UNLINKED_REPORT = 0.9
_ENDS = ("done", "failed", "declined", "cancelled")
_REPORTS = ("task.progress", "task.done", "task.failed")
_TAKES_UP = ("task.accepted", "task.progress")
_SHARED_TURNS = 6
_PROMPT_TURNS = 2


def record(ledger: Ledger, heard: Hearing) -> None:
    if cuts.mend_order(ledger, heard.speeches[0]) and len(heard.speeches) == 1:
        return
    written = len(ledger.events)
    ordered = {} if _reads_back(ledger, heard) else _ordered_units(ledger, heard)
    if heard.is_speaker_known and not heard.leads(ledger.state):
        # What a crew tells the one whose order it is working on is a report or a request.
        above = {task.opener for task in heard.orders if task.unit == heard.speaker}
        above = {unit for unit in above if ledger.state.role(unit) in ("MC", "TL")}
        ordered = {unit: belief for unit, belief in ordered.items() if unit not in above}
    for task, facts in heard.of_orders():
        if heard.speaks_for(ledger.state, task.unit):
            _reply(ledger, heard, task, facts, is_moved=task.unit in ordered)
    if len(ledger.events) == written:
        _reply_to_others(ledger, heard)
    end_what_is_over(ledger, heard, ordered)
    for unit, belief in ordered.items():
        span = heard.beliefs.order_spans.get(unit or "")
        words = heard.phrase(span) if span else None
        speech = heard.speech_at(words) if words else heard.speech_of("task.ordered")
        _open(ledger, heard, "task.ordered", speech, words, unit=unit, confidence=belief)
    replies = {event.start for event in ledger.events[written:] if event.type in _TAKES_UP}
    for speech in heard.speeches:
        # What a unit says it does about its order is no action of its own.
        is_reply = speech.utterance.start in replies
        if (cue := speech.cue("task.started")) >= _LIKELY and not is_reply:
            _open(ledger, heard, "task.started", speech, None, unit=heard.speaker, confidence=cue)


def _ordered_units(ledger: Ledger, heard: Hearing) -> dict[str | None, float]:
    given, to = heard.turn.speaker, heard.turn.to
    units: dict[str | None, float] = {
        unit: belief for unit, belief in heard.believed("order", _ORDERED) if unit != given
    }
    if not heard.named.isdisjoint(units):
        # "Engine" fits every engine. Among units that are named, one that is not is seldom meant.
        mentions = heard.said.mentions
        vague = {
            u
            for u in units
            if max(mentions.get(u or "", {}).values(), default=0) == Match.SHARED_WORD
        }
        units = {
            u: belief for u, belief in units.items() if u not in vague or belief >= _AMONG_NAMED
        }
    if units:
        # The source knows whom a turn with no call sign is for.
        return units if to is None or units.keys() & heard.named else {to: max(units.values())}
    speech, belief = heard.speech_of("task.ordered"), heard.beliefs.turn["order"]
    cue = speech.cue("task.ordered")
    if speech.utterance.addressee == BROADCAST and speech.addressees == [BROADCAST]:
        is_other = any(e.type in ("evacuation", "par.requested") for e in ledger.events)
        is_asked = speech.utterance.act == "Request" and cue >= _ASKED_OF_ALL
        cue = max(cue, _LIKELY * bool(is_asked or wording.CIVILIANS_OUT.search(speech.text)))
        return {BROADCAST: cue} if cue >= _LIKELY and not is_other else {}
    unit, of_unit = heard.beliefs.likeliest("order")
    if belief >= _LIKELY and of_unit >= _WHOSE and unit not in (given, UNKNOWN_UNIT) and not to:
        return {unit: belief}
    # The tracker can only choose among the units that it is shown.
    is_unlisted = not ledger.state.roster or to is not None
    if is_unlisted and (belief + cue) / 2 >= _STATED:
        return dict.fromkeys(speech.addressees, max(belief, cue))
    if min(belief, cue) < _UNLINKED_REPORT:
        return {}
    # Beside a roster, words that are no call sign are a listed unit under another name.
    meant = unit if of_unit >= _LEAST and unit not in (given, UNKNOWN_UNIT) else None
    called = (a if a is None or may_be_unit(ledger.state, a) else meant for a in speech.addressees)
    return dict.fromkeys(called, belief)


def _reads_back(ledger: Ledger, heard: Hearing) -> bool:
    """An unknown voice says little but the words of the order before it."""
    if heard.is_speaker_known or not ledger.state.recall.recent:
        return False
    last, own = ledger.state.recall.recent[-1], heard.said.all_stems
    is_fresh = any(task.turn == last.turn for task in heard.orders)
    return is_fresh and len(own & last.trace.stems) > _REPEATED * len(own) > 1


def _open(
    ledger: Ledger,
    heard: Hearing,
    kind: str,
    speech: Speech,
    words: Words | None,
    *,
    unit: str | None,
    confidence: float,
) -> None:
    ledger.emit(
        kind,
        speech,
        unit=unit,
        what=phrases.order(speech, words),
        where=phrases.place(speech, words) or slot(speech, "Ziel", words),
        parts=parts_of(speech, words),
        confidence=heard.calibrated(confidence),
    )


def _report(ledger: Ledger, heard: Hearing, kind: str, task: Task, belief: float) -> None:
    speech = heard.speech_of(kind)
    is_common = task.unit in (None, BROADCAST) and kind not in ("task.cancelled", "task.ended")
    unit = heard.speaker if is_common and heard.speaker not in (None, task.opener) else task.unit
    where = phrases.place(speech) if unit == heard.speaker else None
    confidence = heard.calibrated(belief)
    ledger.follow_up(
        kind, task, speech, unit=unit, where=where or task.where, confidence=confidence
    )


def _reply(ledger: Ledger, heard: Hearing, task: Task, facts: Facts, *, is_moved: bool) -> None:
    def belief(kind: str) -> float:
        """The tracker knows best which task is meant, and the cue what is said of it."""
        return (facts[kind] + heard.cue(f"task.{kind}")) / 2

    is_own = task.unit is None or heard.speaker in (None, task.unit)
    is_meant = is_own or is_moved or task.unit in heard.named
    if facts["end"] >= (_ENDED if is_meant else _ENDED_UNNAMED):
        kind = max(_ENDS if is_own else ("done", "cancelled"), key=belief)
        is_said = belief(kind) >= _WHOSE or (is_own and not is_moved)
        _report(ledger, heard, f"task.{kind if is_said else 'ended'}", task, facts["end"])
        return
    # An unknown voice that names no one can only be taken to answer what was just said.
    is_placed = heard.is_speaker_known or task.unit in (*heard.named, heard.speaker or "")
    if not is_placed and ledger.state.turns - task.opened > _PROMPT_TURNS:
        return
    is_first = task.status == "ordered" and facts["ack"] >= _LIKELY
    kinds = [kind for kind in ("accepted", "progress") if belief(kind) >= _STATED]
    kinds = [kind for kind in kinds if facts[kind] >= _WHOSE and is_own]
    if is_first and not kinds:
        kinds = [max(("accepted", "progress"), key=belief)]
    for kind in kinds if is_first or task.status != "ordered" or facts["ack"] >= _WHOSE else ():
        _report(ledger, heard, f"task.{kind}", task, max(belief(kind), facts["ack"] * is_first))


def _reply_to_others(ledger: Ledger, heard: Hearing) -> None:
    """The tracker is not shown own actions and orders to everyone, so the cues decide."""
    state, turn = ledger.state, heard.turn
    kind = max(("task.accepted", "task.declined", "task.cancelled", *_REPORTS), key=heard.cue)
    if (cue := heard.cue(kind)) < _LIKELY:
        return
    for task in reversed(state.tasks):
        if task.unit == BROADCAST:
            is_fresh = state.turns - task.opened <= _SHARED_TURNS and task.channel == turn.channel
            has_share = any((t.id, t.unit) == (task.id, heard.speaker) for t in state.tasks)
            is_orderer = heard.speaker == task.opener
            fits = is_fresh and not has_share and is_orderer == (kind == "task.cancelled")
            fits = fits and kind not in _REPORTS and cue >= _UNLINKED_REPORT
        else:
            is_own = task.type == "task.started" and task.unit == heard.speaker
            fits = is_own and task.is_open and kind in _REPORTS
        if fits:
            _report(ledger, heard, kind, task, cue)
            return
    if kind in _REPORTS and cue >= _UNLINKED_REPORT:
        speech = heard.speech_of(kind)
        words = Fields(what=phrases.content(speech), where=phrases.place(speech))
        ledger.emit(
            kind, speech, **words | Fields(unit=heard.speaker, confidence=heard.calibrated(cue))
        )
