"""Builds the tracker's scene from the state, and keeps the traces that later scenes need."""

from collections.abc import Sequence

from msgspec.structs import astuple, replace

from streamproc.mission.fold.victims import count_victims
from streamproc.mission.interpret.cuts import is_cut
from streamproc.mission.interpret.hearing import UNKNOWN_UNIT, Hearing, may_be_unit
from streamproc.mission.interpret.inputs import RECENT_COUNTS
from streamproc.mission.interpret.scene import Earlier, Order, Party, Recall, Scene, Trace
from streamproc.mission.interpret.traces import count_weights, span_weights
from streamproc.mission.state import MissionState, Task
from streamproc.model.decoding import Scores
from streamproc.model.vectors import packed
from streamproc.model.words import Span, touched_words
from streamproc.records.event_types import Urgency, declared
from streamproc.records.events import Event
from streamproc.records.frames import ParsedTurn
from streamproc.records.scheme import BROADCAST

_RECENT_TURNS = 24
_TRACED_ORDERS = 48


def open_orders(state: MissionState) -> list[Task]:
    return [
        t for t in state.tasks if t.is_open and t.type == "task.ordered" and t.unit != BROADCAST
    ]


def for_model(recall: Recall, model: str) -> Recall:
    """Another model's vectors would mislead this one, so only the stems are kept."""
    if recall.model == model:
        return recall

    def plain(turns: Sequence[Earlier]) -> tuple[Earlier, ...]:
        return tuple(replace(turn, trace=Trace(stems=turn.trace.stems)) for turn in turns)

    orders = {id_: Trace(stems=trace.stems) for id_, trace in recall.orders.items()}
    return Recall(
        model=model, recent=plain(recall.recent), counts=plain(recall.counts), orders=orders
    )


def _names(state: MissionState, unit: str) -> tuple[str, ...]:
    """A name that was only called may be a listed one misheard, and must not take its words."""
    if unit in state.roster or unit in state.stations:
        return state.roster_names.get(unit) or (unit, *state.station(unit).call_signs)
    return ()


def scene_of(
    state: MissionState, recall: Recall, turn: ParsedTurn, orders: Sequence[Task]
) -> Scene:
    speaker = turn.speaker if turn.speaker_source in ("given", "learned") else None
    maydays = {mayday.unit or UNKNOWN_UNIT for mayday in state.open_notices("mayday")}
    signs = (s.unit for u in turn.utterances for s in u.callsigns if may_be_unit(state, s.unit))
    others = (turn.speaker, turn.to, *signs, *(order.unit for order in orders), *sorted(maydays))
    parties = {}
    for unit in (*state.roster, *state.stations, *others):
        if unit and unit != BROADCAST and unit not in parties:
            station = state.station(unit)
            parties[unit] = Party(
                unit,
                state.roster.get(unit),
                _names(state, unit),
                in_mayday=unit in maydays,
            )
            if station.reports:
                party = parties[unit]
                party.given_names, party.inside = station.given_names, station.inside
                party.is_short = station.standing("par") == "short"
    victims = count_victims(state)
    return Scene(
        parties,
        speaker=speaker,
        channel=turn.channel,
        command=state.command if state.command in parties else None,
        orders=[
            Order(
                task.unit,
                task.opener,
                task.status != "ordered",
                state.turns - task.opened,
                recall.orders.get(task.id, Trace()),
            )
            for task in orders
        ],
        recent=recall.recent,
        counts=recall.counts,
        at_least=victims.at_least,
        at_most=victims.at_most,
        uncounted=victims.uncounted > 0,
        triage=astuple(state.triage_totals),
        evacuation=bool(state.open_notices("evacuation")),
        mayday=bool(maydays),
    )


def remembered(
    recall: Recall, state: MissionState, heard: Hearing, vectors: Scores, events: Sequence[Event]
) -> Recall:
    """After a turn, of which `heard` is the first stretch. It follows from the turn's events."""
    turn, said, words = heard.turn, heard.said, len(heard.words)

    def span_of(event: Event) -> Span | None:
        start = turn.text.find(event.what) if event.what else -1
        is_heard = 0 <= start < heard.words[-1][1]
        return (
            touched_words(heard.words, (start, start + len(event.what or ""))) if is_heard else None
        )

    ordered = [event for event in events if event.type == "task.ordered"]
    counted = [
        e for e in events if e.type.startswith(("finding.victim", "victims.")) and not e.same_as
    ]
    earlier = Earlier(
        trace=Trace(packed(span_weights(words, None) @ vectors), said.all_stems),
        turn=turn.turn,
        speaker=heard.speaker,
        channel=turn.channel,
        named=said.named,
        ordered=frozenset(event.unit for event in ordered if event.unit),
        traits=said.traits,
        counted=bool(counted),
        alarmed=any(
            declared(e.type).urgency == Urgency.EMERGENCY and not e.same_as for e in events
        ),
    )
    counts, orders = recall.counts, recall.orders
    if counted:
        vector = packed(count_weights(words, span_of(counted[0])) @ vectors)
        trace = Trace(vector, earlier.trace.stems)
        counts = (*counts, earlier.as_count(trace))
    if ordered:
        orders = dict(orders)
        for event in ordered:
            first, last = span = span_of(event) or (0, words - 1)
            vector = packed(span_weights(words, span) @ vectors)
            orders[event.id] = Trace(vector, said.stems_in(first, last + 1))
        kept = [task.id for task in state.tasks if task.is_open and task.id in orders]
        orders = {id_: orders[id_] for id_ in kept[-_TRACED_ORDERS:]}
    unfinished = (e for e in events if e.type in ("task.ordered", "order.continued"))
    return Recall(
        model=recall.model,
        recent=(*recall.recent[1 - _RECENT_TURNS :], earlier),
        counts=counts[-RECENT_COUNTS:],
        orders=orders,
        cut=tuple(event.ref or event.id for event in unfinished if is_cut(turn, event)),
    )
