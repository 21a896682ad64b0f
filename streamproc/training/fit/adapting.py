"""What `train --from` needs: a trained network with room for new labels, and data to rehearse."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from streamproc.batches import in_batches
from streamproc.model.labels import Labels
from streamproc.model.network import Network, role_names
from streamproc.model.words import fold, split_words
from streamproc.training.data.corpus import read_dialogues
from streamproc.training.data.incidents.reading import incident_files, read_incidents
from streamproc.training.data.incidents.situation import Incident
from streamproc.training.data.labelled import Dialogue, LabelledUtterance

# A wheel carries the corpus inside the package; a checkout has it beside. It is not kept in the
# model folder, so no user's text is.
_PACKAGE = Path(__file__).parents[2]
_CORPUS = (_PACKAGE if (_PACKAGE / "corpus").is_dir() else _PACKAGE.parent) / "corpus"
_MIN_REHEARSED = 2500
_REHEARSED_PER_OWN = 3


def grown(base: Network, labels: Labels) -> Network:
    """`labels` holds the base's frames and roles in their places, and any new ones after them."""
    network = Network(base.shape, labels)
    weights, known = network.state_dict(), base.state_dict()
    names, known_names = role_names(labels.frames), role_names(base.labels.frames)
    weights["role_head.name.weight"][[names[name] for name in known_names]] = known.pop(
        "role_head.name.weight"
    )
    for name in known.keys() & weights.keys():
        weight = known[name]
        weights[name][: len(weight)] = weight
        # Trained scores lie far below a random row's, which would win every doubtful word.
        weights[name][len(weight) :] = weight.mean(0)
    if network.framenet and not base.framenet:
        # What it knows of phrases carries over.
        for name in ("word", "target", "distance", "reader"):
            source = base.role_head.get_submodule(name).state_dict()
            network.framenet.role_head.get_submodule(name).load_state_dict(source)
    return network


def rehearsal(own: Sequence[Dialogue], base: Labels, seed: int) -> list[Dialogue]:
    """Some of the project's dialogues, so that the model keeps what the user's files never show."""
    utterances = [u for dialogue in own for u in dialogue.utterances]
    known = {frame.name for frame in base.frames}
    claimed = {
        fold(u.text[slice(*label.target)])
        for u in utterances
        for label in u.frames
        if label.frame not in known
    }
    dialogues = read_dialogues([_CORPUS / "written"], "train")
    random.Random(seed).shuffle(dialogues)
    # Emergencies are rare, and the worst thing to forget.
    dialogues.sort(key=lambda dialogue: "critical" not in dialogue.name)
    wanted = max(_MIN_REHEARSED, _REHEARSED_PER_OWN * len(utterances))
    return list(_enough(dialogues, wanted, claimed))


def rehearsed_incidents(own: Sequence[Incident], seed: int, *, every: bool) -> list[Incident]:
    """Some of the project's incidents; `every` one, for a tracker that has yet to learn."""
    incidents = read_incidents(incident_files(_CORPUS / "incidents", "train"))
    random.Random(seed).shuffle(incidents)
    wanted = max(_MIN_REHEARSED // 2, _REHEARSED_PER_OWN * sum(len(one.steps) for one in own))
    return incidents if every else next(in_batches(incidents, lambda one: len(one.steps), wanted))


def _enough(dialogues: Sequence[Dialogue], wanted: int, claimed: set[str]) -> Iterator[Dialogue]:
    for dialogue in dialogues:
        if wanted <= 0:
            return
        # The user's new frames win: their words are not rehearsed with the old labels.
        kept = tuple(u for u in dialogue.utterances if claimed.isdisjoint(_words(u)))
        wanted -= len(kept)
        yield replace(dialogue, utterances=kept)


def _words(utterance: LabelledUtterance) -> Iterator[str]:
    return (fold(utterance.text[start:end]) for start, end in split_words(utterance.text))
