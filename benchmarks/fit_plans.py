"""Fits streamproc/review/weights.json to corpus/plans/tune, and prints a cross-validated score."""

import json
import random
from collections import Counter
from copy import copy
from datetime import timedelta

import numpy as np
from plans import arguments, history_of, keys, plans_in, shares, tally
from scipy.optimize import minimize

from streamproc import Model
from streamproc.review.actors import Actors
from streamproc.review.likeness import Encoder
from streamproc.review.matching import match
from streamproc.review.odds import WEIGHTS_FILE, look_again
from streamproc.review.plan_reader import read_plan
from streamproc.review.schedule import Slot, slots
from streamproc.review.search import Search
from streamproc.review.traffic import transmissions

FOLDS, PENALTY, BEHIND_S = 4, 0.1, 480


def drifted(slot, chance):
    """Real exercises run behind their script, and real plans leave times out."""
    kind, drift = chance.random(), timedelta(seconds=60 - chance.expovariate(1 / BEHIND_S))
    if kind < 0.2:
        return Slot()
    return Slot(slot.opens + drift, None if kind < 0.4 else slot.due + drift)


def searches_of(plan, history, encoder):
    """Those of the plan as written, and with other times."""
    rows, traffic, chance = read_plan(plan).rows, transmissions(history), random.Random(plan.name)
    actors, written = Actors(history.state, traffic), slots(rows, history.period[0])
    return [
        [Search(*pair, traffic, actors, encoder) for pair in zip(rows, placed, strict=True)]
        for placed in (written, [drifted(slot, chance) for slot in written])
    ]


def fresh(searches):
    """`look_again` adds to the signs."""
    copies = list(map(copy, searches))
    for search in copies:
        search.candidates = list(map(copy, search.candidates))
        for candidate in search.candidates:
            candidate.signs = dict(candidate.signs)
    return copies


def regression(examples):
    """Makes the key's transmissions likely among each row's candidates, or none if it has none."""
    rows = [
        (search.candidates, turns)
        for searches, key in examples
        for search, (_, turns) in zip(searches, key, strict=True)
        if not turns or any(one.outcome.id in turns for one in search.candidates)
    ]
    listed = [
        (n, one, one.outcome.id in turns) for n, (own, turns) in enumerate(rows) for one in own
    ]
    row, candidates, is_key = zip(*listed, strict=True)
    names = list(dict.fromkeys(name for one in candidates for name in one.signs))
    signs = np.array([[one.signs.get(name, 0) for name in names] for one in candidates], float)
    row, is_key, is_none = np.array(row), np.array(is_key), np.array([not t for _, t in rows])

    def loss(weights):
        odds = np.exp(signs @ weights)
        total = 1 + np.bincount(row, odds, len(rows))
        right = is_none + np.bincount(row, odds * is_key, len(rows))
        slope = signs.T @ (odds * (1 / total[row] - is_key / right[row]))
        size = PENALTY * weights @ weights / 2
        return np.log(total / right).sum() + size, slope + PENALTY * weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, best.round(2).tolist(), strict=True))


def fitted(plans):
    """Some signs depend on the weights, so it goes round a few times."""
    examples = [(searches, keys(plan)) for plan, versions in plans.items() for searches in versions]
    weights = regression(examples)
    for _ in range(2):
        again = [(fresh(searches), key) for searches, key in examples]
        for searches, _ in again:
            look_again(searches, weights)
        weights = regression(again)
    return weights


if __name__ == "__main__":
    args, model = arguments(__doc__).parse_args(), Model()
    encoder = Encoder(lambda: model)
    plans = {
        plan: searches_of(plan, history_of(plan, model, args.cache), encoder)
        for plan in plans_in("tune")
    }
    incidents = sorted({plan.name.partition(".")[0] for plan in plans})
    counts = Counter()
    for fold in range(FOLDS):
        aside = [plan for plan in plans if plan.name.partition(".")[0] in incidents[fold::FOLDS]]
        weights = fitted({plan: own for plan, own in plans.items() if plan not in aside})
        for plan in aside:
            counts.update(tally(match(fresh(plans[plan][0]), weights), plan, args.errors))
    print(f"{model.name}, cross-validated: {shares(counts)}")
    WEIGHTS_FILE.write_text(json.dumps(fitted(plans), indent=2) + "\n")
