"""Choose the ranges of x, called *pieces*, that the next scan of an engine's table will count in finer bins.

A learner may want thousands of scattered cells refined, but each range is a branch that the engine must evaluate on
every row. So the wanted cells are covered by at most `MOST_PIECES` ranges, and the bins are shared among those.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.keys import LARGEST_FLOAT, LARGEST_INT, Key
from maxwidth._tally.tally import Tally

# Each piece is one more branch for the engine to work out on every row.
MOST_PIECES = 12
# A piece is split if that makes the typical bin emptier by at least this much, as a logarithm.
_LEAST_GAIN = 0.15


class Piece(NamedTuple):
    """The keys from `low` to `high`, which are ends of cells, and the share of the wanted rows among them."""

    low: Key
    high: Key
    share: float


def tight_pieces(tally: Tally, wanted: Array) -> list[Piece]:
    """The pieces that cover the `wanted` cells and take in the fewest other rows."""
    cells = np.flatnonzero(wanted)
    before = tally.count.sum(axis=1)
    between = before[cells[1:]] - before[cells[:-1] + 1]
    widest = np.argsort(-between, kind="stable")[: MOST_PIECES - 1]
    return _pieces(tally, cells, [0, *np.sort(widest[between[widest] > 0] + 1).tolist(), len(cells)])


def even_pieces(tally: Tally, wanted: Array) -> list[Piece]:
    """Pieces within which the wanted rows lie evenly, so that bins of equal width suit each.

    They are the steps of a histogram, split greedily for the greatest likelihood. A gap or a wild value would
    spread a step thin, so it is cut off first.
    """
    cells = np.flatnonzero(wanted)
    low, high = tally.low[cells], tally.high[cells]
    before = np.append(0, np.cumsum(tally.sizes()[cells]))

    def cost(start: Array | int, end: Array | int) -> Array:
        rows = before[end] - before[start]
        return rows / before[-1] * (np.log(_span(low[start], high[end - 1])) - np.log(rows))

    def best_split(start: int, end: int) -> tuple[float, int]:
        inner = np.arange(start + 1, end)
        gains = cost(start, end) - cost(start, inner) - cost(inner, end)
        return (gains.max(), int(inner[gains.argmax()])) if len(inner) else (0.0, start)

    # An engine's x - low must not overflow, and on one side of 0 it cannot.
    overflows = high[-1].item() - low[0].item() > (LARGEST_FLOAT if low.dtype.kind == "f" else LARGEST_INT)
    bounds = sorted({0, int(np.searchsorted(low, 0)) if overflows else 0, len(cells)})
    while len(bounds) <= MOST_PIECES:
        gain, place = max(map(best_split, bounds[:-1], bounds[1:]))
        if gain < _LEAST_GAIN:
            break
        bounds = sorted([*bounds, place])
    return _pieces(tally, cells, bounds)


def _span(low: Array, high: Array) -> Array:
    """`high - low` as floats, for `low <= high`. Integers are subtracted before they are rounded."""
    span = high - low if low.dtype.kind == "f" else np.subtract(high, low).astype(np.uint64)
    return span.astype(np.float64)


def bins_of(pieces: list[Piece], bins: int) -> list[int]:
    """Share out the bins: three quarters by the pieces' rows, and the rest equally, as a cut may lie among few rows."""
    return [math.ceil(bins * (0.75 * piece.share + 0.25 / len(pieces))) for piece in pieces]


def _pieces(tally: Tally, cells: Array, bounds: list[int]) -> list[Piece]:
    low, high, rows = tally.low[cells], tally.high[cells], tally.sizes()[cells]
    return [
        Piece(low[start].item(), high[end - 1].item(), rows[start:end].sum() / rows.sum())
        for start, end in pairwise(bounds)
    ]
