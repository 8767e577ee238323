"""Tally a large column in memory without sorting it all, in bins that follow its shape.

A key's bits, read as an integer, rise with the key, and for floats about as its logarithm does. One pass counts the
rows by their leading bits. Each such *stretch* then gets bins of equal width, as many as its rows deserve, and a second
pass counts those. The rows of a bin that is still crowded are binned again. Once a learner has said which bins could
hide a better cut, `Bins.rows_in` picks out their rows to be sorted. No step depends on the order of the rows.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.threads import in_parts
from maxwidth._columns.keys import LARGEST_INT, LEAST_INT
from maxwidth._tally.rows import Rows
from maxwidth._tally.tally import MOST_CELLS, MOST_IN_A_CELL, Tally

_LEADING_BITS = 13
# A bin with this many times its share of the rows could hide so many errors that it would put every other in doubt.
_CROWDING = 16
# Rows that stay in the processor's nearest cache between two loops.
_BLOCK = 1024


class _Grid(NamedTuple):
    """`flips` is -1 for floats and 0 for integers.

    `firsts` has each stretch's first bin, and then the number of bins.
    """

    flips: int
    origin: int
    shift: int
    firsts: Array


class Bins:
    """`tally` has a cell for each bin with a row. One of several values with over `most` rows is crowded."""

    def __init__(self, rows: Rows, bins: int | None = None, most: float | None = None) -> None:
        self._rows = rows
        self._bits = rows.keys.view(np.int64)
        lines = len(rows.keys)
        # More bins cost more in themselves, and leave fewer rows to sort.
        bins = bins or min(6 * math.isqrt(lines), MOST_CELLS - 2**_LEADING_BITS)
        self._grid = _grid_for(self._bits, -(rows.keys.dtype.kind == "f"), bins)
        self.tally, self._used, self._lines = self._counted()
        self._own = self.tally
        most = most or min(_CROWDING / bins, MOST_IN_A_CELL) * self.tally.rows
        self._crowded = self.tally.coarse & (self.tally.sizes() > most)
        self._inner: list[tuple[Array, Bins]] = []
        for cells in _crowds(self._crowded):
            some = self._gathered(cells)
            inner = Bins(some, max(bins * len(some.keys) // lines, 2), most)
            self.tally = self.tally.refined(np.isin(self.tally.low, self._own.low[cells]), inner.tally)
            self._inner.append((cells, inner))

    @property
    def keeps_weights(self) -> bool:
        """False if a class is so light beside the heaviest row that its sums have lost digits."""
        units = math.prod(_weight_scale(self._rows)) / len(self._bits)
        return self.tally.square is None or bool(
            ((self.tally.square[-1] * units > 2**40) | (self.tally.count[-1] == 0)).all()
        )

    def rows_in(self, low: Array) -> Rows:
        """The rows of the cells of `tally` that begin at these keys."""
        cells = np.zeros(len(self._own), dtype=bool)
        cells[places := np.searchsorted(self._own.high, low)] = True
        rows = self._gathered(cells & ~self._crowded)
        for crowd, inner in self._inner:
            if crowd[places].any():
                rows = rows.joined(inner.rows_in(low[crowd[places]]))
        return rows

    def _counted(self) -> tuple[Tally, Array, Array]:
        """The tally of the bins that have a row, and each cell's bin and number of lines."""
        rows = self._rows
        grid = self._grid
        scale = _weight_scale(self._rows)
        kinds = 5 if rows.weights is not None else int(rows.counts is not None)

        def count(part: slice) -> tuple[Array, Array]:
            table = np.tile([LARGEST_INT, LEAST_INT, 0, 0], (grid.firsts[-1], 1))
            sums = np.zeros((len(table), 2, kinds), dtype=np.int64)
            counts, weights = (None if one is None else one[part] for one in (rows.counts, rows.weights))
            _count(self._bits[part], rows.positive[part], counts, weights, scale, grid, table, sums)
            return table, sums

        tables, sums = map(np.array, zip(*in_parts(count, len(self._bits)), strict=True))
        lines = tables[:, :, 2] + tables[:, :, 3]
        used = np.flatnonzero(lines := lines.sum(axis=0))
        ends = tables[:, :, 0].min(axis=0)[used], tables[:, :, 1].max(axis=0)[used]
        low, high = (
            np.where(end & grid.flips < 0, -end | LEAST_INT, end).view(rows.keys.dtype) for end in ends
        )
        own, *parts = np.moveaxis(
            (sums if kinds else tables[:, :, 2:, None]).sum(axis=0).take(used, axis=0), 2, 0
        )
        weights = (
            (whole + rest / scale[1]) / scale[0] for whole, rest in zip(parts[::2], parts[1::2], strict=True)
        )
        return Tally.of_cells(low, high, own, *weights), used, lines[used]

    def _gathered(self, cells: Array) -> Rows:
        rows = self._rows
        marked = np.zeros(self._grid.firsts[-1], dtype=np.uint8)
        marked[self._used[cells]] = 1
        size = int(self._lines[cells].sum())
        stretches = np.zeros(2**_LEADING_BITS, dtype=np.uint8)
        stretches[np.searchsorted(self._grid.firsts, self._used[cells], side="right") - 1] = 1

        def gather(part: slice) -> Array:
            found = np.empty(size + 1, dtype=np.min_scalar_type(len(self._bits) | 2**31))
            return found[: _gather(self._bits[part], part.start, self._grid, stretches, marked, found)]

        places = np.concatenate(in_parts(gather, len(self._bits) if size else 0))
        return replace(rows, clusters=None).among(places)


