"""The tally: a column summed up as counts of each class in sorted bins. It is all that a learner sees.

Each bin is a *cell*. A cell is *coarse* if it holds several values, and a tally is *exact* if none is:

    rows     (1, -) (1, -) (2, +) (5, -) (7, +)
    cells    [1, 1]   [2, 2]   [5, 7]             the last is coarse
    count    (0, 0)   (2, 0)   (2, 1)   (3, 2)    running totals of (negative, positive) rows
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, identical

# A result keeps at most this many cells. Up to here, every source gives every distinct value its own.
MOST_CELLS = 65_536
# A coarse cell with more than this share of the rows is crowded.
MOST_IN_A_CELL = 1 / 128
_HEAVY = 1 / 1024


class EdgeTotals(NamedTuple):
    """The (negative, positive) rows at or below each of some sorted edges, and then in all; and their weight."""

    edges: Array
    rows: Array
    weight: Array | None = None

    def rows_up_to(self, edges: Array) -> Array:
        """The totals at some of its own edges, and then those of all the rows."""
        return self.rows[np.append(np.searchsorted(self.edges, edges), -1)]


@dataclass(frozen=True, eq=False)
class Tally:
    """Cells that do not overlap, in rising order, each with at least one row.

    `low` and `high` are each cell's least and greatest key, and are one array when every cell is a single
    value. `count[i]` is the number of (negative, positive) rows in the first i cells, so any run of cells
    is one subtraction. `weight` and `square` are the same running totals of the rows' weights and squared
    weights, and None without weights. All three are float64, in which counts below 2**53 are exact.
    """

    low: Array
    high: Array
    count: Array
    weight: Array | None = None
    square: Array | None = None

    @classmethod
    def of_cells(cls, low: Array, high: Array, *amounts: Array) -> "Tally":
        """Build from each cell's own counts and, if there are any, weights and squared weights."""
        totals = [np.zeros((len(low) + 1, 2)) for _ in amounts]
        for total, amount in zip(totals, amounts, strict=True):
            total[1:] = amount
            # As complex numbers, both classes are summed in one quick pass.
            pairs = total.view(np.complex128).ravel()
            np.cumsum(pairs, out=pairs)
        return cls(low, low if high is low or identical(low, high) else high, *totals)

    @classmethod
    def of_groups(cls, low: Array, high: Array, positive: Array, *amounts: Array) -> "Tally":
        """Build from groups of rows of one class each, in any order. Groups that overlap become one cell."""
        order = np.argsort(low)
        low, reach = low[order] + 0, np.maximum.accumulate(high[order]) + 0  # no negative zero
        starts = np.append(True, low[1:] > reach[:-1])
        slot = 2 * (np.cumsum(starts) - 1) + positive[order]
        slots = 2 * int(starts.sum())
        sums = (np.bincount(slot, amount[order], slots).reshape(-1, 2) for amount in amounts)
        return cls.of_cells(low[starts], reach[np.append(starts[1:], True)], *sums)

    def __len__(self) -> int:
        return len(self.low)

    @property
    def exact(self) -> bool:
        """Whether every cell is a single value."""
        return self.high is self.low

    @property
    def coarse(self) -> Array:
        """Which cells hold several values."""
        return self.low < self.high

    @property
    def crowded(self) -> Array:
        """Which coarse cells hold so many of the rows that they would blur a rule, a plot or the AUC."""
        return self.coarse & (self.sizes() > MOST_IN_A_CELL * self.rows)

    @property
    def mass(self) -> Array:
        """The running totals that steer a fit: the weights if there are any, else the counts."""
        return self.count if self.weight is None else self.weight

    @property
    def totals(self) -> list[Array]:
        """The running totals that exist, in the order that the constructor takes them."""
        return [total for total in (self.count, self.weight, self.square) if total is not None]

    @property
    def class_rows(self) -> tuple[int, int]:
        """How many rows are negative, and how many positive."""
        return round(self.count[-1, 0]), round(self.count[-1, 1])

    @property
    def rows(self) -> int:
        return sum(self.class_rows)

    def cell_rows(self) -> Array:
        """Each cell's own (negative, positive) rows."""
        return np.diff(self.count, axis=0).astype(np.int64)

    def sizes(self) -> Array:
        """How many rows each cell has."""
        return np.diff(self.count[:, 0] + self.count[:, 1])

    def overlapping(self, low: Array, high: Array) -> Array:
        """Which cells reach into any of the closed ranges from `low[i]` to `high[i]`."""
        opened = np.bincount(np.searchsorted(self.high, low), minlength=len(self) + 1)
        closed = np.bincount(np.searchsorted(self.low, high, side="right"), minlength=len(self) + 1)
        return np.cumsum(opened - closed)[:-1] > 0

    def rows_up_to(self, edges: Array) -> Array:
        """The (negative, positive) rows in the cells that lie wholly at or below each edge, then in all."""
        return self.count[np.append(np.searchsorted(self.high, edges, side="right"), -1)]

    def totals_at(self, edges: Array) -> EdgeTotals:
        cells = np.append(np.searchsorted(self.high, edges, side="right"), -1)
        return EdgeTotals(edges, self.count[cells], None if self.weight is None else self.weight[cells])

    def splits_a_cell(self, edges: Array) -> bool:
        """Whether `rows_up_to` would miss some rows, because an edge lies inside a cell."""
        return not self.exact and not identical(
            np.searchsorted(self.low, edges, side="right"), np.searchsorted(self.high, edges, side="right")
        )

    def merged(self, starts: Array) -> "Tally":
        """Join neighbouring cells into new ones that begin at the rising indexes `starts`, 0 first."""
        bounds = np.append(starts, len(self))
        return Tally(self.low[starts], self.high[bounds[1:] - 1], *(total[bounds] for total in self.totals))

    def refined(self, replaced: Array, finer: "Tally") -> "Tally":
        """Swap the cells marked in `replaced` for `finer`, which is a tally of those cells' rows alone."""
        kept = np.flatnonzero(~replaced)
        own = (total.take(kept + 1, axis=0) - total.take(kept, axis=0) for total in self.totals)
        rest = Tally.of_cells(self.low[kept], self.high[kept], *own)
        places = np.searchsorted(finer.low, rest.low)
        low, high = np.insert(finer.low, places, rest.low), np.insert(finer.high, places, rest.high)
        from_rest = np.cumsum(np.bincount(places + np.arange(1, len(rest) + 1), minlength=len(low) + 1))
        from_finer = np.arange(len(low) + 1) - from_rest
        totals = (
            outer.take(from_rest, axis=0) + inner.take(from_finer, axis=0)
            for outer, inner in zip(rest.totals, finer.totals, strict=True)
        )
        return Tally(low, low if rest.exact and finer.exact else high, *totals)

    def compact(self) -> "Tally":
        """At most `MOST_CELLS` cells, of about equally many values or, where that is not known, rows.

        A heavy cell stays apart, since its ties would otherwise pass for rows of unknown order.
        """
        if len(self) <= MOST_CELLS:
            return self
        heavy = np.flatnonzero(self.sizes() > _HEAVY * self.rows)
        cells = MOST_CELLS - 2 * len(heavy)
        if self.exact:
            starts = np.arange(cells) * len(self) // cells
        else:
            share = np.floor((self.count[:-1, 0] + self.count[:-1, 1]) / self.rows * cells)
            starts = np.flatnonzero(np.append(True, share[1:] > share[:-1]))
        return self.merged(np.union1d(starts, [heavy, np.minimum(heavy + 1, len(self) - 1)]))
