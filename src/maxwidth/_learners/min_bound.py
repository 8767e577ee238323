"""The learner `min-bound`: the rule and width gamma that minimise the bound of Theorem 2 of Anthony and Ratsaby.

Their section 4.2 states the objective, (width errors at gamma) / m + epsilon(gamma), and no algorithm. As gamma
grows, the first term never falls and the second never rises. So on an interval of gamma, the first at the left end
plus the second at the right is a lower bound on their sum. Branch and bound on that comes within `TOLERANCE` of the
minimum in some dozens of passes, each O(n) in time and memory. At the chosen width, ties go to fewer cuts and then
to the wider narrowest gap.
"""

import heapq
import math
from fractions import Fraction

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._bounds.width import theorem_2_epsilon
from maxwidth._columns.keys import Key, apart, distance
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._learners.learner import Learner
from maxwidth._learners.openings import Openings, turning_points
from maxwidth._learners.problem import Cuts, Problem, allowed_shapes, class_prices
from maxwidth._tally.tally import Tally

TOLERANCE = 5e-5


class MinBound(Learner):
    name = "min-bound"
    needs_domain = True
    sentence = "by minimising the width-based error bound of Anthony and Ratsaby (2006, Theorem 2)"
    aim = "trades errors for width"

    def cuts(self, tally: Tally, problem: Problem) -> Cuts:
        assert problem.domain is not None
        return min_bound(tally, problem.scale, problem.domain.length, problem.delta)


def min_bound(tally: Tally, scale: Scale, length: Fraction, delta: float) -> Cuts:
    rows = tally.rows
    room = np.empty((len(tally) + 1, 2))

    def margin(ratio: float) -> Key:
        return Margin(length / Fraction(ratio), scale.unit is not None).key(scale)

    def errors(ratio: float) -> float:
        return fewest_width_errors(tally.low, tally.high, tally.count, margin(ratio), room) / rows

    def epsilon(ratio: float) -> float:
        return float(theorem_2_epsilon(rows, ratio, delta))

    # In terms of ratio = B / gamma. From m on, epsilon is more than 1 above its least value.
    best = errors(1.0) + epsilon(1.0)
    best_ratio = 1.0
    open_intervals = [(epsilon(1.0), 1.0, 4.0 * rows + 4, 0.0)]
    while open_intervals and open_intervals[0][0] < best - TOLERANCE:
        _, wide, narrow, fewest = heapq.heappop(open_intervals)
        middle = math.sqrt(wide * narrow)
        here = errors(middle)
        best, best_ratio = min((best, best_ratio), (here + epsilon(middle), middle))
        heapq.heappush(open_intervals, (here + epsilon(wide), wide, middle, here))
        heapq.heappush(open_intervals, (fewest + epsilon(middle), middle, narrow, fewest))

    problem = Problem(allowed_shapes(0), class_prices(tally), margin(best_ratio))
    openings = turning_points(tally, problem)
    constants = problem.constant_losses(tally)
    chosen = np.empty(len(openings.cost), dtype=np.int64)
    cuts, starts_positive = _best_chain(openings, tally.low, tally.high, constants, chosen)
    return Cuts(starts_positive, openings.left[chosen[:cuts]], openings.right[chosen[:cuts]])


@kernel
def fewest_width_errors(low: Array, high: Array, count: Array, margin: Key, kept: Array) -> float:
    """The fewest rows that any rule, with any number of cuts, gets wrong or leaves within the margin of a cut.

    A dynamic programme: `kept[i, y]` becomes the most rows of the first i cells that can be right and clear of the
    margin, if the last of them has the label y.
    """
    kept[0, 0] = kept[0, 1] = 0.0
    behind = 0
    for cell in range(len(low)):
        while apart(high[behind], low[cell], margin):
            behind += 1
        for label in range(2):
            rows = count[cell + 1, label] - count[cell, label]
            kept[cell + 1, label] = max(kept[cell, label], kept[behind, 1 - label]) + rows
    return count[-1, 0] + count[-1, 1] - max(kept[-1, 0], kept[-1, 1])


@kernel
def _best_chain(
    openings: Openings, low: Array, high: Array, constant_losses: tuple[float, float], chosen: Array
) -> tuple[int, bool]:
    """List the openings of the best rule with any number of cuts. Return how many, and if it starts positive."""
    previous = np.empty(len(openings.cost), dtype=np.int64)
    # For each last label, the best rule so far: its cost, cuts, narrowest gap (negated) and last opening.
    best = [(0.0, 0, -np.inf, -1), (0.0, 0, -np.inf, -1)]
    for index in range(len(openings.cost)):
        label = 1 if openings.rises[index] else 0
        cost, cuts, narrowest, previous[index] = best[1 - label]
        gap = distance(high[openings.left[index]], low[openings.right[index]])
        offer = (cost + openings.cost[index], cuts + 1, max(narrowest, -gap), index)
        if offer < best[label]:
            best[label] = offer
    for label in range(2):
        cost, cuts, narrowest, index = best[label]
        best[label] = (cost + constant_losses[label], cuts, narrowest, index)
    ends_positive = best[1] < best[0]
    _, cuts, _, index = best[1 if ends_positive else 0]
    for place in range(cuts - 1, -1, -1):
        chosen[place] = index
        index = previous[index]
    return cuts, ends_positive != (cuts % 2 == 1)
