"""Tally a large column in memory without sorting it all.

`binned_tally` counts the rows in bins of equal width. Once a learner has said which bins could hide a better cut,
`sorted_bins` sorts the rows of those alone.
"""

import math
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.threads import in_parts
from maxwidth._columns.keys import Key, distance
from maxwidth._tally.rows import Rows
from maxwidth._tally.sorting import tally_of_classes
from maxwidth._tally.tally import MOST_CELLS, MOST_IN_A_CELL, Tally

# Rows that stay in the processor's cache between two passes.
_BLOCK = 2**16


class _Grid(NamedTuple):
    origin: Key
    scale: float
    bins: int

    @classmethod
    def of(cls, low: Key, high: Key, rows: int) -> "_Grid":
        """More bins cost more in themselves, and leave fewer rows to sort."""
        bins = min(16 * math.isqrt(rows), MOST_CELLS)
        return cls(low, (bins - 1) / distance(low, high), bins)


def binned_tally(rows: Rows) -> Tally | None:
    """One cell for each bin with a row, or None if a bin is crowded. The column must have two distinct values."""
    keys = rows.keys
    ends = np.concatenate(in_parts(lambda part: _ends(keys[part]), len(keys)))
    low, high = ends.min(), ends.max()
    grid = _Grid.of(low, high, len(keys))
    if not 0 < grid.scale < math.inf:
        return None

    def count(part: slice) -> Array:
        table = np.tile(np.array([high, low, 0, 0], dtype=keys.dtype), (grid.bins, 1))
        early = part.start + (part.stop - part.start) // 8
        _count(keys[part.start : early], rows.positive[part.start : early], grid, table)
        # A bin that is crowded already will stay so, and then the rest need not be counted.
        if not (table[:, 2] + table[:, 3] > MOST_IN_A_CELL * len(keys))[table[:, 0] < table[:, 1]].any():
            _count(keys[early : part.stop], rows.positive[early : part.stop], grid, table)
        return table

    tables = np.array(in_parts(count, len(keys)))
    count_in = tables[:, :, 2:].sum(axis=0)
    used = np.flatnonzero(count_in[:, 0] + count_in[:, 1])
    least, greatest = tables[:, :, 0].min(axis=0)[used] + 0, tables[:, :, 1].max(axis=0)[used] + 0
    tally = Tally.of_cells(least, greatest, count_in.take(used, axis=0))
    return None if tally.crowded.any() else tally


def sorted_bins(rows: Rows, tally: Tally, wanted: Array) -> Tally:
    """The exact tally of the `wanted` cells, each of which is a bin of `binned_tally`."""
    grid = _Grid.of(tally.low[0], tally.high[-1], len(rows.keys))
    marked, size = np.zeros(grid.bins, dtype=bool), int(tally.sizes()[wanted].sum())
    _mark(tally.low[wanted], grid, marked)

    def gather(part: slice) -> tuple[Array, Array]:
        both = np.empty(size, dtype=rows.keys.dtype)
        front, back = _gather(rows.keys[part], rows.positive[part], grid, marked, both)
        return both[:front], both[back:]

    negatives, positives = zip(*in_parts(gather, len(rows.keys)), strict=True)
    return tally_of_classes(np.concatenate(negatives), np.concatenate(positives))


def _ends(keys: Array) -> Array:
    blocks = (keys[start : start + _BLOCK] for start in range(0, len(keys), _BLOCK))
    return np.array([(block.min(), block.max()) for block in blocks])


@kernel
def _bin(key: Key, grid: _Grid) -> np.uint32:
    return np.uint32(distance(grid.origin, key) * grid.scale)


@kernel
def _count(keys: Array, positive: Array, grid: _Grid, table: Array) -> None:
    """Each line of `table` gets a bin's least and greatest key, and its negative and positive rows."""
    for row in range(len(keys)):
        key, line = keys[row], _bin(keys[row], grid)
        table[line, 0] = min(table[line, 0], key)
        table[line, 1] = max(table[line, 1], key)
        table[line, np.uint8(2 + positive[row])] += 1


@kernel
def _mark(keys: Array, grid: _Grid, marked: Array) -> None:
    for key in keys:
        marked[_bin(key, grid)] = True


@kernel
def _gather(keys: Array, positive: Array, grid: _Grid, marked: Array, both: Array) -> tuple[int, int]:
    """Fill `both` with negatives from the front and positives from the back, and say how far each reaches."""
    front, back = 0, len(both)
    for row in range(len(keys)):
        if marked[_bin(keys[row], grid)]:
            both[front] = both[back - 1] = keys[row]
            back -= positive[row]
            front += 1 - positive[row]
    return front, back
