"""The gaps in which a cut of one direction can go, and how many rows of each class it loses there."""

from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._learners.openings import clear_pairs
from maxwidth._learners.problem import Problem
from maxwidth._tally.tally import Tally


class Gaps(NamedTuple):
    """Gap i lies between the cells `left[i]` and `right[i]`. `lost[y, i]` counts the width errors of class y."""

    left: Array
    right: Array
    lost: Array


def gaps_of(tally: Tally, problem: Problem, rises: bool, every: bool = False) -> Gaps:
    """Those that no neighbour beats in both classes or, if `every` and there is no margin, all of them."""
    if every and not problem.margin:
        left, right = np.arange(len(tally) - 1), np.arange(1, len(tally))
    else:
        pairs = clear_pairs(tally, problem)
        left, right = pairs.left[pairs.rises == rises], pairs.right[pairs.rises == rises]
    below, lost = int(not rises), np.empty((2, len(left)))
    lost[below] = tally.count[-1, below] - tally.count[left + 1, below]
    lost[1 - below] = tally.count[right, 1 - below]
    return Gaps(left, right, lost)