def _crowds(crowded: Array) -> list[Array]:
    """The sets of cells to bin again. Each lacks some of the rows, since all of them would fill the same bins."""
    if crowded.all():
        lower = np.arange(len(crowded)) < len(crowded) // 2
        return [lower, ~lower]
    return [crowded] if crowded.any() else []


def _weight_scale(rows: Rows) -> tuple[float, float]:
    """Weights are summed as integers, in a whole part and a rest, since a sum of floats depends on their order.

    These are the units of the whole part in a weight of 1, and of the rest in one of those. No weight is above 1.
    """
    room = 2.0 ** (62 - len(rows.keys).bit_length())
    return room / (
        1 if rows.counts is None or rows.weights is None else 2 ** int(rows.counts.max()).bit_length()
    ), room


def _grid_for(bits: Array, flips: int, bins: int) -> _Grid:
    lows, highs = zip(*in_parts(lambda part: _ends(bits[part], flips), len(bits)), strict=True)
    origin = int(min(lows))
    span = int(max(highs)) - int(min(lows))
    grid = _Grid(
        flips, origin, 64 - max(span.bit_length(), 1), np.zeros(2**_LEADING_BITS + 1, dtype=np.uint32)
    )

    def count(part: slice) -> Array:
        _count_stretches(bits[part], grid, lines := np.zeros((2**_LEADING_BITS, 2), dtype=np.int64))
        return lines[:, 0] + lines[:, 1]

    grid.firsts[1:] = np.ceil(sum(in_parts(count, len(bits))) * (bins / len(bits))).cumsum()
    return grid


@kernel
def _ordered(bits: int, flips: int) -> int:
    """A float has a sign and a size. This negates the size of a negative one, so that both zeros become 0."""
    negative = (bits >> 63) & flips
    return (bits ^ (negative & LARGEST_INT)) - negative


@kernel
def _place(bits: int, flips: int, origin: int, shift: int) -> np.uint64:
    """Where a key lies in the grid, as a fraction of 64 bits whose leading ones name its stretch."""
    return np.uint64(_ordered(bits, flips) - origin) << np.uint64(shift)


@kernel
def _fill_bins(bits: Array, grid: _Grid, bins: Array) -> None:
    """A loop of its own, which the compiler can vectorise."""
    flips, origin, shift, firsts = grid
    for row in range(len(bits)):
        place = _place(bits[row], flips, origin, shift)
        stretch = place >> np.uint64(64 - _LEADING_BITS)
        within = place << np.uint64(_LEADING_BITS) >> np.uint64(32)
        first = firsts[stretch]
        bins[row] = first + (within * np.uint32(firsts[stretch + np.uint64(1)] - first) >> np.uint64(32))


@kernel
def _ends(bits: Array, flips: int) -> tuple[int, int]:
    low, high = LARGEST_INT, LEAST_INT
    for row in range(len(bits)):
        key = _ordered(bits[row], flips)
        low, high = min(low, key), max(high, key)
    return low, high


@kernel
def _count_stretches(bits: Array, grid: _Grid, lines: Array) -> None:
    """Odd and even rows are counted apart, so that a run of equal values does not wait on one counter."""
    flips, origin, shift, _ = grid
    for row in range(len(bits)):
        place = _place(bits[row], flips, origin, shift)
        lines[place >> np.uint64(64 - _LEADING_BITS), np.uint8(row & 1)] += 1


@kernel
def _count(
    bits: Array,
    positive: Array,
    counts: Array | None,
    weights: Array | None,
    scale: tuple[float, float],
    grid: _Grid,
    table: Array,
    sums: Array,
) -> None:
    """Each line of `table` gets a bin's least and greatest key, and its negative and positive lines.

    For each bin and class, `sums` gets the rows and then, in two parts each, the weight and the squared weight.
    """
    bins, flips = np.empty(_BLOCK, dtype=np.uint32), grid.flips
    for start in range(0, len(bits), _BLOCK):
        block, labels = bits[start : start + _BLOCK], positive[start : start + _BLOCK]
        _fill_bins(block, grid, bins)
        for row in range(len(block)):
            key, line = _ordered(block[row], flips), bins[row]
            table[line, 0] = min(table[line, 0], key)
            table[line, 1] = max(table[line, 1], key)
            table[line, np.uint8(2 + labels[row])] += 1
        if counts is None and weights is None:
            continue
        for row in range(len(block)):
            line, label = bins[row], np.uint8(labels[row])
            amount = 1.0 if counts is None else counts[np.uint64(start + row)]
            sums[line, label, 0] += np.int64(amount)
            if weights is not None:
                amount *= scale[0]
                for part in range(1, 5, 2):
                    amount *= weights[np.uint64(start + row)]
                    sums[line, label, part] += np.int64(amount)
                    sums[line, label, part + 1] += np.int64((amount - np.int64(amount)) * scale[1])


@kernel
def _gather(bits: Array, first: int, grid: _Grid, stretches: Array, marked: Array, found: Array) -> int:
    """List the rows of the marked bins, counted from `first`, and say how many they are.

    Only a row in one of the marked `stretches` needs its bin worked out.
    """
    flips, origin, shift, _ = grid
    rows, near, bins = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.uint32)
    size = np.int64(0)
    for start in range(0, len(bits), _BLOCK):
        block, kept = bits[start : start + _BLOCK], np.int64(0)
        for row in range(len(block)):
            # Writing first spares a branch that the processor could not predict.
            rows[np.uint64(kept)], near[np.uint64(kept)] = row, block[row]
            stretch = _place(block[row], flips, origin, shift) >> np.uint64(64 - _LEADING_BITS)
            kept += np.int64(stretches[stretch])
        _fill_bins(near[:kept], grid, bins)
        for row in range(kept):
            found[np.uint64(size)] = first + start + rows[row]
            size += np.int64(marked[bins[row]])
    return int(size)
