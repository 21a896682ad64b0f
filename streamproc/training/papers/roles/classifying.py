"""Gives arguments their roles, in one step or by way of core or adjunct."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from streamproc.model.labels import FrameRoles
from streamproc.training.papers.roles.features import Examples
from streamproc.training.papers.roles.inventory import Inventory
from streamproc.training.papers.roles.linear import Answered, Learner, Linear, Questions
from streamproc.training.papers.roles.trees import NO_ROLE

FLAT, FLAT_OR_NONE, GROUP, CORE, ADJUNCT = "flat", "flat or none", "group", "core", "adjunct"
HIERARCHY = (GROUP, CORE, ADJUNCT)


@dataclass(frozen=True)
class RoleClassifier:
    """`steps` has one of the flat classifiers, or the three of `HIERARCHY`."""

    inventory: Inventory
    steps: dict[str, Linear]

    def distributions(self, examples: Examples) -> list[dict[str, float]]:
        """Log probabilities. A hierarchy gives only the roles of the group that it chose."""
        everything = list(range(len(examples.frames)))
        if GROUP in self.steps:
            steps = self.steps[GROUP].choose(
                _questions(GROUP, self.inventory, examples, everything)
            )
        else:
            steps = list(self.steps) * len(everything)
        found: dict[int, dict[str, float]] = {}
        for step in set(steps):
            rows = [row for row in everything if steps[row] == step]
            questions = _questions(step, self.inventory, examples, rows)
            found.update(zip(rows, self.steps[step].distributions(questions), strict=True))
        return [found[row] for row in everything]


def step_learner(step: str, inventory: Inventory, train: Examples, dev: Examples) -> Learner:
    return Learner(_answered(step, inventory, train), _answered(step, inventory, dev))


def _answered(step: str, inventory: Inventory, examples: Examples) -> Answered:
    frames, answers = [inventory[frame] for frame in examples.frames], examples.roles
    if step == GROUP:
        answers = [CORE if a in f.core else ADJUNCT for f, a in zip(frames, answers, strict=True)]
    rows = [row for row, frame in enumerate(frames) if answers[row] in _options(step, frame)]
    return Answered(_questions(step, inventory, examples, rows), [answers[row] for row in rows])


def _questions(step: str, inventory: Inventory, examples: Examples, rows: list[int]) -> Questions:
    # Rows are picked after the columns are made, so that an adjunct is still a core's neighbour.
    places = np.array(rows, np.int64)
    options = [_options(step, inventory[examples.frames[row]]) for row in rows]
    return Questions(lambda name: examples.column(name)[places], options)


def _options(step: str, frame: FrameRoles) -> Sequence[str]:
    if step == GROUP:
        return [group for group in (CORE, ADJUNCT) if _options(group, frame)]
    if step == FLAT_OR_NONE:
        return [NO_ROLE, *frame.roles]
    return {FLAT: frame.roles, CORE: frame.core, ADJUNCT: frame.other}[step]
