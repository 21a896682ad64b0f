"""What a back end computes for the parser. No result may depend on the rest of its batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from streamproc.model.decoding import Scores
from streamproc.model.pieces import Pieces


@dataclass(frozen=True, slots=True)
class RoleQuery:
    """An utterance's word vectors, with the word and the frame of each target."""

    vectors: Scores
    targets: list[int]
    frames: list[int]


class Backend(Protocol):
    device: str
    batch_turns: int
    """How many turns it is worth giving it at once."""

    def words(self, inputs: Sequence[Pieces]) -> list[list[Scores]]:
        """For each input: the word vectors, then the outputs of `WordHeads`."""

    def roles(self, queries: Sequence[RoleQuery]) -> list[Scores]:
        """For each target of each query: its `role_candidates` against its frame's roles."""
