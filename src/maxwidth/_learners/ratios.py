"""The objectives that are no sum over the rows, F-beta and Matthews' correlation, turned into prices on the two errors.

Each is quasi-convex in the errors, so it is greatest at a corner of their convex hull, and each corner is the best
rule at some prices. The search splits a side of the hull at the prices that make its ends equally good, unless no
point beyond that side could beat the best so far. It takes some tens of passes of the dynamic programme. At the
prices of the objective's tangent at that corner, every best rule is best for the objective too, so any learner can
take it from there, and breaks ties in its own way.
"""

import heapq
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._learners.best_rules import best_by_cuts, first_least
from maxwidth._learners.centring import mean_square, penalised
from maxwidth._learners.problem import Cuts, Prices, Problem, class_prices
from maxwidth._tally.tally import Tally

RATIOS = ("f1", "mcc")
# A class that the objective ignores keeps this share of the price, so that its errors still break ties.
_LEAST_PRICE = 1e-9


class _Corner(NamedTuple):
    """The shares of the negatives and of the positives that are lost, and the prices at which that is best."""

    lost: Array
    prices: Array


@dataclass(frozen=True)
class Ratio:
    """`share` is the prevalence. For "f1", `beta_squared` is how much more a miss counts than a false alarm."""

    name: str
    share: float
    beta_squared: float = 1.0

    def score(self, lost: Any) -> float:
        tp, fp, fn, _ = table = TwoByTwo.of_rates(1 - lost[1], 1 - lost[0], self.share)
        if self.name == "mcc":
            return FIGURES["mcc"].value(table) or 0.0
        return (1 + self.beta_squared) * tp / ((1 + self.beta_squared) * tp + self.beta_squared * fn + fp)

    def tangent(self, lost: Array) -> Array:
        """How fast the score falls with each class's share of errors, up to a common factor."""
        sizes = np.array([1 - self.share, self.share])
        score = self.score(lost)
        if self.name == "f1":
            return sizes * [score, 1 + self.beta_squared - score]
        flagged = sizes @ [lost[0], 1 - lost[1]]
        bend = (1 - lost.sum()) * (1 - 2 * flagged) / (2 * flagged * (1 - flagged)) if score > 0 else 0.0
        return 1 + bend * sizes * [1, -1]


def ratio_prices(tally: Tally, problem: Problem, ratio: Ratio, penalise: bool) -> Prices:
    """If `penalise`, they are for as many cuts as `auto` would keep, since more would flatter the score."""
    if not penalise:
        return _best_prices(tally, problem, ratio)
    prices = _best_prices(tally, replace(problem, allowed=problem.allowed[:2]), ratio)
    losses = best_by_cuts(tally, replace(problem, prices=prices)).loss
    cuts = first_least(penalised(losses, mean_square(tally, prices)), prices.tie)
    if cuts < 2:
        return prices
    return _best_prices(tally, replace(problem, allowed=problem.allowed[: cuts + 1]), ratio)


def _best_prices(tally: Tally, problem: Problem, ratio: Ratio) -> Prices:
    numbers = count()

    def corner(prices: Array) -> _Corner:
        priced = _as_prices(tally, prices)
        best = best_by_cuts(tally, replace(problem, prices=priced))
        return _Corner(_lost(tally, best.cuts(first_least(best.loss, priced.tie))), prices)

    def side(first: _Corner, second: _Corner) -> tuple[float, int, _Corner, _Corner]:
        """The hull between two corners lies in a triangle, and a quasi-convex score is greatest at one of its tips."""
        lines = np.array([first.prices, second.prices])
        tip = np.linalg.lstsq(lines, [first.prices @ first.lost, second.prices @ second.lost])[0]
        return -ratio.score(tip.clip(0, 1).tolist()), next(numbers), first, second

    never = _Corner(np.array([0.0, 1.0]), np.array([1.0, 0.0]))
    always = _Corner(np.array([1.0, 0.0]), np.array([0.0, 1.0]))
    best = always.lost
    sides = [side(never, always)]
    while sides and -sides[0][0] > ratio.score(best):
        *_, first, second = heapq.heappop(sides)
        prices = np.abs(first.lost - second.lost)[::-1]
        found = corner(prices := prices / prices.sum())
        if prices @ found.lost < min(prices @ first.lost, prices @ second.lost) - 1e-15:
            best = max(best, found.lost, key=ratio.score)
            for pair in ((first, found), (found, second)):
                heapq.heappush(sides, side(*pair))
    return _as_prices(tally, ratio.tangent(best))


def _as_prices(tally: Tally, of_classes: Array) -> Prices:
    negatives, positives = np.maximum(of_classes, _LEAST_PRICE * of_classes.max()).tolist()
    return class_prices(tally, positives / negatives, 0.5)


def _lost(tally: Tally, cuts: Cuts) -> Array:
    """A class keeps the rows in its own segments, less those that lie in a margin."""
    kept = tally.mass[np.append(cuts.left + 1, len(tally))] - tally.mass[np.append(0, cuts.right)]
    first = int(cuts.starts_positive)
    return 1 - np.array([kept[first::2, 0].sum(), kept[1 - first :: 2, 1].sum()]) / tally.mass[-1]
