"""List the places where a learner may put a cut, called *openings*, each with what a cut there adds to the loss.

The loss of a rule is a sum with one term for each cut, which is what lets a dynamic programme minimise it. A cut
*rises* if it has negatives below it and positives above, and a row is *clear* of it if at least the margin away. A
rising cut costs the positives that are not clear above it, less the negatives that are clear below it; a falling
cut costs the reverse. To these terms add the whole class that the last segment gets wrong:

    labels   -  -  +  -  |  +  +      a rising cut, with no margin
    loss     1 positive below - 3 negatives below + all 3 negatives = 1

Where a segment is too short to keep a row, the sum comes out too high, never too low, and dropping that segment's
cuts does at least as well.
"""

from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._columns.keys import Key, apart
from maxwidth._learners.problem import Prices, Problem
from maxwidth._tally.tally import Tally


class Openings(NamedTuple):
    """Possible cuts between the cells `left` and `right`, in rising order of `right`."""

    left: Array
    right: Array
    rises: Array
    cost: Array


def turning_points(tally: Tally, problem: Problem) -> Openings:
    """The openings at which the cost has a local minimum. A best rule uses no others. It takes O(cells)."""
    if problem.margin:
        return clear_pairs(tally, problem)
    found = empty_openings(2 * len(tally))
    return _trimmed(found, fill_turns(tally.mass, problem.prices, found))


def clear_pairs(tally: Tally, problem: Problem) -> Openings:
    """The cells of opposite classes that are each other's nearest at twice the margin or more."""
    found = empty_openings(2 * len(tally))
    size = _clear_pairs(tally.low, tally.high, tally.mass, problem.prices, problem.margin, found)
    return _trimmed(found, size)


def _trimmed(found: Openings, size: int) -> Openings:
    return Openings(*(array[:size] for array in found))


def empty_openings(size: int) -> Openings:
    """Empty openings for a kernel to fill. Pages that are never written cost nothing, so `size` may be generous."""
    return Openings(np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, bool), np.empty(size))


@kernel
def cut_cost(mass: Array, prices: Prices, rises: bool, clear_below: int, not_clear_above: int) -> float:
    """The term of one cut, given how many leading cells are clear below it and not clear above it."""
    if rises:
        return prices.positive * mass[not_clear_above, 1] - prices.negative * mass[clear_below, 0]
    return prices.negative * mass[not_clear_above, 0] - prices.positive * mass[clear_below, 1]


@kernel
def fill_turns(mass: Array, prices: Prices, found: Openings) -> int:
    left, right, rises, cost = found
    size, before, here = 0, 0.0, cut_cost(mass, prices, True, 1, 1)
    for cell in range(1, len(mass) - 1):
        after = cut_cost(mass, prices, True, cell + 1, cell + 1)
        # Each is written first and kept by counting it, which spares two unpredictable branches.
        left[size], right[size], rises[size], cost[size] = cell - 1, cell, True, here
        size += here <= min(before, after) + prices.tie
        left[size], right[size], rises[size], cost[size] = cell - 1, cell, False, -here
        size += here >= max(before, after) - prices.tie
        before, here = here, after
    return size


@kernel
def _clear_pairs(low: Array, high: Array, mass: Array, prices: Prices, margin: Key, found: Openings) -> int:
    left, right, rises, cost = found
    size = behind = 0
    unpaired = np.full(2, -1)  # for each class, its last cell that is far enough behind
    for cell in range(len(low)):
        while apart(high[behind], low[cell], margin):
            for label in range(2):
                if mass[behind + 1, label] > mass[behind, label]:
                    unpaired[label] = behind
            behind += 1
        for label in range(2):
            partner = unpaired[1 - label]
            if partner >= 0 and mass[cell + 1, label] > mass[cell, label]:
                left[size], right[size], rises[size] = partner, cell, label == 1
                cost[size] = cut_cost(mass, prices, label == 1, partner + 1, cell)
                unpaired[1 - label] = -1
                size += 1
    return size


@kernel
def fill_cheap_gaps(
    low: Array,
    high: Array,
    mass: Array,
    prices: Prices,
    margin: Key,
    rises: bool,
    cells: tuple[int, int],
    ceiling: float,
    found: Openings,
) -> int:
    """List every gap from the first to the last of `cells` where a cut costs at most `ceiling`, and count them.

    A gap is two cells that are each other's nearest at twice the margin or more; with none, two neighbours.
    On rounded data, a cut anywhere else would lose a whole value for nothing.
    """
    size, behind = 0, cells[0]
    for cell in range(cells[0] + 1, cells[1] + 1):
        paired = behind
        while behind < cell and (not margin or apart(high[behind], low[cell], margin)):
            behind += 1
        cost = cut_cost(mass, prices, rises, behind, cell)
        if behind > paired and cost <= ceiling:
            found.left[size], found.right[size] = behind - 1, cell
            found.rises[size], found.cost[size] = rises, cost
            size += 1
    return size
