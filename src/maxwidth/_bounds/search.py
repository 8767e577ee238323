"""Bounds that hold for every rule at once, by covering the rules with a grid on the quantiles of x."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

from scipy.special import betaln

from maxwidth._bounds.binomial import upper_limit

# Gives an upper bound on a share, from the log of the chance that it may be wrong.
Limit: TypeAlias = Callable[[float], float]


def cuts_share(cuts: int) -> float:
    """The share of delta that `search_bound` itself gives the rules with this many cuts. The shares add up to 1.

    A certificate shares delta by `levels.share_of_cuts` instead, and divides this share out.
    """
    return 0.9 / (cuts * (cuts + 1)) if cuts else 0.1


class Cover(NamedTuple):
    """All the rules with so many cuts, as `search_bound` covers them. The other three are its arguments."""

    cuts: int
    delta: float
    shifted: bool = False
    lists: float = 0.0

    def most_wrong(self, limit: Limit, units: int) -> float:
        """`limit` is the bound that the rule would have if it had been fixed beforehand."""
        return min(1.0, *(limit(log_level) + slack for log_level, slack in self._grids(units)))

    def most_wrong_of_calls(self, limit: Limit, limit_of_the_rest: Limit, units: int) -> float:
        """For a share of the rows that the rule picks out. The second limit is on the share that it does not."""
        if self.delta / 10 == 0:
            return 1.0
        picked = 1 - self._replace(delta=self.delta / 10).most_wrong(limit_of_the_rest, units)
        if picked <= 0:
            return 1.0
        grids = self._replace(delta=0.9 * self.delta)._grids(units)
        return min(1.0, *(limit(log_level) + slack / picked for log_level, slack in grids))

    def _grids(self, units: int) -> Iterator[tuple[float, float]]:
        """For each grid, the log of the level left for one event, and the mass of the cells that hold cuts."""
        cuts = self.cuts
        log_level = math.log(self.delta) + math.log(cuts_share(cuts) / 2)
        if cuts == 0:
            yield log_level - self.lists, 0.0
            return
        groups = (cuts // 2, cuts - cuts // 2) if self.shifted else (cuts,)
        for cells, grid_share in ((math.isqrt(256 * units - 1) + 1, 0.75), (units, 0.25)):
            log_ways = sum(_log_multisets(cells, size) for size in groups)
            yield log_level + math.log(grid_share) - log_ways - self.lists, cuts / cells


def search_bound(
    errors: int, rows: int, cuts: int, delta: float, shifted: bool = False, lists: float = 0.0
) -> float:
    """An upper bound on the true error of any rule. `lists` is the log of how many such lists of rules share delta."""
    return Cover(cuts, delta, shifted, lists).most_wrong(partial(upper_limit, errors, rows), rows)


def predictive_bound(
    right: int, wrong: int, rows: int, cuts: int, delta: float, shifted: bool = False, lists: float = 0.0
) -> float:
    """A lower bound on the share of right calls among the rows that any rule flags."""
    limits = partial(upper_limit, wrong, right + wrong), partial(upper_limit, rows - right - wrong, rows)
    return 1 - Cover(cuts, delta, shifted, lists).most_wrong_of_calls(*limits, rows)


def _log_multisets(cells: int, size: int) -> float:
    """ln C(cells + size - 1, size)."""
    return -math.log(size) - float(betaln(float(cells), float(size))) if size else 0.0
