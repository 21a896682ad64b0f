"""The one classifier: maximum entropy, over the labels that each example allows.

A template names some columns, joined by `+`. A feature is the 64-bit hash of their values and a
label, so that no step after hashing handles strings. Only features of true answers get a weight.
"""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

Keys = NDArray[np.uint64]
Numbers = NDArray[np.float64]
Places = NDArray[np.int64]

BIAS = ""
_ODD = np.uint64(0x9E3779B97F4A7C15)
# Keeps exp finite without a maximum for each example, which would take most of a step.
_LARGEST_SCORE = 300


@lru_cache(maxsize=1 << 18)
def _hash(value: str) -> int:
    return int.from_bytes(hashlib.blake2b(value.encode(errors="replace"), digest_size=8).digest())


def hashed(values: Iterable[str]) -> Keys:
    return np.fromiter(map(_hash, values), np.uint64)


class Questions:
    """Examples with the labels that they allow. There is a row for each label of each example."""

    def __init__(self, column: Callable[[str], Keys], options: Sequence[Sequence[str]]) -> None:
        self.options = options
        self._column = column
        sizes = np.fromiter(map(len, options), np.int64)
        self.bounds = np.concatenate([[0], sizes.cumsum()])
        self.owners = np.repeat(np.arange(len(options)), sizes)
        self._labels = hashed(chain.from_iterable(options))

    def features(self, template: str) -> Keys:
        keys = np.zeros(len(self.options), np.uint64)
        for name in filter(None, template.split("+")):
            keys = (keys ^ self._column(name)) * _ODD
        return keys[self.owners] ^ self._labels

    def log_softmax(self, scores: Numbers) -> Numbers:
        scores = scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE)
        normalised: Numbers = scores - np.log(np.bincount(self.owners, np.exp(scores)))[self.owners]
        return normalised


@dataclass(frozen=True)
class Linear:
    """For each template, its features in order and their weights."""

    weights: dict[str, tuple[Keys, Numbers]]

    def log_probabilities(self, questions: Questions) -> Numbers:
        scores = np.zeros(len(questions.owners))
        for template, (known, weights) in self.weights.items():
            found, places = _look_up(known, questions.features(template))
            scores[found] += weights[places]
        return questions.log_softmax(scores)

    def distributions(self, questions: Questions) -> list[dict[str, float]]:
        """The log probability of each label of each example."""
        scores = self.log_probabilities(questions).tolist()
        bounds = pairwise(questions.bounds.tolist())
        return [
            dict(zip(labels, scores[start:end], strict=True))
            for labels, (start, end) in zip(questions.options, bounds, strict=True)
        ]

    def choose(self, questions: Questions) -> list[str]:
        return [max(scores, key=scores.__getitem__) for scores in self.distributions(questions)]


class Answered:
    """Questions with their true labels."""

    def __init__(self, questions: Questions, answers: Sequence[str]) -> None:
        self.questions = questions
        places = [labels.index(a) for labels, a in zip(questions.options, answers, strict=True)]
        self.rows: Places = questions.bounds[:-1] + np.array(places, np.int64)


class Learner:
    """Keeps each template's part of the design matrix, because selection refits many times."""

    def __init__(self, train: Answered, dev: Answered) -> None:
        self.train, self.dev = train, dev
        self._blocks: dict[str, tuple[Keys, sparse.csr_array, sparse.csr_array]] = {}

    def fit(
        self, templates: Sequence[str], penalty: float, start: Linear | None, tolerance: float
    ) -> tuple[Linear, float]:
        """The classifier with this L2 penalty, and its log loss on dev."""
        if not len(self.train.rows):
            return Linear({}), 0.0
        templates = [BIAS, *templates]
        known, train, dev = zip(*map(self._block, templates), strict=True)
        warm = start.weights if start else {}
        initial = [
            warm[template][1] if template in warm else np.zeros(len(keys))
            for template, keys in zip(templates, known, strict=True)
        ]
        design = sparse.hstack(train, "csr")
        weights = self._minimise(design, np.concatenate(initial), penalty, tolerance)
        parts = np.split(weights, np.cumsum([len(keys) for keys in known])[:-1])
        scores = np.sum([block @ part for block, part in zip(dev, parts, strict=True)], axis=0)
        loss = -self.dev.questions.log_softmax(scores)[self.dev.rows].sum()
        return Linear(dict(zip(templates, zip(known, parts, strict=True), strict=True))), loss

    def _minimise(
        self, design: sparse.csr_array, initial: Numbers, penalty: float, tolerance: float
    ) -> Numbers:
        questions, rows, transposed = self.train.questions, self.train.rows, design.T
        counts = design[rows].sum(axis=0)
        # Roughly evens out the curvature, so that common and rare features converge together.
        scale = (penalty + 0.1 * counts) ** -0.5

        def objective(point: Numbers) -> tuple[float, Numbers]:
            weights = point * scale
            scores = questions.log_softmax(design @ weights)
            gradient = transposed @ np.exp(scores) - counts + penalty * weights
            return penalty / 2 * weights @ weights - scores[rows].sum(), gradient * scale

        options = {"ftol": tolerance, "maxcor": 5, "maxiter": 300}
        best = optimize.minimize(
            objective, initial / scale, jac=True, method="L-BFGS-B", options=options
        )
        weights: Numbers = best.x * scale
        return weights

    def _block(self, template: str) -> tuple[Keys, sparse.csr_array, sparse.csr_array]:
        if template not in self._blocks:
            features = self.train.questions.features(template)
            known = np.unique(features[self.train.rows])
            held = self.dev.questions.features(template)
            self._blocks[template] = known, _indicators(known, features), _indicators(known, held)
        return self._blocks[template]


def _look_up(known: Keys, features: Keys) -> tuple[NDArray[np.bool_], Places]:
    """Which features are known, and the places of those."""
    places = np.searchsorted(known, features).clip(max=len(known) - 1)
    found = known[places] == features
    return found, places[found]


def _indicators(known: Keys, features: Keys) -> sparse.csr_array:
    found, places = _look_up(known, features)
    bounds = np.concatenate([[0], found.cumsum()]).astype(np.int32)
    entries = np.ones(len(places)), places.astype(np.int32), bounds
    return sparse.csr_array(entries, shape=(len(features), len(known)))
