"""The default learner, `auto`: choose the number of cuts, then move each to the middle of its nearly best places.

Where the classes overlap, many thresholds have almost the least loss, and which of them wins is mostly noise. So
each gap between values gets a weight that falls exponentially with its excess loss, at a rate set by a
*temperature*, and the cut goes to their weighted mean. That gets what bootstrap averaging gets, with no random
numbers. It extends Algorithm MW, which cuts in the middle of the perfect thresholds, to columns that have none.

For n cells and at most k cuts it takes O(nk) time and O(n) memory. Ties go to fewer cuts, then to the lower gap.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._columns.keys import Key, distance, highest_cut, lowest_cut
from maxwidth._learners.best_rules import best_by_cuts, first_least
from maxwidth._learners.openings import Openings, cheap_gaps, cut_cost
from maxwidth._learners.problem import Cuts, Prices, Problem
from maxwidth._tally.tally import Tally

# A gap more than this many temperatures worse than the best gets no weight; it would get under 1e-6.
_REACH = 14.0
# The share of the weight on each side whose gaps are clipped before the mean is taken.
_CLIPPED = 0.05


class Centring(NamedTuple):
    """How one cut was moved.

    `cells` are the first and last cell of the two segments beside it, and gaps that cost more than `ceiling` got no
    weight. It now lies between the cells `left` and `right`, where it costs `cost`.
    """

    rises: bool
    cells: tuple[int, int]
    ceiling: float
    left: int
    right: int
    cost: float


def centred(tally: Tally, problem: Problem) -> tuple[Cuts, list[Centring]]:
    """The rule, and how each cut of the best rule with as many cuts was moved."""
    unit, rules = mean_square(tally, problem.prices), best_by_cuts(tally, problem)
    best = rules.cuts(first_least(penalised(rules.loss, unit), problem.prices.tie))
    moves = list(_centre_each(tally, problem, best, unit))
    left, right = np.array([(move.left, move.right) for move in moves], dtype=np.int64).reshape(-1, 2).T
    constants = problem.constant_losses(tally)
    loss = sum(move.cost for move in moves) + constants[(best.starts_positive + len(moves)) % 2]
    # On a few values, or in pure noise, the centre can be worse than no cut at all.
    worse = loss > min(constants) + problem.prices.tie
    return best if worse else Cuts(best.starts_positive, left, right), moves


def mean_square(tally: Tally, prices: Prices) -> float:
    """The mean square of the rows' priced weights: the variance that one error adds to a loss."""
    squares = (tally.count if tally.square is None else tally.square)[-1]
    return float(prices.negative**2 * squares[0] + prices.positive**2 * squares[1]) / tally.rows


def penalised(loss: Array, unit: float) -> Array:
    """Charge each cut about one standard deviation of the loss. The first is free."""
    return loss + np.maximum(np.arange(len(loss)), 1) * (np.sqrt(unit * loss) + unit)


def _centre_each(tally: Tally, problem: Problem, cuts: Cuts, unit: float) -> Iterator[Centring]:
    """Centre the cuts from the lowest up, each between its neighbours. A cut with no loss beside it stays put."""
    prices, first = problem.prices, 0
    for index, (left, right) in enumerate(zip(cuts.left.tolist(), cuts.right.tolist(), strict=True)):
        last = int(cuts.left[index + 1]) if index + 1 < len(cuts.left) else len(tally) - 1
        rises = cuts.rises(index)
        base = -cut_cost(tally.mass, prices, rises, last + 1, first)  # cost + base = loss in the two segments
        cost = cut_cost(tally.mass, prices, rises, left + 1, right)
        ceiling = cost
        if cost + base > prices.tie:
            ceiling += _REACH * _temperature(cost + base, unit)
            gaps = cheap_gaps(tally, problem, rises, (first, last), ceiling)
            temperature = _temperature(max(gaps.cost.min() + base, prices.tie), unit)
            chosen = _centre(gaps, tally.low, tally.high, tally.mass, prices, problem.margin, temperature)
            left, right, cost = int(gaps.left[chosen]), int(gaps.right[chosen]), gaps.cost[chosen]
        yield Centring(rises, (first, last), ceiling, left, right, cost)
        first = right


def _temperature(loss: float, unit: float) -> float:
    return unit * (loss / unit) ** (1 / 3)


@kernel
def _centre(
    gaps: Openings, low: Array, high: Array, mass: Array, prices: Prices, margin: Key, temperature: float
) -> int:
    """The index of the gap that holds the clipped, weighted mean of the gaps' middles, or is nearest to it."""
    size, best = len(gaps.cost), int(np.argmin(gaps.cost))
    origin = high[gaps.left[best]] if math.isfinite(high[gaps.left[best]]) else low[gaps.right[best]]
    starts, ends, weights = np.empty(size), np.empty(size), np.empty(size)
    total = 0.0
    for gap in range(size):
        left, right = gaps.left[gap], gaps.right[gap]
        starts[gap] = _offset(lowest_cut(high[left], margin), origin)
        ends[gap] = _offset(highest_cut(low[right], margin) if margin else low[right], origin)
        # A gap that reaches to infinity counts as its finite end, or it would swamp the mean.
        if not math.isfinite(high[left]):
            starts[gap] = ends[gap]
        elif not math.isfinite(low[right]):
            ends[gap] = starts[gap]
        excess = (gaps.cost[gap] - gaps.cost[best]) / temperature
        beside = _cell_weight(mass, prices, left) + _cell_weight(mass, prices, right)
        weights[gap] = math.exp(-excess) * beside if excess <= _REACH else 0.0
        total += weights[gap]

    lowest, highest, running = 0, 0, 0.0
    for gap in range(size - 1):
        running += weights[gap]
        lowest += running < _CLIPPED * total
        highest += running < (1 - _CLIPPED) * total
    mean = 0.0
    for gap in range(size):
        clipped = min(max(gap, lowest), highest)
        mean += weights[gap] / total * (starts[clipped] / 2 + ends[clipped] / 2)

    nearest, least = best, math.inf
    for gap in range(lowest, highest + 1):
        away = max(starts[gap] - mean, mean - ends[gap], 0.0)
        if weights[gap] > 0 and away < least:
            nearest, least = gap, away
    return nearest


@kernel
def _offset(key: Key, origin: Key) -> float:
    """A float that keeps the digits in which nearby large keys differ. Huge ones are halved to stay finite."""
    if isinstance(key, float):
        return key / 2 - origin / 2 if abs(origin) > 1e290 else key - origin
    return distance(origin, key) if origin <= key else -distance(key, origin)


@kernel
def _cell_weight(mass: Array, prices: Prices, cell: int) -> float:
    negative, positive = mass[cell + 1, 0] - mass[cell, 0], mass[cell + 1, 1] - mass[cell, 1]
    return prices.negative * negative + prices.positive * positive
