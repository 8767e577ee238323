"""The gaps in which a cut of one direction can go, and how many rows of each class it loses there."""

from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._columns.keys import Key, apart
from maxwidth._learners.doubtful_cells import slots_of
from maxwidth._learners.openings import clear_pairs
from maxwidth._learners.problem import Problem
from maxwidth._tally.tally import Tally


class Gaps(NamedTuple):
    """Gap i lies between the cells `left[i]` and `right[i]`. `lost[y, i]` counts the width errors of class y."""

    left: Array
    right: Array
    lost: Array


def gaps_of(tally: Tally, problem: Problem, rises: bool, every: bool = False) -> Gaps:
    """The gaps that no neighbour beats in both classes. With `every`, and no margin, they are all the gaps."""
    if every and not problem.margin:
        left, right = np.arange(len(tally) - 1), np.arange(1, len(tally))
    else:
        pairs = clear_pairs(tally, problem)
        left, right = pairs.left[pairs.rises == rises], pairs.right[pairs.rises == rises]
    return _with_losses(tally, left, right, rises)


def every_gap(tally: Tally, problem: Problem, rises: bool) -> Gaps:
    """For each cell, the cut that only just leaves it unflagged, with the margin if there is one."""
    if not problem.margin:
        return gaps_of(tally, problem, rises, every=True)
    cells = np.arange(len(tally))
    others = np.empty(len(tally), dtype=np.int64)
    _first_apart(tally.low, tally.high, problem.margin, others)
    if rises:
        return _with_losses(tally, cells[others < len(tally)], others[others < len(tally)], rises)
    lasts = np.searchsorted(others, cells, side="right") - 1
    return _with_losses(tally, lasts[lasts >= 0], cells[lasts >= 0], rises)


def best_cases(tally: Tally, problem: Problem, rises: bool) -> Gaps:
    """Every slot of `doubtful_cells.py`, with what a cut in it loses in the most favourable order of the rows."""
    below, above = slots_of(tally, problem.margin)
    return _with_losses(tally, below - 1, above, rises)


def flagged_in(tally: Tally, left: Array, right: Array, rises: bool) -> Array:
    """For each class and gap, the rows that are flagged, or within the margin of being so."""
    return (tally.count[-1] - tally.count[left + 1] if rises else tally.count[right]).T


def _with_losses(tally: Tally, left: Array, right: Array, rises: bool) -> Gaps:
    below = int(not rises)
    lost = np.empty((2, len(left)))
    lost[below] = tally.count[-1, below] - tally.count[left + 1, below]
    lost[1 - below] = tally.count[right, 1 - below]
    return Gaps(left, right, lost)


@kernel
def _first_apart(low: Array, high: Array, margin: Key, firsts: Array) -> None:
    """For each cell, the first one that a cut can set apart from it, or the number of cells if there is none."""
    other = 0
    for cell in range(len(low)):
        while other < len(low) and not apart(high[cell], low[other], margin):
            other += 1
        firsts[cell] = other
