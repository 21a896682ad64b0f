"""Draws further training examples from FrameNet."""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from streamproc.errors import InputError
from streamproc.model.words import split_words
from streamproc.training.data.framenet import FrameNet
from streamproc.training.papers.pafibert.sentences import Sentence, Target, frames_of, target_at


def framenet_pool(framenet: FrameNet, frames: Collection[str], crop: int) -> list[Sentence]:
    """One sentence for each example of `frames`, cut to `crop` words on each side of its target."""
    exemplars = framenet.exemplars(lambda unit: sys.maxsize if unit.frame in frames else 0)
    pool = []
    for sentence in framenet.full_text("train") + exemplars:
        words = split_words(sentence.text)
        for label in sentence.annotations:
            # As in the radio labels, a verb's particle is no part of the target.
            if label.frame in frames and (found := target_at(words, label.target[0], label.frame)):
                first = max(0, found.first - crop)
                kept = words[first : found.last + crop + 1]
                target = Target(found.first - first, found.last - first, found.frame)
                pool.append(Sentence(sentence.text[kept[0][0] : kept[-1][1]], (target,)))
    if not pool:
        raise InputError(f"{framenet.folder} has no example of any frame of the label files")
    return list(dict.fromkeys(pool))


def sample(
    pool: Sequence[Sentence], radio: Sequence[Sentence], sampling: str, share: float, seed: int
) -> list[Sentence]:
    """`radio` is the training folds alone, so that the test fold's counts play no part."""
    if sampling == "blind":
        return random.Random(seed).sample(pool, round(share * len(pool)))
    counts = Counter(frames_of(radio))
    commonest = max(counts.values())
    wanted = {frame: commonest - own for frame, own in counts.items()}
    if sampling == "equal":
        wanted = {frame: min(room, counts[frame]) for frame, room in wanted.items()}
    return up_to(pool, wanted, seed)


def up_to(pool: Sequence[Sentence], wanted: Mapping[str, int], seed: int) -> list[Sentence]:
    """The wanted number of each frame, or all that there are."""
    rng = random.Random(seed)
    by_frame = defaultdict(list)
    for sentence in pool:
        by_frame[sentence.targets[0].frame].append(sentence)
    return [
        sentence
        for frame, examples in by_frame.items()
        for sentence in rng.sample(examples, min(len(examples), wanted.get(frame, 0)))
    ]
