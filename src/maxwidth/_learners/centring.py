"""The default learner, `auto`: choose the number of cuts, then move each to the middle of its nearly best places.

Where the classes overlap, many thresholds have almost the least loss, and which of them wins is mostly noise. So
each gap between values gets a weight that falls exponentially with its excess loss, at a rate set by a
*temperature*, and the cut goes to their weighted mean. That gets what bootstrap averaging gets, with no random
numbers. It extends Algorithm MW, which cuts in the middle of the perfect thresholds, to columns that have none.

For n cells and at most k cuts it takes O(nk) time and O(n) memory. Ties go to fewer cuts, then to the lower gap.
"""

import math
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._columns.keys import Key, distance, highest_cut, lowest_cut
from maxwidth._learners.best_rules import best_by_cuts, first_least
from maxwidth._learners.openings import Openings, cut_cost, empty_openings, fill_cheap_gaps
from maxwidth._learners.problem import Cuts, Prices, Problem
from maxwidth._tally.tally import Tally

# A gap more than this many temperatures worse than the best gets no weight; it would get under 1e-6.
_REACH = 14.0
# The share of the weight on each side whose gaps are clipped before the mean is taken.
_CLIPPED = 0.05


class Centring(NamedTuple):
    """How one cut was moved.

    `cells` are the first and last cell of the two segments beside it, and gaps that cost more than `ceiling` got no
    weight.
    """

    rises: bool
    cells: tuple[int, int]
    ceiling: float


def centred(tally: Tally, problem: Problem) -> tuple[Cuts, list[Centring]]:
    """The rule, and how each cut of the best rule with as many cuts was moved."""
    unit = mean_square(tally, problem.prices)
    rules = best_by_cuts(tally, problem)
    scores = rules.loss if problem.keeps_range else penalised(rules.loss, unit)
    best = rules.cuts(first_least(scores, problem.prices.tie))
    moved = Cuts(best.starts_positive, best.left.copy(), best.right.copy())
    ceilings = np.empty(len(best.left))
    constants = problem.constant_losses(tally)
    cells = tally.low, tally.high, tally.mass
    helps = centre_each(
        *cells, problem.prices, problem.margin, unit, constants, moved, ceilings, room_for(len(tally))
    )
    firsts, lasts = [0, *moved.right.tolist()], [*best.left.tolist()[1:], len(tally) - 1]
    moves = [
        Centring(best.rises(at), (firsts[at], lasts[at]), ceiling)
        for at, ceiling in enumerate(ceilings.tolist())
    ]
    return moved if helps else best, moves


def room_for(cells: int) -> tuple[Openings, Array]:
    """What `centre_each` writes in. NumPy asks for large pages, which fill several times as fast as a kernel's own."""
    return empty_openings(cells), np.empty((3, cells))


def mean_square(tally: Tally, prices: Prices) -> float:
    """The mean square of the rows' priced weights: the variance that one error adds to a loss."""
    squares = (tally.count if tally.square is None else tally.square)[-1]
    return float(prices.negative**2 * squares[0] + prices.positive**2 * squares[1]) / tally.rows


def penalised(losses: Array, unit: float) -> Array:
    penalise(scores := losses.copy(), unit)
    return scores


@kernel
def penalise(losses: Array, unit: float) -> None:
    """Charge each cut about one standard deviation of the loss, in place. The first is free."""
    for cuts in range(len(losses)):
        losses[cuts] += max(cuts, 1) * (math.sqrt(unit * losses[cuts]) + unit)


@kernel
def centre_each(
    low: Array,
    high: Array,
    mass: Array,
    prices: Prices,
    margin: Key,
    unit: float,
    constant_losses: tuple[float, float],
    cuts: Cuts,
    ceilings: Array,
    scratch: tuple[Openings, Array],
) -> bool:
    """Move the cuts in place, from the lowest up, each between its neighbours. One with no loss beside it stays put.

    Return False if the rule is then worse than no cut at all, as it can be on a few values or in pure noise.
    """
    size, first, loss = len(low) - 1, 0, 0.0
    room, spans = scratch
    for index in range(len(cuts.left)):
        last = cuts.left[index + 1] if index + 1 < len(cuts.left) else size
        rises = cuts.starts_positive == (index % 2 == 1)
        base = -cut_cost(mass, prices, rises, last + 1, first)  # cost + base = loss in the two segments
        cost = ceilings[index] = cut_cost(mass, prices, rises, cuts.left[index] + 1, cuts.right[index])
        if cost + base > prices.tie:
            ceilings[index] += _REACH * _temperature(cost + base, unit)
            found = fill_cheap_gaps(
                low, high, mass, prices, margin, rises, (first, last), ceilings[index], room
            )
            gaps = Openings(room.left[:found], room.right[:found], room.rises[:found], room.cost[:found])
            temperature = _temperature(max(gaps.cost.min() + base, prices.tie), unit)
            chosen = _centre(gaps, low, high, mass, prices, margin, temperature, spans)
            cuts.left[index] = gaps.left[chosen]
            cuts.right[index] = gaps.right[chosen]
            cost = gaps.cost[chosen]
        first, loss = cuts.right[index], loss + cost
    return (
        loss + constant_losses[(cuts.starts_positive + len(cuts.left)) % 2]
        <= min(constant_losses) + prices.tie
    )


@kernel
def _temperature(loss: float, unit: float) -> float:
    return unit * (loss / unit) ** (1 / 3)


@kernel
def _centre(
    gaps: Openings,
    low: Array,
    high: Array,
    mass: Array,
    prices: Prices,
    margin: Key,
    temperature: float,
    spans: Array,
) -> int:
    """The index of the gap that holds the clipped, weighted mean of the gaps' middles, or is nearest to it."""
    size, best = len(gaps.cost), int(np.argmin(gaps.cost))
    origin = high[gaps.left[best]] if math.isfinite(high[gaps.left[best]]) else low[gaps.right[best]]
    starts, ends, weights = spans[0], spans[1], spans[2]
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
        beside = _priced(prices, mass[left + 1, 0] - mass[left, 0], mass[left + 1, 1] - mass[left, 1])
        beside += _priced(prices, mass[right + 1, 0] - mass[right, 0], mass[right + 1, 1] - mass[right, 1])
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
def _priced(prices: Prices, negative: float, positive: float) -> float:
    return prices.negative * negative + prices.positive * positive
