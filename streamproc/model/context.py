"""What the context head is told about an utterance and the ones before it."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from streamproc.model.labels import BROADCAST, SPEAKER_ROLES

WINDOW = 8
MEMORY_WIDTH = 192
FEATURES = 15


class Spoken(Protocol):
    @property
    def speaker(self) -> str | None: ...
    @property
    def role(self) -> str | None: ...
    @property
    def addressee(self) -> str | None: ...
    @property
    def stems(self) -> frozenset[str]: ...


def addressee_options(earlier: Sequence[Spoken]) -> list[str | None]:
    """Whom the head can point to: no one known, everyone, or a party to a recent utterance."""
    parties = [unit for past in earlier[-WINDOW:] for unit in (past.speaker, past.addressee)]
    return [None, BROADCAST, *[None] * (2 * WINDOW - len(parties)), *parties]


def context_features(earlier: Sequence[Spoken], current: Spoken) -> NDArray[np.float32]:
    """A row for each of the last `WINDOW` utterances, padded at the front, and one for `current`.

    The current addressee is not used: it is worked out from the head's answer.
    """
    rows = [[0.0] * FEATURES for _ in range(WINDOW + 1)]
    for row, past in zip(rows[-2::-1], reversed(earlier), strict=False):
        row[0] = 1
        if past.role in SPEAKER_ROLES:
            row[1 + SPEAKER_ROLES.index(past.role)] = 1
        if past.speaker and current.speaker:
            row[4 if past.speaker == current.speaker else 5] = 1
        if past.addressee == BROADCAST:
            row[6] = 1
        elif past.addressee and current.speaker:
            row[7 if past.addressee == current.speaker else 8] = 1
        if shared := len(past.stems & current.stems):
            # Repeated words are what tells a read-back from a new report.
            row[9:12] = shared / len(past.stems), shared / len(current.stems), shared > 1
    if current.role in SPEAKER_ROLES:
        rows[-1][12 + SPEAKER_ROLES.index(current.role)] = 1
    return np.array(rows, np.float32)
