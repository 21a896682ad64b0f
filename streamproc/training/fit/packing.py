"""Lays a batch out for the encoder."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from streamproc.model.pieces import Pieces

_MIN_ROW_PIECES = 48


def pack(turns: Sequence[Pieces]) -> tuple[Tensor, ...]:
    """The encoder's inputs, with turns packed into rows in which they cannot see each other."""
    width = max(_MIN_ROW_PIECES, *(len(pieces.ids) for pieces in turns))
    filled: list[int] = []
    starts = {}
    for number in sorted(range(len(turns)), key=lambda n: -len(turns[n].ids)):
        size = len(turns[number].ids)
        row = next((row for row, used in enumerate(filled) if used + size <= width), len(filled))
        filled += [0] * (row == len(filled))
        starts[number] = row * width + filled[row]
        filled[row] += size
    ids, positions, owners = np.zeros((3, len(filled) * width), np.int64)
    first, last = [], []
    for number, pieces in enumerate(turns):
        start = starts[number]
        cells = slice(start, start + len(pieces.ids))
        ids[cells], positions[cells], owners[cells] = pieces.ids, range(len(pieces.ids)), number + 1
        first += [start + place for place in pieces.first]
        last += [start + place for place in pieces.last]
    rows = owners.reshape(-1, 1, width, 1)
    mask = torch.as_tensor(rows != rows.swapaxes(2, 3)).bfloat16() * -1e4
    return *map(torch.as_tensor, (ids, positions, first, last)), mask


def word_grid(rows: Sequence[tuple[int, int]]) -> tuple[Tensor, Tensor]:
    """The word numbers of each (start, length), padded with the last word, and the lengths."""
    starts, lengths = torch.tensor(rows).T
    columns = torch.arange(int(lengths.max()))
    return starts[:, None] + columns.minimum(lengths[:, None] - 1), lengths
