"""Chooses the victim count and the triage totals after a turn, from the tracker's readings."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from streamproc.language import wording
from streamproc.mission.interpret.beliefs import Recount
from streamproc.mission.interpret.casualties import names_people
from streamproc.mission.interpret.counts import upper_bound
from streamproc.mission.interpret.findings import Match, victim_match
from streamproc.mission.interpret.hearing import Hearing
from streamproc.mission.state import MissionState
from streamproc.model.tracking import Count
from streamproc.records.state import Victims

Totals = tuple[int, ...]
OPEN_ENDED = (Count.ADD_AT_LEAST, Count.SET_AT_LEAST)
_ADDING = (Count.ADD, Count.PERHAPS_ADD, Count.ADD_AT_LEAST)
# The count covers every reading that is believed at least this much.
_DOUBT = 0.25
_HEAT = 2
# Factors on the odds of a change: in a turn that names no people, and if it has no cue either.
_OFF_TOPIC, _UNCUED = 0.3, 0.01
# And on those of adding people: "the husband", who is most likely known; in a correction; and in
# another room than everyone known.
_DEFINITE, _CORRECTING, _ELSEWHERE = 0.1, 0.2, 4
# What is left for triage totals that fit no reading of the count.
_MISFIT = 0.02


class Bounds(NamedTuple):
    least: int
    most: int


class Change(NamedTuple):
    """`after` covers all doubt. `likeliest` is the best reading that moves the count, to `news`."""

    after: Bounds
    news: Bounds
    likeliest: Recount


def totals_of(victims: Victims) -> Totals:
    return victims.red, victims.yellow, victims.green, victims.black


def weighed(state: MissionState, before: Victims, heard: Hearing) -> list[Recount]:
    """The tracker is too sure of itself, so its odds are flattened, and weighed by other signs."""
    follows_count = any(turn.counted for turn in state.recall.recent[-2:])
    change = 1.0
    if not follows_count and not names_people(heard.said.casualty_flags):
        # The utterance's own cue is a second opinion, learned from other labels.
        change = _OFF_TOPIC if heard.cue("finding.victim") else _UNCUED
    span = heard.beliefs.victim_span
    match = victim_match(state, heard.speech_of("finding.victim")) if span else None
    news = _ELSEWHERE if match == "other" else 1.0
    if before.at_most and not wording.FURTHER.search(heard.text):
        if span and heard.said.folded[span[0]] in wording.DEFINITE_ARTICLES:
            news *= _DEFINITE
        if not wording.CORRECTING.isdisjoint(heard.said.folded):
            news *= _CORRECTING

    def weight(recount: Recount) -> float:
        return 1 if recount.how == Count.KEEP else change * (news if recount.how in _ADDING else 1)

    recounts = [_in_the_words(recount, heard, match) for recount in heard.beliefs.recounts]
    odds = [recount.belief ** (1 / _HEAT) * weight(recount) for recount in recounts]
    total = sum(odds)
    return [r._replace(belief=own / total) for r, own in zip(recounts, odds, strict=True)]


def _in_the_words(recount: Recount, heard: Hearing, match: Match | None) -> Recount:
    """Like people in the same place are the same people, and "a few" are no exact number."""
    span = heard.beliefs.victim_span
    if recount.how in _ADDING and match == "same":
        return Recount(Count.KEEP, 0, recount.belief)
    if recount.how == Count.ADD and match == "unsure" and len(heard.speeches) == 1:
        return recount._replace(how=Count.PERHAPS_ADD)
    if recount.how == Count.ADD and span:
        words = range(span[0], span[1] + 1)
        is_vague = any(heard.said.folded[word] in wording.VAGUE for word in words)
        if is_vague and all(heard.said.quantities.get(word, 1) == 1 for word in words):
            return recount._replace(how=Count.ADD_AT_LEAST)
    return recount


def new_totals(before: Victims, heard: Hearing, recounts: Sequence[Recount]) -> Totals | None:
    """The triage totals, if they change: the likeliest that also fit the victim count."""
    if not heard.beliefs.sortings:
        return None
    was = totals_of(before)
    results = [(_result(before, recount, heard.text), recount.belief) for recount in recounts]

    def fit(triaged: int) -> float:
        may_wait = before.at_most != sum(was) and triaged <= before.at_most
        return _MISFIT + sum(
            belief
            for (least, most), belief in results
            if triaged <= most and (may_wait or least <= triaged)
        )

    best = max(
        heard.beliefs.sortings, key=lambda sorting: sorting.belief * fit(sum(sorting.totals))
    )
    return None if best.totals == was else best.totals


def new_count(
    before: Victims, text: str, recounts: Sequence[Recount], triage: Totals | None
) -> Change | None:
    """`triage` holds the new totals, if the turn changes them."""
    ways: dict[Bounds, list[Recount]] = defaultdict(list)
    for recount in recounts:
        result = _result(before, recount, text)
        ways[_with_triage(before, recount, result, sum(triage)) if triage else result].append(
            recount
        )
    shares = {bounds: sum(way.belief for way in own) for bounds, own in ways.items()}
    kept = Bounds(before.at_least, before.at_most)
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    covered = [ranked[0], *(bounds for bounds in ranked if shares[bounds] >= _DOUBT)]
    after = Bounds(min(b.least for b in covered), max(b.most for b in covered))
    if after == kept:
        return None
    news = next(bounds for bounds in covered if bounds != kept)
    likeliest = max(ways[news], key=lambda way: way.belief)
    return Change(after, news, likeliest._replace(belief=shares[news]))


def _result(before: Victims, recount: Recount, text: str) -> Bounds:
    least, most, people = before.at_least, before.at_most, recount.people
    # People who were not counted may be the ones who are counted now.
    reach = upper_bound(text, people) if recount.how in OPEN_ENDED else people
    return {
        Count.KEEP: Bounds(least, most),
        Count.WAS_SAME: Bounds(least, least),
        Count.WAS_OTHER: Bounds(most, most),
        Count.ADD: Bounds(least + people, most + people),
        Count.SET: Bounds(people, people),
        Count.SUBTRACT: Bounds(max(least - people, 0), max(most - people, 0)),
        Count.PERHAPS_ADD: Bounds(least, most + people),
        Count.ADD_AT_LEAST: Bounds(least + people, most + reach),
        Count.SET_AT_LEAST: Bounds(max(least, people), max(most, reach)),
    }[recount.how]


def _with_triage(before: Victims, recount: Recount, result: Bounds, triaged: int) -> Bounds:
    """New totals are mostly of people who are counted already, and none can leave fewer."""
    was_triaged = sum(totals_of(before))
    if recount.how == Count.SET and result.least >= triaged:
        return result
    if before.at_most == was_triaged:
        return Bounds(triaged, triaged)
    if recount.how == Count.ADD and (recount.people != triaged - was_triaged or not was_triaged):
        result = Bounds(before.at_least, before.at_most)
    return Bounds(max(result.least, triaged), max(result.most, triaged))
