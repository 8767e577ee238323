"""Find the rule with the least loss for each number of cuts up to k, with or without a margin.

A rule's loss is a sum with one term for each cut (see `openings.py`). So a dynamic programme can pass once over the
places where a cut may go, keeping the best rule so far for each state (last label, cuts used). For n cells it takes
O(nk) time and nk bits. Anthony and Ratsaby ask for this minimum in section 4.2, and give no algorithm.

Ties go to fewer cuts, then to the wider narrowest gap, then to the rule that starts negative, and then to the lower
cuts.
"""

from dataclasses import dataclass

import numpy as np

from maxwidth._base.compiled import Array, kernel, steps
from maxwidth._columns.keys import distance
from maxwidth._learners.openings import Openings, turning_points
from maxwidth._learners.problem import Cuts, Problem
from maxwidth._tally.tally import Tally


@dataclass(frozen=True, eq=False)
class BestRules:
    """The best rule for each number of cuts.

    `loss[k]` is the least loss with exactly k cuts. It stands for a real rule only where it is below
    every loss before it, since otherwise some of the k cuts may coincide.
    """

    loss: Array
    ends_positive: Array
    openings: Openings
    taken: Array

    def cuts(self, count: int) -> Cuts:
        """The best rule with this many cuts."""
        chosen = np.empty(count, dtype=np.int64)
        ends_positive = bool(self.ends_positive[count])
        trace_back(self.taken, self.openings.rises, ends_positive, chosen)
        starts_positive = ends_positive != (count % 2 == 1)
        return Cuts(starts_positive, self.openings.left[chosen], self.openings.right[chosen])


def first_least(scores: Array, tie: float) -> int:
    """The index of the first score that is within `tie` of the least."""
    return int(np.argmax(scores <= scores.min() + tie))


def best_by_cuts(tally: Tally, problem: Problem) -> BestRules:
    openings = turning_points(tally, problem)
    allowed = problem.allowed[: len(openings.cost) + 1]
    taken = np.zeros((len(openings.cost), (len(allowed) + 7) // 8), dtype=np.uint8)
    total, narrowest = np.full((2, 2, len(allowed)), np.inf)  # by the current label, then the cuts used
    total[:, 0] = 0.0
    for step in steps(len(openings.cost), len(allowed)):
        fill_table(openings, step, tally.low, tally.high, problem.prices.tie, total, narrowest, taken)
    loss, ends_positive = np.full(len(allowed), np.inf), np.zeros(len(allowed), dtype=np.int64)
    finish_table(
        total, narrowest, allowed, problem.constant_losses(tally), problem.prices.tie, loss, ends_positive
    )
    return BestRules(loss, ends_positive, openings, taken)


@kernel
def fill_table(
    openings: Openings,
    step: tuple[int, int],
    low: Array,
    high: Array,
    tie: float,
    total: Array,
    narrowest: Array,
    taken: Array,
) -> None:
    """Try each opening in the range `step` as the next cut of the best rules so far.

    `total[last label, cuts used]` is the least sum of the cuts' costs, and `narrowest` is that rule's narrowest
    gap. Bit k of `taken[i]` is set if opening i improved the best rule with k cuts.
    """
    left, right, rises, cost = openings
    for index in range(step[0], step[1]):
        label = 1 if rises[index] else 0
        for used in range(1, total.shape[1]):
            offer = total[1 - label, used - 1] + cost[index]
            if offer <= total[label, used] + tie and offer < np.inf:
                gap = min(narrowest[1 - label, used - 1], distance(high[left[index]], low[right[index]]))
                if offer < total[label, used] - tie or gap > narrowest[label, used]:
                    total[label, used], narrowest[label, used] = offer, gap
                    taken[index, used >> 3] |= 1 << (used & 7)


@kernel
def finish_table(
    total: Array,
    narrowest: Array,
    allowed: Array,
    constant_losses: tuple[float, float],
    tie: float,
    loss: Array,
    ends_positive: Array,
) -> None:
    """For each number of cuts, take the better of the last labels that are allowed."""
    for used in range(len(allowed)):
        for first in range(2):
            last = (first + used) % 2
            offer = max(total[last, used] + constant_losses[last], 0.0)
            wider = narrowest[last, used] > narrowest[1 - last, used]
            if allowed[used, first] and (offer < loss[used] - tie or (offer <= loss[used] + tie and wider)):
                loss[used], ends_positive[used] = offer, last


@kernel
def trace_back(taken: Array, rises: Array, label: bool, chosen: Array) -> None:
    """Fill `chosen` with the openings of the best rule that ends with `label`, by following `taken` backwards."""
    index, count = len(rises), len(chosen)
    while count:
        index -= 1
        if rises[index] == label and taken[index, count >> 3] >> (count & 7) & 1:
            count -= 1
            chosen[count] = index
            label = not label
