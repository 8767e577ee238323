"""Bounds that hold for every rule at once, by covering the rules with a grid on the quantiles of x."""

import math
from collections.abc import Iterator

from scipy.special import betaln

from maxwidth._bounds.binomial import upper_limit


def cuts_share(cuts: int) -> float:
    """The share of delta that `search_bound` itself gives the rules with this many cuts. The shares add up to 1.

    A certificate shares delta by `levels.share_of_cuts` instead, and divides this share out.
    """
    return 0.9 / (cuts * (cuts + 1)) if cuts else 0.1


def search_bound(
    errors: int, rows: int, cuts: int, delta: float, shifted: bool = False, lists: float = 0.0
) -> float:
    """An upper bound on the true error of any rule. `lists` is the log of how many such lists of rules share delta."""
    bounds = (
        upper_limit(errors, rows, log_level - lists) + slack
        for log_level, slack in _grids(rows, cuts, delta, shifted)
    )
    return min(1.0, *bounds)


def predictive_bound(
    right: int, wrong: int, rows: int, cuts: int, delta: float, shifted: bool = False, lists: float = 0.0
) -> float:
    """A lower bound on the share of right calls among the rows that any rule flags."""
    if delta / 10 == 0:
        return 0.0
    least_flagged = 1 - search_bound(rows - right - wrong, rows, cuts, delta / 10, shifted, lists)
    if least_flagged <= 0:
        return 0.0
    bounds = (
        1 - upper_limit(wrong, right + wrong, log_level - lists) - slack / least_flagged
        for log_level, slack in _grids(rows, cuts, 0.9 * delta, shifted)
    )
    return max(0.0, *bounds)


def _grids(rows: int, cuts: int, delta: float, shifted: bool) -> Iterator[tuple[float, float]]:
    """For each grid, the log of the level left for one event, and the mass of the cells that hold cuts."""
    log_level = math.log(delta) + math.log(cuts_share(cuts) / 2)
    if cuts == 0:
        yield log_level, 0.0
        return
    groups = (cuts // 2, cuts - cuts // 2) if shifted else (cuts,)
    for cells, grid_share in ((math.isqrt(256 * rows - 1) + 1, 0.75), (rows, 0.25)):
        log_ways = sum(_log_multisets(cells, size) for size in groups)
        yield log_level + math.log(grid_share) - log_ways, cuts / cells


def _log_multisets(cells: int, size: int) -> float:
    """ln C(cells + size - 1, size)."""
    return -math.log(size) - float(betaln(float(cells), float(size))) if size else 0.0
