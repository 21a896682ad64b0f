"""Draws the tracker's batches for each epoch, from incidents and from labelled dialogues."""

import random
from collections.abc import Sequence

from streamproc.batches import in_batches
from streamproc.model.pieces import Vocabulary
from streamproc.training.data.incidents.dialogues import as_incident
from streamproc.training.data.incidents.situation import Incident
from streamproc.training.data.incidents.splicing import spliced
from streamproc.training.data.incidents.variants import retold
from streamproc.training.data.incidents.weaving import woven
from streamproc.training.data.labelled import Dialogue
from streamproc.training.fit.loop import BATCH_PIECES
from streamproc.training.fit.tracker.lessons import Course, Lesson

# The share of an epoch between two turns of an incident: a batch holds many incidents.
_STRIDE = 0.0006
# Victims are the hardest to learn, so an incident with this share of counts is told twice.
_DENSE = 0.2


def _is_about_victims(incident: Incident) -> bool:
    counts = sum(bool(s.states("victims", "triage")) for s in incident.steps if not s.labelled)
    return counts > _DENSE * len(incident.steps)


def draw_lessons(
    incidents: Sequence[Incident],
    dialogues: Sequence[Dialogue],
    vocabulary: Vocabulary,
    rng: random.Random,
) -> tuple[list[list[Lesson]], int]:
    """Batches in which each incident keeps its order, and the rows that their traces need."""
    course = Course(vocabulary, rng)
    dense = [one for one in incidents if _is_about_victims(one)]
    told = list(woven([*spliced(incidents, rng), *spliced(dense, rng)], rng))
    told += [as_incident(d, joined=rng.random() < 0.4) for d in dialogues]
    timed: list[tuple[float, Lesson]] = []
    for incident in told:
        lessons = course.lessons(retold(incident, rng))
        stride = min(_STRIDE, 1 / (len(lessons) + 1))
        start = rng.uniform(0, 1 - stride * len(lessons))
        timed += [(start + stride * place, lesson) for place, lesson in enumerate(lessons)]
    ordered = (lesson for _, lesson in sorted(timed, key=lambda entry: entry[0]))
    batches = in_batches(ordered, lambda lesson: len(lesson.pieces.ids), BATCH_PIECES)
    return list(batches), next(course.rows)
